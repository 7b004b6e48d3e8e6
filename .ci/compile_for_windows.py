"""Puts the program's sources through MinGW's compiler, with the flags of the native build. It makes no objects."""

import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[1]
COMPILER = "x86_64-w64-mingw32-g++-posix"


def compile_source(entry: dict[str, str]) -> bool:
    flags = [flag for flag in shlex.split(entry["command"]) if flag.startswith(("-D", "-I", "-W", "-std="))]
    # The libraries' headers come last, so that none of conda's Linux headers hides one of MinGW's.
    libraries = Path(os.environ["CONDA_PREFIX"], "include")
    flags += [f"-idirafter{libraries}", "-Werror", "-fsyntax-only"]
    return subprocess.run([COMPILER, *flags, entry["file"]], check=False).returncode == 0


def main() -> int:
    build = Path(sys.argv[1])
    entries = json.loads((build / "compile_commands.json").read_text(encoding="utf-8"))
    folders = [PROJECT / name for name in sys.argv[2:]]
    chosen = [entry for entry in entries if any(Path(entry["file"]).resolve().is_relative_to(each) for each in folders)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        passed = sum(pool.map(compile_source, chosen))
    print(f"MinGW accepts {passed} of {len(chosen)} sources")
    return 0 if 0 < passed == len(chosen) else 1


if __name__ == "__main__":
    sys.exit(main())
