dllscope_component(size PUBLIC dllscope::input PRIVATE dllscope::pe TBB::tbb)
