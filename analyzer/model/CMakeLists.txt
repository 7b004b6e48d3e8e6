dllscope_component(model PUBLIC dllscope::base)
