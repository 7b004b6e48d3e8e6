#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "analyzer/model/link.hpp"
#include "analyzer/model/target.hpp"

// Who supplies the DLLs that are no part of an environment. Names are case-folded file names.
namespace dllscope::loader {

/// Of an API set that Windows has. Any other name of that form is searched for like a file.
bool is_api_set(std::string_view name);
/// Windows' own copy wins over any other.
bool is_known_dll(std::string_view name);
/// It lies beside the target's python.exe.
bool comes_with_python(std::string_view name, const Target& target);
/// Who puts the name into System32: Windows, the redistributable or a driver. Otherwise `missing`.
Supplier system_supplier(std::string_view name);
/// The user says that the machine has it, by a pattern, by its name without `.dll`, or by its driver's vendor.
bool is_assumed(std::string_view name, const Target& target);
/// Which of these normalised distribution names would bring the DLL.
std::optional<std::string> requirement_for(std::string_view name, std::span<const std::string> requirements);
/// Whether the distribution is known to bring DLLs for others, itself or through its own requirements.
bool brings_dlls(std::string_view requirement);

/// Which of them, given sorted, holds the binaries of `distribution`, as "a-core" does for "a". It may bring any DLL.
std::optional<std::string> binary_package_of(std::string_view distribution, std::span<const std::string> requirements);

}  // namespace dllscope::loader
