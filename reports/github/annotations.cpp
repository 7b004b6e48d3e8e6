#include "reports/github/annotations.hpp"

#include <fmt/format.h>

#include "analyzer/base/text.hpp"
#include "analyzer/base/utf8.hpp"
#include "reports/wording/findings.hpp"

namespace dllscope::reports {
namespace {

std::string escaped(std::string_view text, std::string_view special) {
  std::string safe;
  for (const char letter : printable(text)) {
    safe += special.find(letter) == std::string_view::npos ? std::string(1, letter) : fmt::format("%{:02X}", letter);
  }
  return safe;
}

std::string annotation(Severity severity, std::string_view path, std::string_view title,
                       std::vector<std::string> lines) {
  for (std::string& line : lines) line = escaped(line, "%");
  return fmt::format("::{} file={},title={}::{}\n", severity == Severity::note ? "notice" : name_of(severity),
                     escaped(path, "%:,"), escaped(title, "%:,"), join(lines, "%0A"));
}

}  // namespace

std::string render_annotations(const Report& report, const Gate& gate) {
  std::string text;
  for (const Analysis& analysis : report.environments) {
    const std::string& name = analysis.inventory->name;
    for (const Finding& finding : analysis.findings) {
      if (finding.standing != Standing::open) continue;
      text +=
          annotation(finding.severity, finding.path, fmt::format("{} in {}", finding.rule, name), lines_of(finding));
    }
    for (const Diagnostic& diagnostic : analysis.diagnostics) {
      if (!diagnostic.incomplete) continue;
      text += annotation(Severity::error, diagnostic.path, "unreadable file in " + name,
                         {fmt::format("{}: {}", diagnostic.path, diagnostic.message)});
    }
  }
  return text + gate.headline() + '\n';
}

}  // namespace dllscope::reports
