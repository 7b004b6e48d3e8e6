#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analyzer/loader/catalog.hpp"

// A wheel's tags promise a range of Pythons, while each of its binaries serves one of them, or all. What no promised
// Python can load is a stray: a leftover of another build.

namespace dllscope::loader {

/// "cp311-win_amd64" for "_core.cp311-win_amd64.pyd", and likewise "abi3" and the tags of other systems. Else empty.
std::string_view extension_tag(std::string_view path);

/// The DLL of the one Python that the binary is linked to, in lower case. Empty for the stable ABI.
std::string linked_python(const Binary& binary);

/// Why this Python cannot use the binary: "imports python39.dll" or "is named for cp39-win32". Empty if it can.
std::string python_mismatch(const Binary& binary, std::string_view path, const Target& python);

/// The released Pythons that pip would install the file's wheel on, from old to new, with free-threaded ones last and
/// only where a tag asks for them. For PyPy and for an installed file, the target alone. Never empty.
std::vector<Target> promised_pythons(const Inventory& inventory, FileId file);

/// Whether the binary is for a Python or a machine that its wheel cannot be installed on. A library for another machine
/// counts only beside a twin that fits, and if its distribution has no program that could load it.
bool is_stray_build(const Catalog& catalog, const Binary& binary);

}  // namespace dllscope::loader
