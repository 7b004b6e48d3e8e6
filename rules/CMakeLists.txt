dllscope_component(rules PUBLIC dllscope::loader PRIVATE dllscope::graph)
