cmake_minimum_required(VERSION 3.16)
project(lbmsim VERSION 0.1.0 DESCRIPTION "Lattice Boltzmann flow solver" LANGUAGES C)

option(LBMSIM_MPI "Use MPI if it is installed" ON)
option(LBMSIM_TESTS "Build the tests" OFF)
option(LBMSIM_WERROR "Treat warnings as errors" OFF)
option(LBMSIM_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(LBMSIM_FUZZ "Build the libFuzzer targets in tests/fuzz, with the sanitizers; needs clang" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wstrict-prototypes
                    -Wmissing-prototypes -Wformat=2 -Wvla -Wno-missing-field-initializers
                    $<$<BOOL:${LBMSIM_WERROR}>:-Werror>)
if(LBMSIM_SANITIZE OR LBMSIM_FUZZ)
  add_compile_options(-O1 -g1 -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all
                      $<$<BOOL:${LBMSIM_FUZZ}>:-fsanitize=fuzzer-no-link>)
  add_link_options(-fsanitize=address,undefined)
endif()

find_package(PkgConfig REQUIRED)
find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)
if(LBMSIM_MPI)
  find_package(MPI COMPONENTS C)
endif()
set(glib_version 2.68)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0>=${glib_version})
pkg_check_modules(APP_LIBRARIES REQUIRED IMPORTED_TARGET libpng zlib inih muparser cairo jansson udunits libtiff-4)
find_library(CSV_LIBRARY csv)
if(NOT CSV_LIBRARY)
  message(FATAL_ERROR "libcsv is not installed")
endif()

# Adds to a target the table `name` of the files under `root` that match the patterns.
function(embed_files target name root)
  list(TRANSFORM ARGN PREPEND "${root}/" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE "${root}" ${patterns})
  list(TRANSFORM files PREPEND "${root}/" OUTPUT_VARIABLE paths)
  list(JOIN files "|" joined)
  set(output "${CMAKE_CURRENT_BINARY_DIR}/${name}.c")
  add_custom_command(
    OUTPUT "${output}" DEPENDS ${paths} "${PROJECT_SOURCE_DIR}/solver/base/embed.cmake" VERBATIM
    COMMAND "${CMAKE_COMMAND}" "-DROOT=${root}" "-DFILES=${joined}" -DNAME=${name} "-DOUTPUT=${output}"
            -P "${PROJECT_SOURCE_DIR}/solver/base/embed.cmake")
  target_sources(${target} PRIVATE "${output}")
endfunction()

file(GLOB_RECURSE solver_sources CONFIGURE_DEPENDS solver/*.c)
list(FILTER solver_sources EXCLUDE REGEX "/solver/ranks/(mpi|serial)\\.c$")
add_library(solver STATIC ${solver_sources})
if(MPI_C_FOUND)
  target_sources(solver PRIVATE solver/ranks/mpi.c)
  target_link_libraries(solver PRIVATE MPI::MPI_C)
else()
  target_sources(solver PRIVATE solver/ranks/serial.c)
endif()
embed_files(solver kernel_files "${PROJECT_SOURCE_DIR}/kernels" *.cl *.h)
target_include_directories(solver PUBLIC "${PROJECT_SOURCE_DIR}")
target_compile_definitions(solver PUBLIC _GNU_SOURCE CL_TARGET_OPENCL_VERSION=120 LBMSIM_VERSION="${PROJECT_VERSION}")
# With these, the compiler warns of anything that the oldest GLib lacks.
string(REPLACE . _ glib_macro GLIB_VERSION_${glib_version})
target_compile_definitions(solver PUBLIC GLIB_VERSION_MIN_REQUIRED=${glib_macro} GLIB_VERSION_MAX_ALLOWED=${glib_macro})
target_link_libraries(solver PUBLIC OpenCL::OpenCL PkgConfig::GLIB Threads::Threads ${CMAKE_DL_LIBS} m)

file(GLOB_RECURSE app_sources CONFIGURE_DEPENDS app/*.c)
list(FILTER app_sources EXCLUDE REGEX "/app/main\\.c$")
add_library(app STATIC ${app_sources})
embed_files(app example_files "${PROJECT_SOURCE_DIR}" configs/*.ini data/geometry/*)
target_link_libraries(app PUBLIC solver PkgConfig::APP_LIBRARIES ${CSV_LIBRARY})

add_executable(lbmsim app/main.c)
target_link_libraries(lbmsim PRIVATE app)

# `cmake --install` and `cpack`. Kernels and examples are inside the program, so it needs no other file.
include(GNUInstallDirs)
install(TARGETS lbmsim)
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DOCDIR}")
install(FILES README.md CHANGELOG.md DESTINATION "${CMAKE_INSTALL_DOCDIR}" OPTIONAL)
install(DIRECTORY docs DESTINATION "${CMAKE_INSTALL_DOCDIR}" OPTIONAL PATTERN tools EXCLUDE)
include(docs/tools/manual.cmake)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The lbmsim project")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "pocl-opencl-icd | opencl-icd, fonts-dejavu-core"
                                 "libglib2.0-0 (>= ${glib_version}) | libglib2.0-0t64")
list(JOIN CPACK_DEBIAN_PACKAGE_DEPENDS ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
include(CPack)

if(LBMSIM_TESTS OR LBMSIM_FUZZ)
  enable_testing()
  add_subdirectory(tests)
endif()
