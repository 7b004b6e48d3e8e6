dllscope_component(
  cli
  PUBLIC dllscope::lazy dllscope::pe dllscope::reports dllscope::rules dllscope::size
  PRIVATE dllscope::graph dllscope::platform CLI11::CLI11 nlohmann_json::nlohmann_json TBB::tbb
          tomlplusplus::tomlplusplus)
