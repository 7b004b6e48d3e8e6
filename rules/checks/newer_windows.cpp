#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

#include "analyzer/base/table.hpp"
#include "embedded/windows_functions.hpp"
#include "rules/evidence/evidence.hpp"
#include "rules/rule.hpp"

namespace dllscope::rules {
namespace {

WindowsVersion version_named(std::string_view name) {
  for (const WindowsVersion version :
       {WindowsVersion::win8, WindowsVersion::win8_1, WindowsVersion::win10, WindowsVersion::win11}) {
    if (name_of(version) == name) return version;
  }
  throw std::logic_error(fmt::format("no such version of Windows: {}", name));
}

StringMap<WindowsVersion> functions_newer_than(WindowsVersion oldest) {
  StringMap<WindowsVersion> functions;
  for (const TableRow& row : read_table(embedded::windows_functions(), 3)) {
    const WindowsVersion since = version_named(row[0]);
    if (since <= oldest) continue;
    for (const std::string_view function : words(row[1])) functions.emplace(function, since);
  }
  return functions;
}

Findings check_newer_windows(const Evidence& evidence) {
  const WindowsVersion oldest = evidence.inventory.target.oldest_windows;
  const StringMap<WindowsVersion> too_new = functions_newer_than(oldest);
  Findings findings;
  for (const Binary& binary : evidence.binaries) {
    std::vector<std::string> functions;
    WindowsVersion needed = oldest;
    for (const Import& import : binary.imports) {
      if (import.delay || !evidence.catalog.named(import.name).empty()) continue;
      for (const ImportedSymbol& symbol : import.symbols) {
        const auto found = too_new.find(symbol.name);
        if (found == too_new.end()) continue;
        functions.push_back(symbol.name);
        needed = std::max(needed, found->second);
      }
    }
    if (functions.empty()) continue;
    findings.push_back(
        evidence.about(binary.file, limited_by(evidence.usage.need_of(binary.file), Severity::warning),
                       fmt::format("{} needs Windows {} for {}, but can be installed on Windows {}",
                                   evidence.label(binary.file), name_of(needed), list_of(functions), name_of(oldest))));
  }
  return findings;
}

}  // namespace

extern const Rule newer_windows{
    .info = {.id = "newer-windows",
             .severity = Severity::warning,
             .summary = "A binary imports a function that the oldest supported Windows lacks.",
             .details = "The oldest Windows is the one that the oldest admitted Python runs on, unless you name "
                        "another. A new compiler can raise the need unnoticed, as Rust 1.78 did. Delay imports do not "
                        "count, and a DLL that nothing is known to load gets a note.",
             .symptom = "On the older Windows, the load fails with WinError 126 or 127.",
             .fix = "Build with a toolchain that supports that Windows, or set oldest-windows to the one that you do "
                    "support."},
    .check = check_newer_windows};

}  // namespace dllscope::rules
