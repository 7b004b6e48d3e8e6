#include "analyzer/model/finding.hpp"

#include <fmt/format.h>

#include "analyzer/base/text.hpp"
#include "analyzer/model/enum_names.hpp"
#include "analyzer/model/stable_name.hpp"

namespace dllscope {

std::vector<std::string> identities(const Finding& finding) {
  std::vector<std::string> subjects;
  for (const std::string_view word : split(finding.subject, ' ')) subjects.push_back(stable_name(word));
  const std::string subject = join(subjects, " ");
  const auto identity = [&](std::string_view path) {
    return fmt::format("{}:{}:{}", finding.rule, stable_name(path), subject);
  };
  std::vector<std::string> all{identity(finding.path)};
  for (const std::string& path : finding.other_paths) all.push_back(identity(path));
  return all;
}

std::string_view name_of(Severity severity) {
  return pick_name(severity, {{Severity::error, "error"}, {Severity::warning, "warning"}, {Severity::note, "note"}});
}

std::string_view name_of(Standing standing) {
  return pick_name(standing,
                   {{Standing::open, "open"}, {Standing::waived, "waived"}, {Standing::in_baseline, "baseline"}});
}

std::optional<Severity> severity_named(std::string_view name) {
  for (const Severity severity : {Severity::error, Severity::warning, Severity::note}) {
    if (name == name_of(severity)) return severity;
  }
  return std::nullopt;
}

}  // namespace dllscope
