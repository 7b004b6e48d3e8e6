#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analyzer/base/text.hpp"
#include "analyzer/python/sources/module_finder.hpp"
#include "analyzer/python/survey/written_imports.hpp"

namespace dllscope::python {

/// Turns written imports into files. It remembers each search, since sources ask for the same few modules.
class ImportResolver {
 public:
  /// The environment must outlive it.
  ImportResolver(const input::Environment& environment, std::vector<std::string> search_path);

  /// The files of the module, of the packages above it, and of the submodules that are taken from it.
  std::vector<FileId> resolve(FileId importer, const WrittenImport& import);

 private:
  struct Node {
    FoundModule module;
    /// Positions in `nodes_`, or nothing for a name that is no submodule.
    StringMap<std::optional<std::size_t>> children;
  };

  std::optional<std::size_t> starting_point(FileId importer, std::uint32_t level);
  std::optional<std::size_t> child(std::size_t parent, std::string_view name);

  const input::Environment* environment_;
  ModuleFinder finder_;
  /// The first stands for `sys.path`.
  std::vector<Node> nodes_;
  StringMap<std::size_t> packages_by_folder_;
};

}  // namespace dllscope::python
