# Everything that builds and tests dllscope. scripts/run and scripts/test create it on first use.
name: dllscope
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - cmake >=3.25
  - ninja
  - liblief 0.17.*
  - fmt
  - cli11
  - tbb-devel
  - nlohmann_json
  - catch2 3.*
  - xxhash
  - isa-l
  - libcapstone
  - pcre2
  - toml11 4.*
  - libutf8proc
  - libiconv
  - re2
  - pugixml
  - llvmdev 22.*
  - openssl
  - zlib
  - zstd
  - bzip2
  - libarchive
  - clang 22.*
  - lld 22.*
  - python 3.13.*
  - pytest
  - jsonschema
  - uv >=0.12
