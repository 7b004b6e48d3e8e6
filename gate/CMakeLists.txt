dllscope_component(gate PUBLIC dllscope::rules PRIVATE dllscope::identify nlohmann_json::nlohmann_json toml11::toml11)
dllscope_compile_quickly(configuration.cpp)
