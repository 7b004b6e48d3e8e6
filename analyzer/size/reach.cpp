// Spreads from an import path along everything that could bring a file in later. A wrong "no reference" may cost a
// user a file that they need, so every doubt counts as first use.
#include "analyzer/size/reach.hpp"

#include <algorithm>
#include <deque>
#include <set>
#include <span>

#include <tbb/parallel_for.h>

#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/loader/builds.hpp"
#include "analyzer/size/references.hpp"

namespace dllscope::size {
namespace {

/// Python's own programs and extensions, which its compiled code may ask for at any time.
bool belongs_to_interpreter(const Inventory& inventory, FileId file) {
  const std::string_view path = inventory.files[file].path;
  const std::string folder = fold_case(parent_folder(path));
  if (inventory.application) {
    if (folder.empty() && ends_with_ignoring_case(path, ".exe")) return true;
    const bool is_own = ends_with_ignoring_case(path, ".pyd") || starts_with_ignoring_case(file_name(path), "python");
    if (is_own && equal_ignoring_case(folder, inventory.application->home)) return true;
  }
  if (inventory.kind != InputKind::prefix) return false;
  if (folder == "dlls") return true;
  return (folder.empty() || folder == "scripts") && starts_with_ignoring_case(file_name(path), "python");
}

/// What an application's unread code refers to is unknown, so all of it may be needed.
bool has_unread_code(const Inventory& inventory, const Survey& survey) {
  return inventory.application && (inventory.application->hides_code || !survey.diagnostics.empty() ||
                                   std::ranges::any_of(inventory.diagnostics, &Diagnostic::incomplete));
}

bool goes_by_dll_name(ReferenceKind kind) {
  return kind == ReferenceKind::import_table || kind == ReferenceKind::delay_import || kind == ReferenceKind::string;
}

ReferenceKind reference_kind(EdgeKind kind) {
  if (kind == EdgeKind::delay_import) return ReferenceKind::delay_import;
  return kind == EdgeKind::runtime_load ? ReferenceKind::runtime_load : ReferenceKind::import_table;
}

class Spread {
 public:
  Spread(const loader::Catalog& catalog, const Survey& survey, const References& references,
         std::span<const FileId> removed)
      : catalog_(&catalog),
        binaries_(&catalog.binaries()),
        survey_(&survey),
        inventory_(&catalog.inventory()),
        references_(&references),
        seen_(inventory_->files.size(), false) {
    map_.files.assign(inventory_->files.size(), Reach::not_binary);
    for (const Binary& binary : *binaries_) map_.files[binary.file] = Reach::no_reference;
    for (const FileId file : removed) seen_[file] = true;
  }

  ReachMap from(const Load& load) {
    start_at(load);
    spread();
    follow_gaps(load);
    spread();
    std::ranges::sort(map_.leads, {}, &Reference::to);
    return std::move(map_);
  }

 private:
  void spread() {
    // Computed imports are weak evidence, so they explain only what no name does.
    while (!pending_.empty() || !computing_.empty()) {
      if (pending_.empty()) {
        follow_all(references_->computed_by(computing_.front()));
        computing_.pop_front();
      } else {
        visit(pending_.front());
        pending_.pop_front();
      }
    }
  }

  void follow_gaps(const Load& load) {
    std::set<const std::vector<FileId>*> followed;
    for (const Gap& gap : load.gaps) {
      const FileId from = gap.where.file != no_file && seen_[gap.where.file] ? gap.where.file : no_file;
      for (const auto& files : gap.reach) {
        if (!followed.insert(files.get()).second) continue;
        for (const FileId file : *files) follow({from, from != no_file ? gap.where.line : 0, file, ReferenceKind::gap});
      }
    }
  }

