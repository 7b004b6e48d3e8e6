# What scripts/benchmark adds to the environment of ../../environment.yml: the peers, and GNU time.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - llvm-tools 22.*
  - pip
  - time
  - unzip
