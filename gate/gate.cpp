#include "gate/gate.hpp"

#include <vector>

#include <fmt/format.h>

#include "analyzer/base/text.hpp"
#include "analyzer/base/units.hpp"

namespace dllscope {

void Tally::add(std::span<const Finding> findings) {
  for (const Finding& finding : findings) {
    if (finding.standing != Standing::open) {
      ++(finding.standing == Standing::waived ? waived : in_baseline);
    } else if (finding.severity == Severity::error) {
      ++errors;
    } else {
      ++(finding.severity == Severity::warning ? warnings : notes);
    }
  }
}

std::string Tally::describe_open() const {
  std::vector<std::string> counts;
  if (errors > 0) counts.push_back(format_count(errors, "error"));
  if (warnings > 0) counts.push_back(format_count(warnings, "warning"));
  if (notes > 0) counts.push_back(format_count(notes, "note"));
  return join(counts, ", ");
}

bool Gate::failed() const {
  if (!fail_on) return false;
  return tally.errors > 0 || (*fail_on >= Severity::warning && tally.warnings > 0) ||
         (*fail_on == Severity::note && tally.notes > 0);
}

std::string Gate::headline() const {
  std::string counts = tally.describe_open();
  if (counts.empty()) counts = baseline.empty() ? "no findings" : "no new findings";
  std::vector<std::string> aside;
  if (tally.waived > 0) aside.push_back(fmt::format("{} waived", tally.waived));
  if (tally.in_baseline > 0) aside.push_back(fmt::format("{} known before", tally.in_baseline));
  if (!aside.empty()) counts += fmt::format(" ({})", join(aside, ", "));
  if (!complete) return fmt::format("Incomplete: not everything could be read. In the rest, {}.", counts);
  return fmt::format("{}: {}.", failed() ? "Failed" : "Passed", counts);
}

}  // namespace dllscope
