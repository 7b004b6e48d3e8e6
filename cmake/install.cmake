# `cmake --install` makes a folder that can be moved, and that needs nothing of the environment that built it:
#
#   bin/dllscope                  on Windows, with its DLLs
#   libexec/dllscope/             its libraries; not in lib, which `pip install --target` drops
#   share/doc/dllscope/           the licences; a wheel has them in its .dist-info folder

set(library_folder libexec/dllscope)
if(WIN32)
  set(library_folder bin)
elseif(APPLE)
  set_target_properties(dllscope PROPERTIES INSTALL_RPATH @loader_path/../${library_folder})
else()
  set_target_properties(dllscope PROPERTIES INSTALL_RPATH $ORIGIN/../${library_folder})
endif()
# Otherwise CMake pads the built program's search path with empty entries, which stand for the current folder.
set_target_properties(dllscope PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS dllscope RUNTIME DESTINATION bin)

if(SKBUILD)
  set(license_folder ${SKBUILD_METADATA_DIR}/licenses)
else()
  set(license_folder share/doc/dllscope)
  install(FILES LICENSE DESTINATION ${license_folder})
endif()

# The libraries to bundle are those of the conda environment, which on Windows keeps them in its Library folder.
cmake_path(SET environment NORMALIZE "${LIEF_DIR}")
while(NOT EXISTS "${environment}/conda-meta")
  cmake_path(HAS_RELATIVE_PART environment has_parent)
  if(NOT has_parent)
    message(STATUS "The libraries come from no conda environment, so `cmake --install` will not bundle them")
    return()
  endif()
  cmake_path(GET environment PARENT_PATH environment)
endwhile()

install(CODE "
  set(built_program [[$<TARGET_FILE:dllscope>]])
  set(program_rpath [[$<TARGET_PROPERTY:dllscope,INSTALL_RPATH>]])
  set(environment [[${environment}]])
  set(library_folder [[${library_folder}]])
  set(license_folder [[${license_folder}]])
  set(strip [[${CMAKE_STRIP}]])")
install(SCRIPT cmake/bundle.cmake)

if(SKBUILD AND LINUX)
  install(CODE "
    file(GLOB binaries \"\${CMAKE_INSTALL_PREFIX}/bin/*\" \"\${CMAKE_INSTALL_PREFIX}/${library_folder}/*\")
    execute_process(COMMAND [[${Python_EXECUTABLE}]] [[${PROJECT_SOURCE_DIR}/package/fit_manylinux.py]] \${binaries}
                    COMMAND_ERROR_IS_FATAL ANY)")
endif()
