#include "analyzer/pe/table_budget.hpp"

#include <fmt/format.h>

#include "analyzer/pe/limits.hpp"

namespace dllscope::pe {
namespace {

/// About what one takes in memory besides its names. Not `sizeof`, so that every build refuses the same input.
constexpr std::uint64_t entry_bytes = 40;

}  // namespace

void TableBudget::charge(const Binary& binary) {
  std::uint64_t bytes = 0;
  for (const Section& section : binary.sections) bytes += entry_bytes + section.name.size();
  bytes += entry_bytes * binary.exports.size();
  for (const auto& forwarder : binary.exports.forwarders()) bytes += entry_bytes + forwarder.target.size();
  for (const auto& entry : binary.exports.module_entries()) bytes += entry_bytes + entry.name.size();
  for (const Import& import : binary.imports) {
    bytes += entry_bytes + import.name.size();
    for (const ImportedSymbol& symbol : import.symbols) bytes += entry_bytes + symbol.name.size();
  }
  if (binary.markers) {
    for (const std::string& name : binary.markers->dll_names) bytes += entry_bytes + name.size();
  }
  // Its name and version stand in its package URL and its evidence too.
  for (const Library& library : binary.libraries) bytes += 8 * entry_bytes + 3 * library.purl.size();
  bytes_ += bytes;
  imported_dlls_ += binary.imports.size();
}

bool TableBudget::is_spent() const { return bytes_ > most_table_bytes || imported_dlls_ > most_imported_dlls_in_all; }

std::string TableBudget::refusal() {
  return fmt::format("the tables of all binaries together pass the limit of {} or {}", format_size(most_table_bytes),
                     format_count(most_imported_dlls_in_all, "imported DLL"));
}

}  // namespace dllscope::pe
