# What the sanitize preset adds to the environment of ../../environment.yml.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clangxx 22.*
  - compiler-rt 22.*
