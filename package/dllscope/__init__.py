"""Says what a Python import loads on Windows. This is a command, not a library: run `python -m dllscope --help`."""
