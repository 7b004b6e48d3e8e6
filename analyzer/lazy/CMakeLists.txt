dllscope_component(lazy PUBLIC dllscope::python PRIVATE dllscope::graph TBB::tbb)
