#include "reports/wording/findings.hpp"

#include <algorithm>
#include <cstdlib>
#include <tuple>

#include <fmt/format.h>

#include "analyzer/base/text.hpp"
#include "analyzer/base/units.hpp"

namespace dllscope::reports {

std::vector<std::span<const Finding>> group_findings(std::span<const Finding> findings) {
  const auto key = [](const Finding& finding) {
    return std::tie(finding.standing, finding.severity, finding.rule, finding.symptom, finding.fix);
  };
  std::vector<std::span<const Finding>> groups;
  while (!findings.empty()) {
    const auto end =
        std::ranges::find_if(findings, [&](const Finding& other) { return key(other) != key(findings.front()); });
    groups.push_back(findings.first(end - findings.begin()));
    findings = findings.subspan(groups.back().size());
  }
  return groups;
}

std::string sentence_of(const Finding& finding) {
  if (finding.other_paths.empty()) return finding.message + '.';
  return fmt::format("{}. The same goes for {}.", finding.message,
                     format_count(finding.other_paths.size(), "more file"));
}

std::string chain_of(const Finding& finding) { return join(finding.chain, " > "); }

std::vector<std::string> lines_of(const Finding& finding) {
  std::vector<std::string> lines{sentence_of(finding)};
  if (!finding.chain.empty()) lines.push_back("Chain: " + chain_of(finding));
  lines.push_back("Users see: " + finding.symptom);
  lines.push_back("Fix: " + finding.fix);
  return lines;
}

std::string_view without_site(std::string_view path) {
  constexpr std::string_view site = "Lib/site-packages/";
  return starts_with_ignoring_case(path, site) ? path.substr(site.size()) : path;
}

std::string signed_size(const SizeChange& change) {
  const std::int64_t growth = change.growth();
  return fmt::format("{}{}", growth > 0 ? "+" : growth < 0 ? "-" : "", format_size(std::abs(growth)));
}

std::string transition_of(const SizeChange& change) {
  if (!change.before || !change.after) return change.before ? "removed" : "added";
  if (format_size(*change.before) == format_size(*change.after)) return format_size(*change.after);
  return fmt::format("{} -> {}", format_size(*change.before), format_size(*change.after));
}

std::string transition_of(const LoadChange& change) {
  std::string text = transition_of(change.size);
  if (change.fails_after) return text + (change.failed_before ? "; still fails" : "; fails now");
  return change.failed_before ? text + "; failed before" : text;
}

std::string transition_of(const RuntimeChange& change) {
  const auto side = [](const std::vector<std::string>& names) { return names.empty() ? "none" : join(names, " + "); };
  return fmt::format("{} -> {}", side(change.before), side(change.after));
}

std::string_view origin_of(const OutsideChange& change) {
  if (change.supplier == Supplier::windows) return "part of Windows";
  if (change.supplier == Supplier::driver) return "comes with a driver";
  return change.supplier == Supplier::redistributable ? "Visual C++ runtime" : "no part of Windows";
}

}  // namespace dllscope::reports
