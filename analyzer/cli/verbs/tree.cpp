#include "analyzer/graph/tree.hpp"

#include "analyzer/cli/output.hpp"
#include "analyzer/cli/verbs.hpp"
#include "reports/dot/graph.hpp"
#include "reports/json/answers.hpp"
#include "reports/text/render.hpp"

namespace dllscope::cli {

std::vector<std::vector<Tree>> make_trees(const Report& report, const Options& options) {
  const graph::TreeRequest request{.depth = options.tree.depth,
                                   .reverse = options.tree.reverse,
                                   .links_only = options.tree.links_only,
                                   .system_dlls = options.verbose};
  std::vector<std::vector<Tree>> trees;
  for (const Analysis& analysis : report.environments) {
    trees.emplace_back();
    for (const Load& load : analysis.loads)
      trees.back().push_back(graph::make_tree(load, *analysis.inventory, request));
  }
  return trees;
}

ExitStatus run_tree(const Options& options) {
  const Report report = analyze(options, {});
  const std::vector<std::vector<Tree>> trees = make_trees(report, options);
  write_outputs(options, [&](Format format, const reports::TextStyle& style) {
    if (format == Format::json) return reports::render_tree_json(report, trees);
    if (format == Format::dot) return reports::render_dot(report, trees);
    return reports::render_trees(report, trees, style);
  });
  return exit_status(report);
}

}  // namespace dllscope::cli
