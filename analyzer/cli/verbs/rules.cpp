#include "analyzer/cli/output.hpp"
#include "analyzer/cli/verbs.hpp"
#include "gate/rule_table.hpp"
#include "reports/json/findings.hpp"
#include "reports/markdown/render.hpp"
#include "reports/text/check.hpp"

namespace dllscope::cli {

ExitStatus run_rules(const Options& options) {
  std::vector<RuleInfo> chosen = gate::rule_descriptions();
  if (!options.name.empty()) chosen = {gate::rule_named(options.name)};
  write_outputs(options, [&](Format format, const reports::TextStyle& style) {
    if (format == Format::json) return reports::render_rules_json(chosen);
    if (format == Format::markdown) return reports::render_rules_markdown(chosen);
    return options.name.empty() ? reports::render_rule_list(chosen, style)
                                : reports::render_rule(chosen.front(), style);
  });
  return ExitStatus::done;
}

}  // namespace dllscope::cli
