#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analyzer/model/answers.hpp"
#include "analyzer/model/report.hpp"
#include "reports/text/page.hpp"

namespace dllscope::reports {

/// The text of `scan`: about one screen that leads with the answer.
std::string render_summary(const Report& report, TextStyle style);

struct WhyQuestion {
  std::string_view name;
  /// Also list every importer.
  bool all = false;
};

/// `explanations` has one for each environment.
std::string render_why(const Report& report, WhyQuestion question, std::span<const Explanation> explanations,
                       TextStyle style);

/// `trees` has one entry for each environment.
std::string render_trees(const Report& report, std::span<const std::vector<Tree>> trees, TextStyle style);

/// `tables` has one for each environment.
std::string render_sizes(const Report& report, std::span<const SizeTable> tables, TextStyle style);

std::string render_duplicates(const Report& report, TextStyle style);

std::string render_libraries(const Report& report, TextStyle style);

std::string render_plans(const Report& report, TextStyle style);

/// One environment path a line, and nothing else. `lists` has one for each environment.
std::string render_lists(const Report& report, std::span<const std::vector<FileId>> lists);

}  // namespace dllscope::reports
