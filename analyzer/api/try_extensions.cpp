#include "analyzer/api/try_extensions.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <unordered_set>

#include "analyzer/api/run_statements.hpp"
#include "analyzer/api/statements.hpp"
#include "analyzer/base/parallel.hpp"
#include "analyzer/model/module_names.hpp"
#include "rules/evidence/extension_modules.hpp"

namespace dllscope::api {
namespace {

/// Each costs as much as a statement. The report names the modules that are left.
constexpr std::size_t most_trials = 500;

void note_mapped(const Load& load, std::unordered_set<FileId>& mapped) {
  if (load.fatal_failure() != nullptr) return;
  for (const FileId file : counted_files(load)) mapped.insert(file);
}

/// The modules of one subpackage often import each other, so they are tried in turn.
std::vector<Trial> try_in_turn(const python::Program& program, std::span<const FileId> extensions, const Edits& edits) {
  std::vector<Trial> trials;
  std::unordered_set<FileId> mapped;
  for (const FileId file : extensions) {
    if (mapped.contains(file)) continue;
    const std::string name = importable_name(program.environment().inventory().short_path(file));
    trials.push_back({load_of(program, module_statement(name), edits), file});
    note_mapped(trials.back().load, mapped);
  }
  return trials;
}

/// "a.b" for "a.b.c.d", and "a" for "a.b".
std::string subpackage_of(std::string_view module) {
  const std::string_view package = parent_module(module);
  return std::string(package.substr(0, package.find('.', package.find('.') + 1)));
}

}  // namespace

std::vector<Trial> try_extensions(const python::Program& program, std::span<const Load> loads, const Edits& edits) {
  const Inventory& inventory = program.environment().inventory();
  std::unordered_set<FileId> settled(edits.removed.begin(), edits.removed.end());
  StringSet statements;
  StringSet failing;
  for (const Load& load : loads) {
    note_mapped(load, settled);
    (load.fatal_failure() == nullptr ? statements : failing).insert(load.statement);
  }

  std::map<std::string, std::vector<FileId>> by_subpackage;
  std::size_t count = 0;
  for (const FileId file : rules::extension_modules(inventory, program.catalog().binaries())) {
    const std::string name = importable_name(inventory.short_path(file));
    // Whatever lies in a package that fails would only fail in the same way.
    const bool is_tried = statements.contains("import " + name) || failing.contains("import " + name) ||
                          failing.contains("import " + name.substr(0, name.find('.')));
    if (!is_tried && !settled.contains(file) && count++ < most_trials)
      by_subpackage[subpackage_of(name)].push_back(file);
  }

  const std::vector<std::pair<std::string, std::vector<FileId>>> groups(by_subpackage.begin(), by_subpackage.end());
  const auto try_group = [&](std::size_t at) { return try_in_turn(program, groups[at].second, edits); };
  std::vector<Trial> trials;
  for (std::vector<Trial>& some : parallel_map(groups.size(), try_group)) {
    std::ranges::move(some, std::back_inserter(trials));
  }
  return trials;
}

}  // namespace dllscope::api
