#include "gate/snapshot.hpp"

#include <algorithm>
#include <iterator>

#include "analyzer/base/text.hpp"

namespace dllscope {
namespace {

void add_distributions(Snapshot& snapshot, const Inventory& inventory) {
  for (const Distribution& distribution : inventory.distributions) {
    if (distribution.supporting) continue;
    snapshot.distributions[normalize_distribution_name(distribution.name)] = distribution.version;
    if (const auto download = distribution.download())
      snapshot.download_size = snapshot.download_size.value_or(0) + download->size;
  }
}

void add_files(Snapshot& snapshot, const Analysis& analysis) {
  const Inventory& inventory = *analysis.inventory;
  for (const Binary& binary : *analysis.binaries) {
    if (!inventory.is_judged(binary.file)) continue;
    const File& file = inventory.files[binary.file];
    snapshot.files.emplace(file.path, file.size);
    Snapshot::BinaryFacts& facts = snapshot.binaries[file.path];
    for (const Section& section : binary.sections) facts.sections[section.name] += section.file_size;
    for (const Import& import : binary.imports) facts.imports.insert(fold_case(import.name));
    if (const Breakdown* breakdown = analysis.ledger.breakdown_of(binary.file)) {
      facts.basis = name_of(breakdown->basis);
      for (const Portion& portion : breakdown->portions) {
        facts.parts[portion.library.empty() ? std::string(unknown_part) : portion.library] += portion.disk_size;
      }
    }
  }
  for (const Runtime& runtime : analysis.runtimes) {
    const auto binary = snapshot.binaries.find(inventory.files[runtime.file].path);
    if (binary != snapshot.binaries.end()) binary->second.runtimes[runtime.kind].push_back(runtime.name);
  }
  for (FileId file = 0; file < inventory.files.size(); ++file) {
    const File& entry = inventory.files[file];
    if (entry.size >= smallest_listed_file && inventory.is_judged(file)) snapshot.files.emplace(entry.path, entry.size);
  }
}

Snapshot::LoadFacts facts_of(const Load& load, const Inventory& inventory) {
  Snapshot::LoadFacts facts{.statement = load.statement, .size = load.size, .fails = load.fatal_failure() != nullptr};
  for (const FileId file : counted_files(load)) {
    facts.images.emplace(inventory.files[file].path, inventory.files[file].size);
  }
  return facts;
}

Snapshot snapshot_of(const Analysis& analysis) {
  const Inventory& inventory = *analysis.inventory;
  Snapshot snapshot{.name = inventory.name,
                    .python = name_of(inventory.target.python),
                    .machine = std::string(name_of(inventory.target.machine)),
                    .free_threaded = inventory.target.free_threaded,
                    .tags = inventory.wheel_tags(),
                    .size = inventory.total_size(),
                    .findings = analysis.findings,
                    .skipped_rules = analysis.skipped_rules};
  add_distributions(snapshot, inventory);
  add_files(snapshot, analysis);
  if (analysis.facts.has(Fact::libraries)) snapshot.libraries.emplace();
  for (const Library& library : analysis.libraries) snapshot.add_library(library, inventory.files[library.file].path);
  for (const Load& load : analysis.loads) snapshot.loads.push_back(facts_of(load, inventory));
  // A saved report lacks it, and findings are to sort alike.
  for (Finding& finding : snapshot.findings) finding.wasted = 0;
  std::ranges::copy_if(analysis.diagnostics, std::back_inserter(snapshot.diagnostics), &Diagnostic::incomplete);
  return snapshot;
}

}  // namespace

bool Snapshot::is_for_pypy() const {
  return std::ranges::any_of(tags, [](const std::string& tag) { return tag.starts_with("pp"); });
}

void Snapshot::add_library(const Library& library, const std::string& path) {
  if (!libraries || library.linkage == Linkage::declared) return;
  LibraryFacts& facts = (*libraries)[qualified_name(library)];
  facts.versions.insert(library.version);
  facts.paths.insert(path);
}

std::vector<Snapshot> snapshots_of(const Report& report) {
  std::vector<Snapshot> snapshots;
  for (const Analysis& analysis : report.environments) snapshots.push_back(snapshot_of(analysis));
  return snapshots;
}

}  // namespace dllscope
