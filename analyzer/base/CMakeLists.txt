dllscope_component(base PUBLIC fmt::fmt TBB::tbb PRIVATE libs::demangle libs::iconv libs::utf8proc)
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS DLLSCOPE_VERSION="${PROJECT_VERSION}")
