dllscope_component(gate PUBLIC dllscope::rules PRIVATE dllscope::cli nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
