#include "analyzer/python/survey/import_resolver.hpp"

#include <utility>

#include "analyzer/base/paths.hpp"

namespace dllscope::python {

ImportResolver::ImportResolver(const input::Environment& environment, std::vector<std::string> search_path)
    : environment_(&environment), finder_(environment), nodes_{{.module = {.folders = std::move(search_path)}}} {}

std::vector<FileId> ImportResolver::resolve(FileId importer, const WrittenImport& import) {
  std::vector<FileId> files;
  const auto add = [&](std::optional<std::size_t> node) {
    const FileId file = node ? nodes_[*node].module.file : no_file;
    if (file != no_file && file != importer) files.push_back(file);
    return node;
  };
  std::optional<std::size_t> module = add(starting_point(importer, import.level));
  for (const std::string_view part : split(import.module, '.')) {
    if (module && !part.empty()) module = add(child(*module, part));
  }
  if (!module) return files;
  for (const std::string& name : import.names) add(child(*module, name));
  return files;
}

/// A relative import starts from the importer's folder, whatever name that is imported under.
std::optional<std::size_t> ImportResolver::starting_point(FileId importer, std::uint32_t level) {
  if (level == 0) return 0;
  std::string_view path = environment_->inventory().files[importer].path;
  for (; level > 0; --level) {
    if (path.empty()) return std::nullopt;
    path = parent_folder(path);
  }
  const auto [known, is_new] = packages_by_folder_.try_emplace(std::string(path), nodes_.size());
  if (is_new) {
    nodes_.push_back({finder_.find_initializer(known->first).value_or(FoundModule{.folders = {known->first}})});
  }
  return known->second;
}

std::optional<std::size_t> ImportResolver::child(std::size_t parent, std::string_view name) {
  if (nodes_[parent].module.folders.empty()) return std::nullopt;
  if (const auto known = nodes_[parent].children.find(name); known != nodes_[parent].children.end())
    return known->second;
  std::optional<std::size_t> position;
  if (std::optional<FoundModule> found = finder_.find(name, nodes_[parent].module.folders)) {
    position = nodes_.size();
    nodes_.push_back({std::move(*found)});
  }
  nodes_[parent].children.emplace(name, position);
  return position;
}

}  // namespace dllscope::python
