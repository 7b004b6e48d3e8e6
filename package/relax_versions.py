"""Drops the requests for recent libstdc++ symbol versions from the Linux binaries of a wheel.

auditwheel takes the manylinux tag from the symbol versions that a wheel asks for, even if the wheel brings their
library along. One request for CXXABI_1.3.15 would thus demand glibc 2.39, for no reason. Without a version, the symbol
binds to the bundled libstdc++ all the same.

Usage: relax_versions.py FILE...
"""

import sys

import lief

# The newest that manylinux_2_34 allows, which is also the glibc that conda's compiler links against.
NEWEST = {"CXXABI": (1, 3, 13), "GLIBCXX": (3, 4, 29)}


def is_too_new(version: str) -> bool:
    family, _, number = version.rpartition("_")
    return family in NEWEST and number[0].isdigit() and tuple(map(int, number.split("."))) > NEWEST[family]


def relax(path: str) -> None:
    binary = lief.ELF.parse(path)
    if binary is None:
        raise SystemExit(f"{path} is no ELF file")
    requirement = binary.find_version_requirement("libstdc++.so.6")
    if requirement is None:
        return
    dropped = [version.name for version in requirement.get_auxiliary_symbols() if is_too_new(str(version.name))]
    if not dropped:
        return
    for symbol in binary.symbols_version:
        if symbol.has_auxiliary_version and symbol.symbol_version_auxiliary.name in dropped:
            symbol.as_global()
    for version in dropped:
        requirement.remove_aux_requirement(str(version))
    binary.write(path)


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        relax(argument)
