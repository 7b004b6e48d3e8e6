dllscope_component(size PUBLIC dllscope::input dllscope::loader PRIVATE dllscope::pe TBB::tbb)
