#include "analyzer/cli/repository.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include "analyzer/base/errors.hpp"
#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/input/tree/host_files.hpp"
#include "analyzer/platform/files.hpp"

namespace dllscope::cli {
namespace {

using platform::child_path;

/// The working folder, if it is in no repository.
std::string repository_root() {
  std::string start = platform::real_path(".");
  for (std::string folder = start; folder.find('/') != std::string::npos; folder = std::string(parent_folder(folder))) {
    if (platform::path_kind(child_path(folder, ".git")) != platform::PathKind::absent) return folder;
  }
  return start;
}

/// Builds and environments hold copies of the sources, and a package holds no further root.
bool may_hold_sources(const std::string& folder) {
  static constexpr std::array<std::string_view, 6> copies{".*",         "build*",     "dist",
                                                          "wheelhouse", "*-packages", "node_modules"};
  return !matches_any(copies, file_name(folder)) && !platform::is_file(child_path(folder, "pyvenv.cfg")) &&
         !platform::is_file(child_path(folder, "__init__.py"));
}

/// From the root, nearest first.
std::vector<std::string> source_folders(const std::string& root) {
  constexpr std::size_t most_folders = 500;
  std::vector<std::string> folders{""};
  for (std::size_t next = 0; next < folders.size() && folders[next].find('/') == std::string::npos; ++next) {
    for (const platform::Entry& entry : input::children(child_path(root, folders[next]), "*")) {
      std::string folder = join_path(folders[next], entry.name);
      if (entry.kind != platform::PathKind::folder || entry.is_link || folders.size() == most_folders) continue;
      if (may_hold_sources(child_path(root, folder))) folders.push_back(std::move(folder));
    }
  }
  return folders;
}

reports::RepositoryFile measure(const std::string& root, const std::string& path) {
  reports::RepositoryFile file{path};
  if (!path.ends_with(".py")) return file;
  try {
    std::string text = platform::read_file(child_path(root, path));
    std::erase(text, '\r');
    file.size = text.size();
    file.crlf_size = text.size() + std::ranges::count(text, '\n');
    return file;
  } catch (const ReadError&) {
    return file;  // It is still the place to point to, though without a line.
  }
}

}  // namespace

reports::FindSource repository_sources() {
  const std::string root = repository_root();
  return [root, folders = source_folders(root)](std::string_view short_path) -> std::optional<reports::RepositoryFile> {
    if (is_absolute(short_path) || normalize_path(short_path) != short_path) return std::nullopt;
    for (const std::string& folder : folders) {
      const std::string path = join_path(folder, short_path);
      if (platform::is_file(child_path(root, path))) return measure(root, path);
    }
    return std::nullopt;
  };
}

}  // namespace dllscope::cli
