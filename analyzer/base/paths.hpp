#pragma once

#include <optional>
#include <string>
#include <string_view>

// Two kinds of path are in use. An environment path is relative to the scanned root and has forward slashes:
// "Lib/site-packages/a.dll". A Windows path is what the scanned code would see: "C:\env\Lib\site-packages\a.dll".
// Neither ever reaches the host's file system.
namespace dllscope {

/// Where scanned code believes the environment to be.
inline constexpr std::string_view imagined_root = "C:\\env";

// These take either kind of slash.
std::string_view file_name(std::string_view path);
std::string_view parent_folder(std::string_view path);
/// The last dot of the file name and what follows it, or nothing.
std::string_view file_suffix(std::string_view path);
/// Whether the path starts at a root or a drive.
bool is_absolute(std::string_view path);

/// Joins environment paths. The root is the empty folder.
std::string join_path(std::string_view folder, std::string_view name);
/// Resolves `.`, `..`, doubled slashes and backslashes. Empty if the path climbs out of its root.
std::optional<std::string> normalize_path(std::string_view path);

std::string to_windows_path(std::string_view environment_path);
/// Empty for a relative path, and for one that lies outside the environment.
std::optional<std::string> to_environment_path(std::string_view windows_path);

/// The name in lower case, without the hash that repair tools append: "MSVCP140-8021418a.dll" gives "msvcp140.dll".
std::string plain_dll_name(std::string_view path);

}  // namespace dllscope
