"""Hands over to the dllscope program that was installed with this package."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
from pathlib import Path


def find_program() -> Path | None:
    """Looks only where an installer puts the program. Any other folder above the package may be someone else's."""
    package = Path(__file__).absolute().parent
    site = package.parent
    # On Windows it lies within the package, and `pip install --target` puts it beside the package.
    prefixes = [package, site]
    if site.match("lib*/py*/*-packages"):
        prefixes.append(site.parents[2])
    name = "dllscope.exe" if os.name == "nt" else "dllscope"
    return next(filter(Path.is_file, (prefix / "bin" / name for prefix in prefixes)), None)


def run_as_child(command: list[str]) -> int:
    """For Windows, where a process cannot be replaced."""
    # The console sends Ctrl-C to the child as well, whose exit status then tells of it.
    signal.signal(signal.SIGINT, lambda *_: None)
    status = subprocess.call(command)
    # A status such as 0xC000013A, for Ctrl-C, gets through sys.exit only as a signed number.
    return status - 2**32 if status >= 2**31 else status


def main() -> int:
    program = find_program()
    if program is None:
        print("dllscope: the program is missing from this installation. Install dllscope again.", file=sys.stderr)
        return 2
    command = [str(program), *sys.argv[1:]]
    if os.name != "nt":
        os.execv(program, command)
    return run_as_child(command)


if __name__ == "__main__":
    sys.exit(main())
