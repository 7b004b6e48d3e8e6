dllscope_component(size PUBLIC dllscope::input dllscope::loader PRIVATE dllscope::identify libs::pdb TBB::tbb)
dllscope_embed(size library_words data/library_words.txt)
