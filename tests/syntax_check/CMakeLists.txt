add_executable(print_trees print_trees.cpp)
target_link_libraries(print_trees PRIVATE dllscope_test_support)

find_package(Python 3.12...<3.14 COMPONENTS Interpreter)
if(Python_FOUND)
  add_test(NAME "python: syntax trees equal CPython's"
           COMMAND Python::Interpreter -B -m tests.syntax_check.compare $<TARGET_FILE:print_trees>
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endif()
