#pragma once

#include <span>
#include <string>
#include <string_view>

#include "analyzer/model/answers.hpp"
#include "analyzer/model/report.hpp"
#include "reports/text/page.hpp"

namespace dllscope::reports {

struct WhyQuestion {
  std::string_view name;
  /// Also list every importer.
  bool all = false;
};

/// `explanations` has one for each environment.
std::string render_why(const Report& report, WhyQuestion question, std::span<const Explanation> explanations,
                       TextStyle style);

}  // namespace dllscope::reports
