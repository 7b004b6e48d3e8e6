option(DLLSCOPE_BUILD_SAMPLES "Build the sample environment" ON)
if(NOT DLLSCOPE_BUILD_SAMPLES)
  message(STATUS "Skipping the sample environment: DLLSCOPE_BUILD_SAMPLES is off")
  return()
endif()

find_package(Python3 3.10 COMPONENTS Interpreter)
find_program(DLLSCOPE_CLANG clang)
find_program(DLLSCOPE_LLD_LINK lld-link)
if(NOT Python3_FOUND OR NOT DLLSCOPE_CLANG OR NOT DLLSCOPE_LLD_LINK)
  message(STATUS "Skipping the sample environment: it needs Python, clang and lld-link")
  return()
endif()

set(environment ${CMAKE_CURRENT_BINARY_DIR}/env)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.h *.def *.py)
add_custom_command(
  OUTPUT ${environment}/pyvenv.cfg
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${environment}
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/build.py ${environment} --clang ${DLLSCOPE_CLANG}
          --lld-link ${DLLSCOPE_LLD_LINK}
  DEPENDS ${sources}
  COMMENT "Building the sample environment"
  VERBATIM)
add_custom_target(samples ALL DEPENDS ${environment}/pyvenv.cfg)
