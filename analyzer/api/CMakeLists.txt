dllscope_component(api PUBLIC dllscope::cli)
