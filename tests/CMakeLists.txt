find_package(Catch2 3 REQUIRED)
include(Catch)

# Tests compile far longer than they run.
if(NOT MSVC)
  add_compile_options(-O0)
endif()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp support/*.hpp)
add_library(dllscope_test_support STATIC ${support_sources})
set_target_properties(dllscope_test_support PROPERTIES LINKER_LANGUAGE CXX)
target_link_libraries(dllscope_test_support PUBLIC dllscope::input dllscope::pe dllscope::python dllscope::graph
                                                   Catch2::Catch2WithMain nlohmann_json::nlohmann_json)
dllscope_compile_by_folder(dllscope_test_support)

# One program for each component, from the folder of its name.
foreach(folder ${components})
  cmake_path(GET folder FILENAME component)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${component}/*.cpp)
  if(sources)
    add_executable(${component}_tests ${sources})
    target_link_libraries(${component}_tests PRIVATE dllscope::${component} dllscope_test_support)
    dllscope_compile_by_folder(${component}_tests)
    catch_discover_tests(${component}_tests TEST_PREFIX "${component}: " DISCOVERY_MODE PRE_TEST)
  endif()
endforeach()

# Rules judge what the whole pipeline finds.
target_link_libraries(rules_tests PRIVATE dllscope::api)

# Some cases show what LIEF gets wrong.
target_link_libraries(pe_tests PRIVATE LIEF::LIEF)

add_subdirectory(fuzz)
add_subdirectory(syntax_check)
