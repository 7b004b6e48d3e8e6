dllscope_component(python PUBLIC dllscope::input dllscope::loader PRIVATE TBB::tbb)
