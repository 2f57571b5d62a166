# cmake -DROOT=dir -DFILES=a|b -DNAME=symbol -DOUTPUT=file.c -P embed.cmake
# Writes a table of files, as declared in solver/base/embedded.h.
string(REPLACE "|" ";" FILES "${FILES}")
set(text "#include \"solver/base/embedded.h\"\n")
set(rows "")
set(index 0)
foreach(path IN LISTS FILES)
  file(READ "${ROOT}/${path}" hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  string(APPEND text "static const unsigned char file${index}[] = {${bytes}0};\n")
  string(APPEND rows "    {\"${path}\", (const char *)file${index}, sizeof file${index} - 1},\n")
  math(EXPR index "${index} + 1")
endforeach()
file(WRITE "${OUTPUT}" "${text}const struct embedded_file ${NAME}[] = {\n${rows}    {NULL, NULL, 0}};\n")
