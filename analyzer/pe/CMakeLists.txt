# Cython compresses a module's strings with bzip2, zlib or zstd.
dllscope_component(pe PUBLIC dllscope::input
                   PRIVATE BZip2::BZip2 LIEF::LIEF libs::capstone libs::xxhash libs::zstd pugixml::pugixml ZLIB::ZLIB)
dllscope_embed(pe other_suffixes data/other_suffixes.txt)
