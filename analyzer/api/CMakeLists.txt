dllscope_component(api PUBLIC dllscope::gate dllscope::python PRIVATE dllscope::graph dllscope::lazy dllscope::pe dllscope::size)
