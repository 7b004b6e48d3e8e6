dllscope_component(api PUBLIC dllscope::gate dllscope::python PRIVATE dllscope::graph dllscope::identify dllscope::lazy dllscope::pe dllscope::size)
