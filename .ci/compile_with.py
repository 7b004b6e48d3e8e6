"""Puts the build's own translation units through another compiler, or the linter. It makes no objects.

Usage: compile_with.py mingw|clang|tidy BUILD [PART...]   With PART, only units whose path holds one.
"""

import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ENVIRONMENT = Path(os.environ["CONDA_PREFIX"])
# The libraries' headers come last, so that none of conda's Linux headers hides one of the compiler's own.
LIBRARIES = f"-idirafter{ENVIRONMENT / 'include'}"
# As with MSVC, the iterators of std::array and std::string_view are then no pointers.
WRAPPED_ITERATORS = ["-D_LIBCPP_ABI_USE_WRAP_ITER_IN_STD_ARRAY", "-D_LIBCPP_ABI_USE_WRAP_ITER_IN_STD_STRING_VIEW"]


def command_for(tool: str, entry: dict[str, str]) -> list[str]:
    flags = [flag for flag in shlex.split(entry["command"]) if flag.startswith(("-D", "-I", "-W", "-std="))]
    flags += [LIBRARIES, "-Werror", "-fsyntax-only"]
    if tool == "mingw":
        return ["x86_64-w64-mingw32-g++-posix", *flags, entry["file"]]
    if tool == "clang":
        return ["clang", "--driver-mode=g++", "-stdlib=libc++", *WRAPPED_ITERATORS, *flags, entry["file"]]
    return ["clang-tidy", "--quiet", f"--config-file={configuration_for(entry)}", entry["file"], "--", *flags]


def configuration_for(entry: dict[str, str]) -> Path:
    """A unit lies in the build folder, from where clang-tidy would not find the tests' own settings."""
    return Path("tests/.clang-tidy" if is_test(entry) else ".clang-tidy")


def is_test(entry: dict[str, str]) -> bool:
    return Path(entry["directory"], entry["output"]).relative_to(entry["directory"]).parts[0] == "tests"


def main() -> int:
    tool, build, *parts = sys.argv[1:]
    entries = json.loads(Path(build, "compile_commands.json").read_text(encoding="utf-8"))
    chosen = [
        entry
        for entry in entries
        if Path(entry["file"]).parent.name != "generated"
        and not (tool == "mingw" and is_test(entry))
        and (not parts or any(part in entry["file"] for part in parts))
    ]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        passed = sum(pool.map(lambda entry: subprocess.call(command_for(tool, entry)) == 0, chosen))
    print(f"{tool} accepts {passed} of {len(chosen)} translation units")
    return 0 if 0 < passed == len(chosen) else 1


if __name__ == "__main__":
    sys.exit(main())
