#include "analyzer/python/sources/module_finder.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/python/syntax/skimmer.hpp"

namespace dllscope::python {
namespace {

bool is_identifier(std::string_view name) {
  return !name.empty() && !syntax::is_digit(name.front()) && std::ranges::all_of(name, syntax::is_name_character);
}

/// The entries whose names start with `prefix`, in any letter case.
std::span<const input::FolderEntry> starting_with(std::span<const input::FolderEntry> entries,
                                                  std::string_view prefix) {
  const auto folded_name = [](const input::FolderEntry& entry) { return fold_case(entry.name); };
  const auto first = std::ranges::lower_bound(entries, fold_case(prefix), {}, folded_name);
  return {first, std::partition_point(first, entries.end(), [prefix](const input::FolderEntry& entry) {
            return starts_with_ignoring_case(entry.name, prefix);
          })};
}

}  // namespace

ModuleFinder::ModuleFinder(const input::Environment& environment, std::span<const FileId> removed)
    : environment_(&environment),
      removed_(removed),
      suffixes_{{extension_suffix(environment.inventory().target), ModuleKind::extension},
                {".pyd", ModuleKind::extension},
                {".py", ModuleKind::source},
                {".pyw", ModuleKind::source},
                {".pyc", ModuleKind::bytecode}} {}

std::optional<FoundModule> ModuleFinder::find(std::string_view name, std::span<const std::string> folders) const {
  if (name.empty()) return std::nullopt;
  std::vector<std::string> bare_folders;
  for (const std::string& folder : folders) {
    if (has_folder(folder, name)) {
      std::string package_folder = join_path(folder, name);
      if (std::optional<FoundModule> package = find_initializer(package_folder)) return package;
      bare_folders.push_back(std::move(package_folder));
    }
    if (std::optional<FoundModule> module = find_file(folder, name)) return module;
  }
  if (bare_folders.empty()) return std::nullopt;
  return FoundModule{.kind = ModuleKind::namespace_package, .folders = std::move(bare_folders)};
}

std::vector<ListedModule> ModuleFinder::list(std::span<const std::string> folders) const {
  std::set<std::string_view> names;
  for (const std::string& folder : folders) {
    for (const input::FolderEntry& entry : environment_->list(folder)) {
      const std::string_view name = entry.name.substr(0, entry.name.find('.'));
      if (is_identifier(name) && name != "__init__" && name != "__pycache__") names.insert(name);
    }
  }
  std::vector<ListedModule> modules;
  for (const std::string_view name : names) {
    if (std::optional<FoundModule> module = find(name, folders))
      modules.push_back({std::string(name), std::move(*module)});
  }
  return modules;
}

/// Python opens `__init__` by its path, so here letter case does not count.
std::optional<FoundModule> ModuleFinder::find_initializer(const std::string& folder) const {
  for (const Suffix& suffix : suffixes_) {
    const FileId file = environment_->find(join_path(folder, "__init__" + suffix.text));
    if (exists(file)) return FoundModule{.kind = suffix.kind, .file = file, .folders = {folder}};
  }
  return std::nullopt;
}

/// The name must match in letter case, and the suffix need not.
std::optional<FoundModule> ModuleFinder::find_file(std::string_view folder, std::string_view name) const {
  const auto entries = starting_with(environment_->list(folder), std::string(name) + '.');
  for (const Suffix& suffix : suffixes_) {
    for (const input::FolderEntry& entry : entries) {
      if (entry.name.starts_with(name) && equal_ignoring_case(entry.name.substr(name.size()), suffix.text) &&
          exists(entry.file)) {
        return FoundModule{.kind = suffix.kind, .file = entry.file};
      }
    }
  }
  return std::nullopt;
}

bool ModuleFinder::has_folder(std::string_view folder, std::string_view name) const {
  for (const input::FolderEntry& entry : starting_with(environment_->list(folder), name)) {
    if (entry.name.size() != name.size()) break;
    if (entry.file == no_file && entry.name == name) return true;
  }
  return false;
}

bool ModuleFinder::exists(FileId file) const { return file != no_file && !std::ranges::binary_search(removed_, file); }

}  // namespace dllscope::python