  void start_at(const Load& load) {
    for (const Node& node : load.nodes) {
      if (node.file == no_file || node.certainty == Certainty::possible || seen_[node.file]) continue;
      seen_[node.file] = true;
      pending_.push_back(node.file);
      if (node.kind != NodeKind::image) continue;
      map_.files[node.file] = Reach::import_path;
      // Bytecode does not show for sure which copy of a DLL comes first.
      if (inventory_->kind != InputKind::application) mapped_names_.insert(folded_name(node.file));
    }
    for (const Node& node : load.nodes) follow({.to = node.file, .kind = ReferenceKind::possible});
    for (const Link& link : load.first_use) {
      const FileId from = link.importer != no_file && seen_[link.importer] ? link.importer : no_file;
      follow({.from = from, .to = link.resolution.file, .kind = reference_kind(link.kind)});
    }
    for (const Binary& binary : *binaries_) {
      if (belongs_to_interpreter(*inventory_, binary.file))
        follow({.to = binary.file, .kind = ReferenceKind::interpreter});
    }
    if (!has_unread_code(*inventory_, *survey_)) return;
    for (const Binary& binary : *binaries_) follow({.to = binary.file, .kind = ReferenceKind::possible});
  }

  void visit(FileId file) {
    for (const Reference& reference : references_->written_in(file)) {
      // A DLL that is mapped already serves every later request for its name.
      if (goes_by_dll_name(reference.kind) && mapped_names_.contains(folded_name(reference.to))) continue;
      follow(reference);
      follow_crowd(reference);
    }
    follow_all(references_->compiled_into(file));
    const std::vector<Place>& computed = survey_->computed_imports;
    const auto place = std::ranges::lower_bound(computed, file, {}, &Place::file);
    if (place == computed.end() || place->file != file) return;
    if (computing_folders_.insert(parent_folder(inventory_->files[file].path)).second) computing_.push_back(*place);
  }

  void follow_crowd(const Reference& reference) {
    const std::span<const FileId> crowd = references_->crowd_behind(reference);
    if (crowd.empty() || !followed_crowds_.insert(crowd.front()).second) return;
    for (const FileId file : crowd) follow({.from = reference.from, .to = file, .kind = reference.kind});
  }

  void follow_all(const std::vector<Reference>& references) {
    for (const Reference& reference : references) follow(reference);
  }

  void follow(const Reference& reference) {
    if (reference.to == no_file || seen_[reference.to]) return;
    seen_[reference.to] = true;
    const Binary* binary = binaries_->find(reference.to);
    if (binary != nullptr && loader::is_stray_build(*catalog_, *binary)) return;
    pending_.push_back(reference.to);
    map_.leads.push_back(reference);
    if (map_.files[reference.to] == Reach::no_reference) map_.files[reference.to] = Reach::first_use;
  }

  [[nodiscard]] std::string folded_name(FileId file) const {
    return fold_case(file_name(inventory_->files[file].path));
  }

  const loader::Catalog* catalog_;
  const Binaries* binaries_;
  const Survey* survey_;
  const Inventory* inventory_;
  const References* references_;
  ReachMap map_;
  std::vector<bool> seen_;
  std::deque<FileId> pending_;
  std::deque<Place> computing_;
  std::set<std::string_view> computing_folders_;
  std::set<FileId> followed_crowds_;
  StringSet mapped_names_;
};

}  // namespace

Ledger with_reach(Ledger ledger, std::span<const Load> loads, const loader::Catalog& catalog, const Survey& survey,
                  std::span<const FileId> removed) {
  const References references(catalog, survey);
  ledger.reach.resize(loads.size());
  tbb::parallel_for(std::size_t{0}, loads.size(), [&](std::size_t position) {
    ledger.reach[position] = Spread(catalog, survey, references, removed).from(loads[position]);
  });
  for (FileId file = 0; file < catalog.inventory().files.size(); ++file) {
    for (const Reference& reference : references.written_in(file)) {
      if (catalog.binaries().find(reference.to) != nullptr) ledger.references.push_back(reference);
    }
  }
  std::ranges::stable_sort(ledger.references, {}, &Reference::to);
  return ledger;
}

}  // namespace dllscope::size
