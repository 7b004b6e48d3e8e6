foreach(component base model platform input pe loader python graph size lazy api cli)
  add_subdirectory(${component})
endforeach()

add_executable(dllscope main.cpp)
target_link_libraries(dllscope PRIVATE dllscope::cli dllscope::platform TBB::tbb)
set_target_properties(dllscope PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
