dllscope_component(
  cli
  PUBLIC dllscope::api dllscope::gate dllscope::lazy dllscope::pe dllscope::reports dllscope::rules dllscope::size
  PRIVATE dllscope::graph dllscope::platform CLI11::CLI11 nlohmann_json::nlohmann_json TBB::tbb
          tomlplusplus::tomlplusplus)

# These two only feed large header libraries, and run for a millisecond.
set_source_files_properties(command_line.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                            COMPILE_OPTIONS $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-Og>)
