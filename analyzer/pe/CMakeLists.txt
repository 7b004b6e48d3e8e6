# Cython compresses a module's strings with any of these.
find_package(BZip2 REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

dllscope_component(pe PUBLIC dllscope::input PRIVATE LIEF::LIEF PkgConfig::capstone PkgConfig::xxhash BZip2::BZip2
                   ZLIB::ZLIB PkgConfig::zstd)
dllscope_embed(pe other_suffixes data/other_suffixes.txt)
