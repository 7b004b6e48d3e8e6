#include "analyzer/model/answers.hpp"

#include <string>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "reports/csv/sizes.hpp"
#include "reports/dot/graph.hpp"
#include "reports/text/render.hpp"

namespace dllscope::reports {
namespace {

using Catch::Matchers::ContainsSubstring;

Report report_of(std::size_t environments) {
  const Analysis analysis{Examination{.inventory = std::make_shared<const Inventory>(Inventory{.name = "env"}),
                                      .binaries = std::make_shared<const Binaries>()}};
  return {.environments = std::vector<Analysis>(environments, analysis)};
}

struct TreeScene {
  /// Each name at its depth, all joined by one link.
  explicit TreeScene(const std::vector<std::pair<std::uint32_t, std::string>>& lines) {
    for (const auto& [depth, name] : lines)
      trees[0][0].lines.push_back({.depth = depth, .name = name, .edge = &link, .size = 1});
  }

  Load load{.statement = "import a", .nodes = {{.kind = NodeKind::statement}}};
  Edge link{.kind = EdgeKind::import_table,
            .resolution = {.supplier = Supplier::environment, .route = Route::added_folder}};
  std::vector<std::vector<Tree>> trees{{Tree{.load = &load}}};
};

TEST_CASE("a tree's rails join siblings") {
  const TreeScene scene({{1, "a"}, {2, "b"}, {3, "c"}, {2, "d"}, {3, "e"}, {1, "f"}, {2, "g"}});
  const std::string text = render_trees(report_of(1), scene.trees, {});
  for (const char* line : {"B  |- b ", "B  |  `- c ", "B  `- d ", "B     `- e ", "B  f ", "B  `- g "}) {
    CHECK_THAT(text, ContainsSubstring(line));
  }
}

TEST_CASE("repeated branches of one parent share a line") {
  TreeScene scene({{1, "a"}, {2, "lib/b"}, {2, "lib/c"}, {2, "d"}, {1, "e"}});
  for (const std::size_t at : {1, 2, 4}) scene.trees[0][0].lines[at].repeated = true;
  const std::string text = render_trees(report_of(1), scene.trees, {});
  CHECK_THAT(text, ContainsSubstring("|- b, c (*)\n") && ContainsSubstring("`- d ") && ContainsSubstring(" e (*) "));
}

TEST_CASE("a name stays one label in DOT") {
  const TreeScene scene({{1, "a\"]; x \\"}, {2, "b\nc"}});
  const std::string text = render_dot(report_of(1), scene.trees);
  CHECK_THAT(text, ContainsSubstring(R"([label="a\"]; x \\\n1 B"];)"));
  CHECK_THAT(text, !ContainsSubstring("b\nc"));
  CHECK_THAT(text, ContainsSubstring("n0_1 -> n0_2;"));
}

TEST_CASE("CSV has one row for each innermost group, and names the environment if there are several") {
  const SizeTable table{
      .by = {Grouping::distribution, Grouping::kind},
      .total = {.parts = {{.name = "a \"b\"", .parts = {{"code", 5, 8, 2, 1}}}, {"(3 more)", 4, 0, 1, 3, 3}}},
      .has_download = true};
  CHECK(render_size_csv(report_of(1), {&table, 1}) ==
        "distribution,kind,files,size,mapped_size,download_size\n"
        "\"a \"\"b\"\"\",code,1,5,8,2\n"
        "(3 more),,3,4,0,1\n");
  CHECK_THAT(render_size_csv(report_of(2), std::vector{table, table}), ContainsSubstring("\nenv,(3 more),,3,4,0,1\n"));
}

}  // namespace
}  // namespace dllscope::reports
