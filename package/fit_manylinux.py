"""Takes two demands off a wheel's Linux binaries that conda's toolchain makes, and that the wheel does not have.

auditwheel would believe them. It takes the manylinux tag from the symbol versions that a wheel asks for, even if the
wheel brings their library along, so one request for CXXABI_1.3.15 would mean glibc 2.39. And it refuses a program that
is marked for x86-64-v2, which conda's start-up file does to every program, though none of its code needs that.

Usage: fit_manylinux.py FILE...
"""

import struct
import sys
from pathlib import Path

import lief

# The newest that manylinux_2_34 allows, which is also the glibc that conda's compiler links against.
NEWEST = {"CXXABI": (1, 3, 13), "GLIBCXX": (3, 4, 29)}

# GNU_PROPERTY_X86_ISA_1_NEEDED, the size of its value, and a bit for each level.
NEEDS_BASELINE = struct.pack("<3I", 0xC0008002, 4, 0b01)
NEEDS_LEVEL_2 = struct.pack("<3I", 0xC0008002, 4, 0b11)


def is_too_new(version: str) -> bool:
    family, _, number = version.rpartition("_")
    return family in NEWEST and number[0].isdigit() and tuple(map(int, number.split("."))) > NEWEST[family]


def parse(path: Path) -> lief.ELF.Binary:
    binary = lief.ELF.parse(str(path))
    if binary is None:
        raise SystemExit(f"{path} is no ELF file")
    return binary


def drop_new_versions(path: Path) -> None:
    """Without a version, a symbol binds to the bundled libstdc++ all the same."""
    binary = parse(path)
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
    binary.write(str(path))


def mark_as_baseline(path: Path) -> None:
    section = parse(path).get_section(".note.gnu.property")
    if section is None:
        return
    with path.open("r+b") as file:
        file.seek(section.offset)
        file.write(bytes(section.content).replace(NEEDS_LEVEL_2, NEEDS_BASELINE))


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        drop_new_versions(Path(argument))
        # Only the program has the start-up file. A library with that mark would mean it.
        if Path(argument).parent.name == "bin":
            mark_as_baseline(Path(argument))
