dllscope_component(platform PUBLIC dllscope::base)
