#include "gate/waivers.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "analyzer/base/path_pattern.hpp"
#include "analyzer/base/text.hpp"
#include "gate/gate_rules.hpp"

namespace dllscope::gate {
namespace {

/// Whoever selects `import-fails` wants to hear of a failing import, whichever rule tells why.
bool is_wanted(const Finding& finding, const Policy& policy) {
  const bool stands_in = finding.explains_failure && std::ranges::count(policy.select, import_fails_id) > 0 &&
                         std::ranges::count(policy.ignore, finding.rule) == 0;
  return stands_in || is_enabled(finding.rule, policy);
}

/// A finding is about each DLL that its subject names, or else about the one at its path.
bool is_about_dll(const Finding& finding, std::string_view path, const std::string& pattern) {
  std::vector<std::string_view> dlls = split(finding.subject, ' ');
  std::erase_if(dlls, [](std::string_view word) { return !ends_with_ignoring_case(word, ".dll"); });
  if (dlls.empty()) dlls.push_back(path);
  return pattern.empty() || std::ranges::all_of(dlls, [&](std::string_view dll) { return names_dll(pattern, dll); });
}

}  // namespace

bool is_budget(std::string_view rule) {
  return rule == over_budget.info.id || rule == forbidden_load.info.id || rule == forbidden_library.info.id;
}

bool is_enabled(std::string_view rule, const Policy& policy) {
  const bool is_selected = policy.select.empty() || is_budget(rule) || std::ranges::count(policy.select, rule) > 0;
  return is_selected && std::ranges::count(policy.ignore, rule) == 0;
}

Findings Sieve::apply(Findings findings, std::span<const std::string> tags) {
  std::erase_if(findings, [this](const Finding& finding) { return !is_wanted(finding, *policy_); });
  for (Finding& finding : findings) {
    const auto chosen = policy_->severities.find(finding.rule);
    if (chosen != policy_->severities.end()) finding.severity = chosen->second;
    waive(finding, tags);
  }
  return findings;
}

Findings Sieve::unused_waivers() const {
  Findings findings;
  for (const Waiver& waiver : policy_->waivers) {
    if (used_.contains(&waiver) || !is_enabled(waiver.rule, *policy_)) continue;
    const std::string what =
        fmt::format("waiver of {} for {}{}", waiver.rule, waiver.dll.empty() ? waiver.path : waiver.dll,
                    waiver.tag.empty() ? "" : " in " + waiver.tag);
    findings.push_back(unused(waiver.source, what, "there is no such finding"));
  }
  return findings;
}

const Waiver* Sieve::waiver_for(const Finding& finding, std::string_view path, std::span<const std::string> tags) {
  const Waiver* first = nullptr;
  for (const Waiver& waiver : policy_->waivers) {
    if (waiver.rule != finding.rule || !PathPattern(waiver.path).covers(path)) continue;
    if (!names_tag(waiver.tag, tags) || !is_about_dll(finding, path, waiver.dll)) continue;
    used_.insert(&waiver);
    if (first == nullptr) first = &waiver;
  }
  return first;
}

/// A finding on several files stays open as long as one of them has no waiver.
void Sieve::waive(Finding& finding, std::span<const std::string> tags) {
  const Waiver* waiver = waiver_for(finding, finding.path, tags);
  std::vector<std::string> open = finding.other_paths;
  std::erase_if(open, [&](const std::string& path) { return waiver_for(finding, path, tags) != nullptr; });
  const bool is_waived = waiver != nullptr && open.empty();
  finding.standing = is_waived ? Standing::waived : Standing::open;
  finding.waiver_reason = is_waived ? waiver->reason : "";
  if (!is_waived) finding.other_paths = std::move(open);
}

}  // namespace dllscope::gate
