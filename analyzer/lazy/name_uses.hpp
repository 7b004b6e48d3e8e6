#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "analyzer/lazy/load_graph.hpp"
#include "analyzer/lazy/module_uses.hpp"
#include "analyzer/python/sources/source_cache.hpp"

namespace dllscope::lazy {

/// Who reads which names during one import. It screens deferrals without evaluating anything.
class NameUses {
 public:
  /// Both arguments must outlive it.
  NameUses(const LoadGraph& graph, const python::SourceCache& sources);

  /// Of a source that ran. Null if it could not be read.
  [[nodiscard]] const ModuleUses* in_source(FileId source) const;
  /// A place among the survivors that reads a name of this source, directly or through star imports.
  [[nodiscard]] std::optional<Place> reader_of(FileId source, std::string_view name, const Survivors& survivors,
                                               std::span<const Place> skipped) const;
  /// A place among the survivors that reads "package.name". Statements in `skipped` do not count.
  [[nodiscard]] std::optional<Place> foreign_reader(std::string_view full_name, const Survivors& survivors,
                                                    std::span<const Place> skipped) const;
  /// Whether the name stands in a source that `in_source` gave more than once, in whatever role.
  [[nodiscard]] bool is_repeated(FileId source, std::string_view name) const;

 private:
  struct Source {
    NodeId node = statement_node;
    std::shared_ptr<const python::Source> parsed;
    std::optional<ModuleUses> uses;
  };

  struct Module {
    FileId file = no_file;
    NodeId node = statement_node;
  };

  /// Only a module that imports from a top-level package can spell the names in it.
  [[nodiscard]] std::span<const Module> importers_of(std::string_view package) const;

  const LoadGraph* graph_;
  const python::SourceCache* sources_;
  /// In the order of their nodes.
  std::vector<Module> modules_;
  mutable StringMap<std::vector<Module>> importers_;
  /// Each is walked when it is first asked for.
  mutable std::unordered_map<FileId, Source> by_file_;
};

}  // namespace dllscope::lazy
