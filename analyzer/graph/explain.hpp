#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "analyzer/model/answers.hpp"
#include "analyzer/model/report.hpp"

namespace dllscope::graph {

/// Takes `name` as the first of these that fits anything: a module, a file's name or path (in any letter case, with
/// wildcards), a distribution, and a DLL's name without its hash or suffix.
Explanation explain(const Analysis& analysis, std::string_view name);

/// Adds the copies of the library that has this name, plain or qualified.
Explanation with_library(Explanation explanation, const Analysis& analysis, std::string_view name);

/// A name that `explain` knows and that `name` may misspell.
std::optional<std::string> suggest_name(const Analysis& analysis, std::string_view name);

}  // namespace dllscope::graph
