dllscope_component(lazy PUBLIC dllscope::python PRIVATE dllscope::graph TBB::tbb)
dllscope_embed(lazy needed_at_import data/needed_at_import.txt)
