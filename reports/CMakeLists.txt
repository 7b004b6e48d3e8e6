dllscope_component(reports PUBLIC dllscope::model PRIVATE nlohmann_json::nlohmann_json)
