#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analyzer/base/text.hpp"
#include "analyzer/model/runtime.hpp"
#include "rules/evidence/roles.hpp"
#include "rules/evidence/usage.hpp"

namespace dllscope::rules {

/// All that a rule may look at.
class Evidence {
 public:
  /// The arguments must outlive it.
  Evidence(const Examination& analysed, const loader::Catalog& indexed, const ImportModule& import_module);

  const Examination& analysis;
  const Inventory& inventory;
  const Binaries& binaries;
  const loader::Catalog& catalog;
  const Usage usage;
  const std::vector<Runtime> runtimes;

  [[nodiscard]] const std::string& path(FileId file) const { return inventory.files[file].path; }
  /// The short path, as messages show it.
  [[nodiscard]] std::string_view label(FileId file) const { return inventory.short_path(file); }
  [[nodiscard]] std::string_view name(FileId file) const;
  [[nodiscard]] DistributionId owner(FileId file) const { return inventory.files[file].distribution; }
  [[nodiscard]] bool is_judged(FileId file) const { return inventory.is_judged(file); }
  /// Such a file is there for other packages, as all of Library/bin is.
  [[nodiscard]] bool is_outside_site_packages(FileId file) const;
  /// The binaries whose imports, delay imports or forwarders name this file name.
  [[nodiscard]] std::span<const FileId> importers_of(std::string_view dll) const;
  [[nodiscard]] std::vector<const Binding*> bindings_with(Fault fault) const;
  /// Whether an import of this shipped file could come from its distribution, or does come from another.
  [[nodiscard]] bool is_linked(FileId library) const;
  /// Some import of the file's distribution leads into a requirement that was not scanned.
  [[nodiscard]] bool links_unscanned(FileId file) const;

  /// A finding on the file, with its chain. The rule's ID, symptom and fix are filled in later.
  [[nodiscard]] Finding about(FileId file, Severity severity, std::string message, std::string_view subject = {}) const;
  /// The same for a binding: the DLL is the subject and ends the chain, and the need limits the severity.
  [[nodiscard]] Finding about(const Binding& binding, Severity severity, std::string message) const;

 private:
  StringMap<std::vector<FileId>> importers_;
};

/// An error stays one only for a required file. An optional one gets a warning at most, and an idle one a note.
Severity limited_by(Need need, Severity severity);

/// "imports", "delay-imports", "forwards to" or "loads".
std::string_view verb_of(const Link& link);

/// "a", "a and b", "a, b and c", "a, b, c and 2 more".
std::string list_of(std::span<const std::string> names, std::size_t most = 3);

}  // namespace dllscope::rules
