"""Real Windows environments, made on any system from pinned public packages, for the benchmark and the accuracy suite.

Each file in `sets` describes one. Its keys:

    python       the version of CPython
    wheels       the wheels to install, or
    conda        the conda packages
    fitted       whether dllscope was written or mended with this set's recordings in view
    recordings   for each import, the files that Windows CPython mapped: by folder, and parted by blanks. A folder
                 starts in site-packages, or in the environment's root if it begins with a slash.
"""
