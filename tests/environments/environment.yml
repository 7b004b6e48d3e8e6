# What scripts/accuracy adds to the environment of ../../environment.yml.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - pip
