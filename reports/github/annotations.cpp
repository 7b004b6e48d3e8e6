#include "reports/github/annotations.hpp"

#include <fmt/format.h>

#include "analyzer/base/text.hpp"
#include "analyzer/base/utf8.hpp"
#include "reports/wording/coverage.hpp"
#include "reports/wording/findings.hpp"
#include "reports/wording/release.hpp"

namespace dllscope::reports {
namespace {

std::string escaped(std::string_view text, std::string_view special) {
  std::string safe;
  for (const char letter : printable(text)) {
    safe += special.find(letter) == std::string_view::npos ? std::string(1, letter) : fmt::format("%{:02X}", letter);
  }
  return safe;
}

std::string annotation(Severity severity, const SourcePlace& place, std::string_view title,
                       std::vector<std::string> lines) {
  for (std::string& line : lines) line = escaped(line, "%");
  return fmt::format("::{} file={}{},title={}::{}\n", severity == Severity::note ? "notice" : name_of(severity),
                     escaped(place.path, "%:,"), place.line == 0 ? "" : fmt::format(",line={}", place.line),
                     escaped(title, "%:,"), join(lines, "%0A"));
}

std::string annotate_findings(std::span<const Finding> findings, const Inventory& inventory, std::string_view where,
                              const FindSource& find_source) {
  std::string text;
  for (const Finding& finding : findings) {
    if (finding.standing != Standing::open) continue;
    text += annotation(finding.severity, source_place_of(finding, inventory, find_source),
                       fmt::format("{} in {}", finding.rule, where), lines_of(finding));
  }
  return text;
}

}  // namespace

std::string render_annotations(const Report& report, const Gate& gate, const FindSource& find_source) {
  constexpr std::size_t most_names = 5;
  std::string text;
  if (is_release(report)) {
    text =
        annotate_findings(release_findings(report), *report.environments.front().inventory, "the wheels", find_source);
  }
  for (const Analysis& analysis : report.environments) {
    const std::string& name = analysis.inventory->name;
    if (!is_release(report)) text += annotate_findings(analysis.findings, *analysis.inventory, name, find_source);
    for (const Diagnostic& diagnostic : analysis.diagnostics) {
      if (!diagnostic.incomplete) continue;
      text += annotation(Severity::error, {diagnostic.path}, "unreadable file in " + name,
                         {fmt::format("{}: {}", diagnostic.path, diagnostic.message)});
    }
  }
  for (const std::string& note : report.notes) text += printable(note) + '\n';
  for (const std::string& line : sentences_of(coverage_of(report, gate), most_names)) text += printable(line) + '\n';
  return text + gate.headline() + '\n';
}

}  // namespace dllscope::reports
