#include "rules/evidence/evidence.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "analyzer/base/paths.hpp"
#include "rules/evidence/runtimes.hpp"

namespace dllscope::rules {
namespace {

StringSet dlls_named_by(const Binary& binary) {
  StringSet names;
  for (const Import& import : binary.imports) names.insert(fold_case(import.name));
  for (const auto& [ordinal, target] : binary.exports.forwarders()) {
    const std::string module = fold_case(target.substr(0, target.rfind('.')));
    names.insert(file_suffix(module).empty() ? module + ".dll" : module);
  }
  return names;
}

}  // namespace

Evidence::Evidence(const Examination& analysed, const loader::Catalog& indexed, const ImportModule& import_module)
    : analysis(analysed),
      inventory(*analysed.inventory),
      binaries(*analysed.binaries),
      catalog(indexed),
      usage(find_usage(analysed, indexed, import_module)),
      runtimes(find_runtimes(inventory, binaries)) {
  for (const Binary& binary : binaries) {
    for (const std::string& dll : dlls_named_by(binary)) importers_[dll].push_back(binary.file);
  }
}

std::string_view Evidence::name(FileId file) const { return file_name(path(file)); }

bool Evidence::is_outside_site_packages(FileId file) const {
  return inventory.short_path(file).size() == path(file).size() &&
         std::ranges::find(inventory.site_folders, "") == inventory.site_folders.end();
}

std::span<const FileId> Evidence::importers_of(std::string_view dll) const {
  const auto found = importers_.find(fold_case(dll));
  return found == importers_.end() ? std::span<const FileId>{} : found->second;
}

std::vector<const Binding*> Evidence::bindings_with(Fault fault) const {
  std::vector<const Binding*> found;
  for (const Binding& binding : usage.bindings) {
    if (binding.fault == fault) found.push_back(&binding);
  }
  return found;
}

bool Evidence::is_linked(FileId library) const {
  const auto is_related = [&](FileId importer) {
    if (owner(importer) == owner(library) || is_outside_site_packages(library)) return true;
    if (owner(importer) == no_distribution || owner(library) == no_distribution) return true;
    const std::vector<Requirement>& requirements = inventory.distributions[owner(library)].requirements;
    const std::string required = normalize_distribution_name(inventory.owner_name(importer));
    return std::ranges::find(requirements, required, &Requirement::name) != requirements.end();
  };
  return std::ranges::any_of(importers_of(name(library)), is_related) ||
         std::ranges::any_of(usage.bindings,
                             [&](const Binding& binding) { return binding.link.resolution.file == library; });
}

bool Evidence::links_unscanned(FileId file) const {
  return std::ranges::any_of(usage.bindings, [&](const Binding& binding) {
    return binding.fault == Fault::unscanned && owner(binding.file) == owner(file);
  });
}

Finding Evidence::about(FileId file, Severity severity, std::string message, std::string_view subject) const {
  return {.severity = severity,
          .path = path(file),
          .message = std::move(message),
          .subject = std::string(subject),
          .chain = usage.chain_to(file, inventory),
          .distribution = std::string(inventory.owner_name(file))};
}

Finding Evidence::about(const Binding& binding, Severity severity, std::string message) const {
  const std::string_view dll = file_name(binding.link.name);
  Finding finding = about(binding.file, limited_by(binding.need, severity), std::move(message), fold_case(dll));
  if (!finding.chain.empty()) finding.chain.emplace_back(dll);
  return finding;
}

Severity limited_by(Need need, Severity severity) {
  if (need == Need::required) return severity;
  return std::max(severity, need == Need::optional ? Severity::warning : Severity::note);
}

std::string_view verb_of(const Link& link) {
  if (link.importer == no_file) return "loads";
  if (link.kind == EdgeKind::delay_import) return "delay-imports";
  return link.kind == EdgeKind::forwarder ? "forwards to" : "imports";
}

std::string list_of(std::span<const std::string> names, std::size_t most) {
  if (names.size() < 2) return join(names, "");
  if (names.size() > most + 1) return fmt::format("{} and {} more", join(names.first(most), ", "), names.size() - most);
  return fmt::format("{} and {}", join(names.first(names.size() - 1), ", "), names.back());
}

}  // namespace dllscope::rules
