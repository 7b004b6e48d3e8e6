# Part of `cmake --install`: copies the libraries that the program needs out of the conda environment, with their
# licences. install.cmake sets the variables.
cmake_policy(VERSION 3.25)

# These are compiled into the program, so no file leads to them.
set(compiled_in_packages cli11 libarchive llvmdev nlohmann_json toml11)

# Sets RESULT to the environment's libraries that the program loads. All others belong to the system.
function(find_libraries result)
  string(REGEX REPLACE "[][+.*()^$?|\\]" "\\\\\\0" pattern "${environment}")
  file(GET_RUNTIME_DEPENDENCIES
       EXECUTABLES "${built_program}"
       DIRECTORIES "${environment}/Library/bin" "${environment}"
       PRE_EXCLUDE_REGEXES "^(api|ext)-ms-" "^ucrtbase"
       POST_INCLUDE_REGEXES "^${pattern}[/\\]"
       POST_EXCLUDE_REGEXES ".*"
       RESOLVED_DEPENDENCIES_VAR libraries)
  if(NOT libraries)
    message(FATAL_ERROR "${built_program} loads no library from ${environment}, where it was built")
  endif()
  set(${result} ${libraries} PARENT_SCOPE)
endfunction()

# A wheel cannot hold links, so each library is one file, under the name that it is loaded by.
function(install_library library)
  cmake_path(GET library FILENAME name)
  file(REAL_PATH "${library}" real)
  file(INSTALL "${real}" DESTINATION "${CMAKE_INSTALL_PREFIX}/${library_folder}" TYPE PROGRAM RENAME ${name})
  set(installed "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/${library_folder}/${name}")
  if(CMAKE_HOST_APPLE)
    set_mach_o_rpath("${installed}" @loader_path)
  elseif(CMAKE_INSTALL_DO_STRIP AND CMAKE_HOST_LINUX)
    execute_process(COMMAND "${strip}" --strip-debug "${installed}" COMMAND_ERROR_IS_FATAL ANY)
  endif()
  set(CMAKE_INSTALL_MANIFEST_FILES ${CMAKE_INSTALL_MANIFEST_FILES} PARENT_SCOPE)
endfunction()

# Leaves a Mach-O file with RPATH as its only search path. That breaks its signature, without which it would not start.
function(set_mach_o_rpath file rpath)
  execute_process(COMMAND otool -l "${file}" OUTPUT_VARIABLE load_commands COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "\n +path [^\n]+ \\(offset" old_rpaths "${load_commands}")
  list(TRANSFORM old_rpaths REPLACE "\n +path (.+) \\(offset" "\\1")
  foreach(old IN LISTS old_rpaths)
    execute_process(COMMAND install_name_tool -delete_rpath "${old}" "${file}" COMMAND_ERROR_IS_FATAL ANY)
  endforeach()
  execute_process(COMMAND install_name_tool -add_rpath "${rpath}" "${file}" COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND /usr/bin/codesign --force --sign - "${file}" COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# Sets RESULT to whether the conda package with this record has a part in the program.
function(is_bundled record libraries result)
  string(JSON name GET "${record}" name)
  set(${result} TRUE PARENT_SCOPE)
  if(name IN_LIST compiled_in_packages)
    return()
  endif()
  foreach(library IN LISTS libraries)
    cmake_path(NORMAL_PATH library)
    cmake_path(RELATIVE_PATH library BASE_DIRECTORY "${environment}")
    string(FIND "${record}" "\"${library}\"" position)
    if(position GREATER_EQUAL 0)
      return()
    endif()
  endforeach()
  set(${result} FALSE PARENT_SCOPE)
endfunction()

# conda leaves a package's licence in its download cache. GCC's libraries install theirs in the environment.
function(install_licenses record)
  foreach(field name version license extracted_package_dir)
    string(JSON ${field} GET "${record}" ${field})
  endforeach()
  cmake_path(SET cached "${extracted_package_dir}")
  file(GLOB texts "${cached}/info/licenses/*")
  string(REGEX MATCHALL "share/licenses/[^\"]+" installed "${record}")
  list(REMOVE_DUPLICATES installed)
  list(TRANSFORM installed PREPEND "${environment}/")
  if(NOT texts AND NOT installed)
    message(WARNING "The licence of ${name} (${license}) is no longer in conda's cache. To pass this build on to "
                    "others, delete ${environment} and build again.")
  endif()
  file(INSTALL ${texts} ${installed} DESTINATION "${license_folder}/bundled/${name}")
  file(APPEND "${listing}" "${name} ${version}: ${license}\n")
  set(CMAKE_INSTALL_MANIFEST_FILES ${CMAKE_INSTALL_MANIFEST_FILES} PARENT_SCOPE)
endfunction()

find_libraries(libraries)
foreach(library IN LISTS libraries)
  install_library("${library}")
endforeach()

# This takes the environment off the program's search path, where conda's compiler has put it.
set(program "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/bin/dllscope")
if(CMAKE_HOST_LINUX)
  file(RPATH_SET FILE "${program}" NEW_RPATH "${program_rpath}")
elseif(CMAKE_HOST_APPLE)
  set_mach_o_rpath("${program}" "${program_rpath}")
endif()

cmake_path(ABSOLUTE_PATH license_folder BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}")
cmake_path(REPLACE_FILENAME built_program PACKAGES.txt OUTPUT_VARIABLE listing)
file(WRITE "${listing}" "dllscope includes these packages, as built by conda-forge. Its recipes name their sources.\n\n")
file(GLOB record_files "${environment}/conda-meta/*.json")
foreach(record_file IN LISTS record_files)
  file(READ "${record_file}" record)
  is_bundled("${record}" "${libraries}" bundled)
  if(bundled)
    install_licenses("${record}")
  endif()
endforeach()
file(INSTALL "${listing}" DESTINATION "${license_folder}/bundled")
