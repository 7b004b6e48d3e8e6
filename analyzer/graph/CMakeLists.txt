dllscope_component(graph PUBLIC dllscope::model)
