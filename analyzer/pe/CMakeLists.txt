dllscope_component(pe PUBLIC dllscope::input PRIVATE LIEF::LIEF PkgConfig::capstone PkgConfig::xxhash)
dllscope_embed(pe other_suffixes data/other_suffixes.txt)
