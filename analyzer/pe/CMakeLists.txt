dllscope_component(pe PUBLIC dllscope::input PRIVATE LIEF::LIEF PkgConfig::capstone PkgConfig::xxhash TBB::tbb)
