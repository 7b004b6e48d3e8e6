dllscope_component(loader PUBLIC dllscope::model)
