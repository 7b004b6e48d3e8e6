#include "reports/json/document.hpp"

#include <memory>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

namespace dllscope::reports {

TEST_CASE("a document of millions of paths is refused with the limit") {
  Report report;
  Analysis& analysis = report.environments.emplace_back();
  analysis.inventory = std::make_shared<const Inventory>();
  analysis.plans.emplace_back().actions.assign(21, {.unloads = std::vector<FileId>(100'000)});
  CHECK_THROWS_WITH(render_json(report), Catch::Matchers::ContainsSubstring("2,000,000 paths"));
}

}  // namespace dllscope::reports
