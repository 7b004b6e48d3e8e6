"""Times dllscope beside other tools. Run it with scripts/benchmark, on Linux."""
