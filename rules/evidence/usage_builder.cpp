#include "rules/evidence/usage_builder.hpp"

#include <algorithm>
#include <utility>

#include "analyzer/base/paths.hpp"
#include "analyzer/loader/cpython.hpp"
#include "rules/evidence/roles.hpp"

namespace dllscope::rules {
namespace {

bool is_table_link(EdgeKind kind) { return kind == EdgeKind::import_table || kind == EdgeKind::forwarder; }

/// Of two statements that map a file, the nearer one makes the better explanation.
bool is_shorter(const LoadCause& one, const LoadCause& other) {
  if (one.load == nullptr || other.load == nullptr || one.load == other.load) return false;
  return one.load->chain_to(one.node).size() < other.load->chain_to(other.node).size();
}

}  // namespace

void UsageBuilder::add_use(FileId file, Need need, LoadCause origin) {
  const auto [found, is_new] = usage_.uses.try_emplace(file, Usage::Use{need, origin});
  Usage::Use& use = found->second;
  if (!is_new && (need < use.need || (need == use.need && is_shorter(origin, use.origin)))) use = {need, origin};
}

Need UsageBuilder::need_within(FileId file, Need need) const {
  const bool is_library = catalog_->binaries().find(file) != nullptr && !is_pyd(catalog_->path(file));
  return need == Need::optional && is_library ? Need::idle : need;
}

void UsageBuilder::add_load(const Load& load, Occasion occasion) {
  std::unordered_set<FileId> mapped;
  for (const Image& image : load.images) {
    if (image.certainty == Certainty::possible) continue;
    mapped.insert(image.file);
    add_use(image.file, need_within(image.file, occasion.need), {.load = occasion.load, .node = image.node});
  }
  // An import that lacks a DLL and is not said to fail has a gap which could supply it.
  const bool has_excuse = load.fatal_failure() == nullptr && std::ranges::any_of(load.gaps, &Gap::bears_on_verdict);
  const Occasion doubted{.need = std::max(occasion.need, Need::optional), .exact = false, .load = occasion.load};
  for (const Edge& edge : load.edges) {
    const FileId importer = load.nodes[edge.from].file;
    if (!is_table_link(edge.kind) || !mapped.contains(importer)) continue;
    const Node& target = load.nodes[edge.to];
    const std::string_view name = target.file == no_file ? target.name : file_name(catalog_->path(target.file));
    const bool is_in_doubt = has_excuse && edge.resolution.supplier == Supplier::missing;
    add_link({.importer = importer,
              .name = std::string(name),
              .kind = edge.kind,
              .resolution = edge.resolution,
              .missing_symbols = edge.missing_symbols},
             importer, is_in_doubt ? doubted : occasion);
  }
  bound_.merge(mapped);
}

void UsageBuilder::add_failure(const ImportFailure& failure, Occasion occasion) {
  const Load& load = *occasion.load;
  const Need need = occasion.need;
  const LoadCause call{.where = failure.where, .load = &load, .node = failure.from};
  for (const Link& link : failure.load->chain) {
    const FileId target = link.resolution.file;
    if (target == no_file) continue;
    add_use(target, need_within(target, need), link.importer == no_file ? call : LoadCause{.importer = link.importer});
  }
  const Link& broken = failure.load->chain.back();
  if (broken.importer != no_file) {
    add_link(broken, broken.importer, occasion);
  } else if (need == Need::required || occasion.blames_call) {
    // Trying names until one loads is common, so a call counts only if it ends the import.
    const FileId caller = failure.where.file != no_file ? failure.where.file : load.nodes[failure.from].file;
    const FileId file = caller != no_file ? caller : intended_provider(broken, no_file, false);
    if (file == no_file) return;
    add_use(file, need, call);
    add_link(broken, file, occasion);
  }
}

void UsageBuilder::add_attempt(const loader::Attempt& attempt, Occasion occasion) {
  for (const Link& link : attempt.links) {
    if (link.importer == no_file || (is_bound(link.importer) && link.kind == EdgeKind::import_table)) continue;
    add_link(link, link.importer, occasion);
    const FileId target = link.resolution.file;
    if (target != no_file) add_use(target, need_within(target, occasion.need), {.importer = link.importer});
  }
  bound_.insert(attempt.mapped.begin(), attempt.mapped.end());
}

void UsageBuilder::add_link(const Link& link, FileId file, Occasion occasion) {
  if (link.resolution.supplier == Supplier::windows) return;
  if (!seen_.emplace(file, fold_case(link.name), link.resolution.file, link.missing_symbols.empty()).second) return;
  Binding binding{.link = link,
                  .file = file,
                  .need = need_within(file, occasion.need),
                  .provider = link.resolution.file,
                  .load = occasion.load};
  classify(binding, occasion.exact);
  if (binding.fault == Fault::other_machine) add_use(binding.provider, binding.need, {.importer = file});
  usage_.bindings.push_back(std::move(binding));
}

FileId UsageBuilder::intended_provider(const Link& link, FileId importer, bool fitting) const {
  const Inventory& inventory = catalog_->inventory();
  FileId provider = no_file;
  for (const FileId file : catalog_->named(file_name(link.name))) {
    const Binary& binary = *catalog_->binaries().find(file);
    if ((!binary.damage.empty() || fits_machine(binary, inventory.target.machine)) != fitting) continue;
    if (importer != no_file && inventory.files[file].distribution == inventory.files[importer].distribution)
      return file;
    if (provider == no_file) provider = file;
  }
  return provider;
}

bool UsageBuilder::overlooks_provider(const Link& link) const {
  const Supplier supplier = link.resolution.supplier;
  if (supplier != Supplier::missing && supplier != Supplier::unscanned) return false;
  return intended_provider(link, link.importer, true) != no_file;
}

void UsageBuilder::classify(Binding& binding, bool exact) const {
  const Link& link = binding.link;
  const Supplier supplier = link.resolution.supplier;
  if (supplier == Supplier::environment) {
    if (!link.missing_symbols.empty()) binding.fault = Fault::symbols;
    return;
  }
  if (supplier != Supplier::missing && supplier != Supplier::unscanned && supplier != Supplier::redistributable) return;

  binding.provider = intended_provider(link, binding.file, true);
  if (supplier == Supplier::redistributable) {
    const std::vector<File>& files = catalog_->inventory().files;
    if (binding.provider != no_file && files[binding.provider].distribution != files[binding.file].distribution) {
      binding.provider = no_file;
    }
    const bool probably_found = binding.provider != no_file && !(exact && binding.need == Need::required);
    if (!probably_found) binding.fault = Fault::redistributable;
  } else if (loader::is_versioned_python_dll(link.name) && link.importer != no_file) {
    binding.fault = Fault::other_python;
  } else if (binding.provider != no_file) {
    if (exact && supplier == Supplier::missing) binding.fault = Fault::unsearched;
  } else if (has_role(link.name, Role::debug_runtime)) {
    binding.fault = Fault::debug_runtime;
  } else if (supplier == Supplier::unscanned) {
    binding.fault = Fault::unscanned;
  } else {
    if (binding.need == Need::required || link.importer == no_file) {
      binding.provider = intended_provider(link, binding.file, false);
    }
    binding.fault = binding.provider == no_file ? Fault::absent : Fault::other_machine;
  }
}

Usage UsageBuilder::finish() {
  std::ranges::stable_sort(usage_.bindings, {}, &Binding::need);
  return std::move(usage_);
}

}  // namespace dllscope::rules
