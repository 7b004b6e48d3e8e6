#include "analyzer/graph/edit_effects.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/base/units.hpp"
#include "analyzer/model/data_imports.hpp"

namespace dllscope::graph {
namespace {

std::vector<std::string> faults_of(const Load& load, const Inventory& inventory) {
  const auto place = [&](Place where, std::string_view otherwise) {
    return where.file == no_file ? std::string(otherwise) : short_place(where, inventory);
  };
  std::vector<std::string> faults;
  for (const DeferredUse& use : load.deferred_uses) {
    faults.push_back(fmt::format("{} uses `{}` during the import", place(use.where, "the statement"), use.name));
  }
  for (const bool caught : {false, true}) {
    for (const ImportFailure& failure : load.failures) {
      if (failure.caught != caught || failure.certainty == Certainty::possible) continue;
      faults.push_back(fmt::format("{} {} {}", place(failure.where, load.nodes[failure.from].name),
                                   caught ? "catches" : "raises", failure.message));
    }
  }
  return faults;
}

void add_refused_links(std::set<std::string>& faults, const Analysis& analysis, const Load& before) {
  const Inventory& inventory = *analysis.inventory;
  for (const Edge& edge : before.edges) {
    const Binary* importer = analysis.binaries->find(before.nodes[edge.from].file);
    const Binary* library = analysis.binaries->find(before.nodes[edge.to].file);
    if (edge.kind != EdgeKind::import_table || importer == nullptr || library == nullptr) continue;
    const std::string name = fold_case(file_name(inventory.files[library->file].path));
    if (std::ranges::count(analysis.edits.delayed, name, &DelayedLink::dll) == 0) continue;
    const std::uint32_t data = count_imports(*importer, *library, inventory, *analysis.binaries).data;
    if (data == 0) continue;
    faults.insert(fmt::format("{} would not link: it imports data from {} ({})", inventory.short_path(importer->file),
                              name, format_count(data, "variable")));
  }
}

void add_first_use_faults(std::set<std::string>& faults, const Analysis& analysis, const Load& before,
                          const Load& after) {
  const auto report = [&](const Link& link, std::string_view fate) {
    if (link.importer == no_file) return;
    faults.insert(fmt::format("{} asks for {} at first use, and {}", analysis.inventory->short_path(link.importer),
                              file_name(link.name), fate));
  };
  const auto is_removed = [&](FileId file) { return std::ranges::binary_search(analysis.edits.removed, file); };
  std::set<std::string> lost_before;
  for (const Link& link : before.first_use) {
    if (!link.resolution.found()) lost_before.insert(fold_case(link.name));
    if (is_removed(link.resolution.file) && !is_removed(link.importer)) report(link, "it is gone");
    if (is_removed(link.resolution.file)) lost_before.insert(fold_case(link.name));
  }
  for (const Link& link : after.first_use) {
    if (!link.resolution.found() && !lost_before.contains(fold_case(link.name))) report(link, "would not find it");
  }
}

}  // namespace

std::vector<FileId> files_only_in(const Load& load, const Load& other) {
  std::vector<FileId> theirs = counted_files(other);
  std::ranges::sort(theirs);
  std::vector<FileId> files = counted_files(load);
  std::erase_if(files, [&](FileId file) { return std::ranges::binary_search(theirs, file); });
  return files;
}

std::vector<std::string> new_faults(const Load& before, const Load& after, const Inventory& inventory) {
  const std::vector<std::string> old_faults = faults_of(before, inventory);
  std::set<std::string> known(old_faults.begin(), old_faults.end());
  std::vector<std::string> faults;
  for (std::string& fault : faults_of(after, inventory)) {
    if (known.insert(fault).second) faults.push_back(std::move(fault));
  }
  return faults;
}

std::vector<std::string> what_would_break(const Analysis& analysis, std::size_t load) {
  const Load& before = analysis.unedited_loads[load];
  const Load& after = analysis.loads[load];
  std::vector<std::string> faults = new_faults(before, after, *analysis.inventory);
  std::set<std::string> later;
  add_refused_links(later, analysis, before);
  add_first_use_faults(later, analysis, before, after);
  faults.insert(faults.end(), later.begin(), later.end());
  return faults;
}

}  // namespace dllscope::graph
