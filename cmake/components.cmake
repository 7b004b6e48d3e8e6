# Settings for all of our own code.
add_library(dllscope_settings INTERFACE)
target_include_directories(dllscope_settings INTERFACE ${PROJECT_SOURCE_DIR})
if(MSVC)
  target_compile_options(dllscope_settings INTERFACE /W4 /utf-8 /bigobj)
  # TBB and CLI11 include windows.h, whose macros would otherwise replace std::min and std::max.
  target_compile_definitions(dllscope_settings INTERFACE NOMINMAX)
else()
  # Designated initializers leave fields at their defaults on purpose. -Wconversion finds what MSVC's /W4 would.
  target_compile_options(dllscope_settings INTERFACE -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
                                                     -Wconversion -Wno-sign-conversion)
endif()

# A source alone spends most of its compile time on the same headers and templates as its neighbours, so each folder
# is compiled as one unit. Names that are local to a file must therefore differ within a folder.
function(dllscope_compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source ${sources})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# For a source that only feeds a large header library, and runs for a millisecond.
function(dllscope_compile_quickly source)
  set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                                                   COMPILE_OPTIONS $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-Og>)
endfunction()

# Makes the sources under the current folder the library dllscope::NAME. The other arguments go to
# target_link_libraries, and say all that the folder may use.
function(dllscope_component name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.hpp)
  add_library(dllscope_${name} STATIC ${sources})
  add_library(dllscope::${name} ALIAS dllscope_${name})
  set_target_properties(dllscope_${name} PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(dllscope_${name} PUBLIC dllscope_settings ${ARGN})
  dllscope_compile_by_folder(dllscope_${name})
endfunction()

# Compiles FILE into component NAME as `std::string_view dllscope::embedded::SYMBOL()`, declared in
# "embedded/SYMBOL.hpp".
function(dllscope_embed name symbol file)
  cmake_path(ABSOLUTE_PATH file)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/generated)
  file(CONFIGURE OUTPUT ${folder}/embedded/${symbol}.hpp CONTENT
       "#pragma once\n#include <string_view>\nnamespace dllscope::embedded {\nstd::string_view ${symbol}();\n}\n")
  add_custom_command(
    OUTPUT ${folder}/${symbol}.cpp
    COMMAND ${CMAKE_COMMAND} -DINPUT=${file} -DSYMBOL=${symbol} -DOUTPUT=${folder}/${symbol}.cpp
            -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    DEPENDS ${file} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    VERBATIM)
  target_sources(dllscope_${name} PRIVATE ${folder}/${symbol}.cpp)
  target_include_directories(dllscope_${name} PRIVATE ${folder})
endfunction()
