cmake_minimum_required(VERSION 3.25)
project(dllscope VERSION 0.1.0 DESCRIPTION "What a Python import loads on Windows, without running it" LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

option(DLLSCOPE_BUILD_TESTS "Build the unit tests" ON)

include(cmake/dependencies.cmake)
include(cmake/components.cmake)

add_subdirectory(analyzer)
add_subdirectory(rules)
add_subdirectory(gate)
add_subdirectory(reports)
add_subdirectory(samples)
if(DLLSCOPE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
include(cmake/install.cmake)
