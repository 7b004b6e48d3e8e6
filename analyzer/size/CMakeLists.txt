dllscope_component(size PUBLIC dllscope::input PRIVATE dllscope::loader dllscope::pe TBB::tbb)
