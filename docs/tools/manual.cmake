# The man page and the shell completion, made from the tables of commands and keys. The target `update-docs` brings
# docs/case-file.md and docs/kernels.md up to date with the code.
file(GLOB manual_sources CONFIGURE_DEPENDS docs/tools/*.c)
add_executable(lbmsim-manual ${manual_sources})
target_link_libraries(lbmsim-manual PRIVATE app)

set(completion "${PROJECT_SOURCE_DIR}/docs/tools/completion.bash")
set(reference "${PROJECT_SOURCE_DIR}/docs/case-file.md")
add_custom_command(
  OUTPUT lbmsim.1 lbmsim.bash DEPENDS lbmsim-manual "${completion}" VERBATIM
  COMMAND lbmsim-manual man > lbmsim.1
  COMMAND lbmsim-manual bash "${completion}" > lbmsim.bash)
add_custom_target(manual ALL DEPENDS lbmsim.1 lbmsim.bash)
add_dependencies(lbmsim manual)
add_custom_target(
  update-docs VERBATIM
  COMMAND lbmsim-manual markdown "${reference}" > case-file.md
  COMMAND "${CMAKE_COMMAND}" -E copy case-file.md "${reference}"
  COMMAND lbmsim-manual combinations "${PROJECT_SOURCE_DIR}/docs/kernels.md" > kernels.md
  COMMAND "${CMAKE_COMMAND}" -E copy kernels.md "${PROJECT_SOURCE_DIR}/docs/kernels.md")

install(FILES "${PROJECT_BINARY_DIR}/lbmsim.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES "${PROJECT_BINARY_DIR}/lbmsim.bash" DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions"
        RENAME lbmsim)
