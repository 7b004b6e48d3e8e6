#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

#include "analyzer/base/table.hpp"
#include "analyzer/loader/suppliers.hpp"
#include "embedded/windows_builds.hpp"
#include "rules/evidence/evidence.hpp"
#include "rules/rule.hpp"

namespace dllscope::rules {
namespace {

/// What the oldest supported Windows lacks, with the first build that has each.
class NewerParts {
 public:
  explicit NewerParts(WindowsVersion oldest) {
    for (const TableRow& row : read_table(embedded::windows_builds(), 2)) {
      const WindowsVersion since = parse_windows_version(row[0]);
      if (since <= oldest) continue;
      for (const std::string_view name : words(row[1])) {
        if (name.find('*') != std::string_view::npos) {
          patterns_.emplace_back(name, since);
        } else {
          names_.emplace(name, since);
        }
      }
    }
  }

  [[nodiscard]] std::optional<WindowsVersion> of_name(std::string_view name) const {
    const auto found = names_.find(name);
    return found == names_.end() ? std::nullopt : std::optional(found->second);
  }

  [[nodiscard]] std::optional<WindowsVersion> of_dll(std::string_view name) const {
    std::optional<WindowsVersion> since = of_name(name);
    for (const auto& [pattern, build] : patterns_) {
      if (matches_wildcard(pattern, name)) since = std::max(since.value_or(build), build);
    }
    return since;
  }

 private:
  StringMap<WindowsVersion> names_;
  std::vector<std::pair<std::string_view, WindowsVersion>> patterns_;
};

/// The DLLs and functions that the binary takes from Windows and that are too new, newest first.
std::vector<std::pair<WindowsVersion, std::string>> newer_parts_of(const Evidence& evidence, const Binary& binary,
                                                                   const NewerParts& newer) {
  std::vector<std::pair<WindowsVersion, std::string>> parts;
  for (const Import& import : binary.imports) {
    const std::string dll = fold_case(import.name);
    if (import.delay || loader::system_supplier(dll) != Supplier::windows) continue;
    if (!evidence.catalog.named(dll).empty() || loader::is_assumed(dll, evidence.inventory.target)) continue;
    if (const auto since = newer.of_dll(dll)) parts.emplace_back(*since, dll);
    for (const ImportedSymbol& symbol : import.symbols) {
      if (const auto since = newer.of_name(symbol.name)) parts.emplace_back(*since, symbol.name);
    }
  }
  std::ranges::stable_sort(parts, std::greater{}, [](const auto& part) { return part.first; });
  return parts;
}

Findings check_newer_windows(const Evidence& evidence) {
  const WindowsVersion oldest = evidence.inventory.target.oldest_windows;
  const NewerParts newer(oldest);
  Findings findings;
  for (const Binary& binary : evidence.binaries) {
    const auto parts = newer_parts_of(evidence, binary, newer);
    if (parts.empty()) continue;
    std::vector<std::string> names;
    for (const auto& [since, name] : parts) names.push_back(name);
    findings.push_back(
        evidence.about(binary.file, limited_by(evidence.usage.need_of(binary.file), Severity::warning),
                       fmt::format("{} needs {} for {}, but can be installed on {}", evidence.label(binary.file),
                                   title_of(parts.front().first), list_of(names), title_of(oldest))));
  }
  return findings;
}

}  // namespace

extern const Rule newer_windows{
    .info = {.id = "newer-windows",
             .severity = Severity::warning,
             .summary = "A binary imports a DLL, an API set or a function that the oldest supported Windows lacks.",
             .details = "The oldest Windows is the one that the oldest admitted Python runs on, unless you name "
                        "another. Windows 10 without a build means 17763, which is also Server 2019. A new compiler "
                        "can raise the need unnoticed, as Rust 1.78 did. Delay imports do not "
                        "count, and a DLL that nothing is known to load gets a note.",
             .symptom = "On the older Windows, the load fails with WinError 126 or 127.",
             .fix = "Build with a toolchain that supports that Windows, or set oldest-windows to the one that you do "
                    "support.",
             .bad = "link /DLL gpu.obj dxcore.lib",
             .good = "link /DLL gpu.obj dxcore.lib delayimp.lib /DELAYLOAD:dxcore.dll"},
    .check = check_newer_windows};

}  // namespace dllscope::rules
