dllscope_component(base PUBLIC fmt::fmt)
