#include "analyzer/base/paths.hpp"

#include <algorithm>
#include <vector>

#include "analyzer/base/text.hpp"

namespace dllscope {
namespace {

constexpr std::string_view slashes = "/\\";

bool is_hash(std::string_view text) {
  constexpr std::size_t shortest = 8;
  return text.size() >= shortest && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

}  // namespace

std::string_view file_name(std::string_view path) { return path.substr(path.find_last_of(slashes) + 1); }

std::string_view parent_folder(std::string_view path) {
  const std::size_t slash = path.find_last_of(slashes);
  return slash == std::string_view::npos ? std::string_view{} : path.substr(0, slash);
}

std::string_view file_suffix(std::string_view path) {
  const std::string_view name = file_name(path);
  const std::size_t dot = name.rfind('.');
  return dot == std::string_view::npos ? std::string_view{} : name.substr(dot);
}

bool is_absolute(std::string_view path) {
  return path.starts_with('/') || path.starts_with('\\') || (path.size() > 1 && path[1] == ':');
}

std::string join_path(std::string_view folder, std::string_view name) {
  std::string path(folder);
  if (!folder.empty() && !name.empty()) path += '/';
  return path += name;
}

std::optional<std::string> normalize_path(std::string_view path) {
  std::string normal;
  while (!path.empty()) {
    const std::string_view part = path.substr(0, path.find_first_of(slashes));
    path.remove_prefix(std::min(path.size(), part.size() + 1));
    if (part == "..") {
      if (normal.empty()) return std::nullopt;
      normal.resize(parent_folder(normal).size());
    } else if (!part.empty() && part != ".") {
      if (!normal.empty()) normal += '/';
      normal += part;
    }
  }
  return normal;
}

std::string to_windows_path(std::string_view environment_path) {
  std::string path = join_path(imagined_root, environment_path);
  std::ranges::replace(path, '/', '\\');
  return path;
}

std::optional<std::string> to_environment_path(std::string_view windows_path) {
  static const std::string root = normalize_path(imagined_root).value_or("");
  if (windows_path.starts_with(R"(\\?\)")) windows_path.remove_prefix(4);
  const std::optional<std::string> normal = normalize_path(windows_path);
  if (!normal || !starts_with_ignoring_case(*normal, root)) return std::nullopt;
  if (normal->size() == root.size()) return std::string{};
  if ((*normal)[root.size()] != '/') return std::nullopt;
  return normal->substr(root.size() + 1);
}

std::string plain_dll_name(std::string_view path) {
  std::string name = fold_case(file_name(path));
  // A file that was repaired twice carries two hashes.
  for (std::size_t dash = name.rfind('-'); dash != std::string::npos && dash > 0; dash = name.rfind('-')) {
    const std::size_t end = std::min(name.find('.', dash), name.size());
    if (!is_hash(std::string_view(name).substr(dash + 1, end - dash - 1))) break;
    name.erase(dash, end - dash);
  }
  return name;
}

}  // namespace dllscope
