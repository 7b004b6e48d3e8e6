find_package(BZip2 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(LIEF 0.17 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(pugixml REQUIRED)
find_package(re2 REQUIRED)
find_package(TBB REQUIRED)
find_package(toml11 4 REQUIRED)
find_package(ZLIB REQUIRED)

# Makes libs::NAME of a library that does not ship a CMake package on every platform. The other arguments are the
# names that its file may have.
function(dllscope_find_library name header)
  find_path(${name}_HEADERS ${header} REQUIRED)
  find_library(${name}_FILE NAMES ${ARGN} REQUIRED)
  add_library(libs::${name} UNKNOWN IMPORTED)
  set_target_properties(libs::${name} PROPERTIES IMPORTED_LOCATION "${${name}_FILE}"
                                                 INTERFACE_INCLUDE_DIRECTORIES "${${name}_HEADERS}")
endfunction()

dllscope_find_library(capstone capstone/capstone.h capstone)
dllscope_find_library(demangle llvm/Demangle/Demangle.h LLVMDemangle)
dllscope_find_library(iconv iconv.h iconv)
dllscope_find_library(isal isa-l/igzip_lib.h isal isa-l)
dllscope_find_library(pcre2 pcre2.h pcre2-8)
dllscope_find_library(utf8proc utf8proc.h utf8proc)
dllscope_find_library(xxhash xxhash.h xxhash)
dllscope_find_library(zstd zstd.h zstd)

# LLVM's reader of PDB files, and the static libraries below it in the order of linking.
dllscope_find_library(pdb llvm/DebugInfo/PDB/Native/PDBFile.h LLVMDebugInfoPDB)
foreach(part DebugInfoMSF DebugInfoCodeView Support Demangle)
  find_library(LLVM${part}_FILE LLVM${part} REQUIRED)
  target_link_libraries(libs::pdb INTERFACE ${LLVM${part}_FILE})
endforeach()
target_link_libraries(libs::pdb INTERFACE ${CMAKE_DL_LIBS} $<$<PLATFORM_ID:Windows>:ntdll ws2_32>)

# The static library adds only the readers of tar, bzip2 and zstd. conda's shared one would bring libxml2, 30 MB of ICU
# and LZO, which is under the GPL.
dllscope_find_library(archive archive.h libarchive.a archive_static archive)
target_link_libraries(libs::archive INTERFACE BZip2::BZip2 libs::iconv libs::zstd ZLIB::ZLIB)
if(archive_FILE MATCHES "_static")
  target_compile_definitions(libs::archive INTERFACE LIBARCHIVE_STATIC)
  target_link_libraries(libs::archive INTERFACE bcrypt)
endif()
