#pragma once

#include <optional>
#include <string_view>

#include "analyzer/python/syntax/expression.hpp"

namespace dllscope::python {

/// The value of a condition in a module that is imported on Windows, where its form alone decides: tests of the
/// platform, `TYPE_CHECKING`, `__name__ == "__main__"`, and their combinations.
std::optional<bool> truth_on_windows(const syntax::Expression& condition);

/// `name` for both `name` and `a.b.name`. Empty for any other expression.
std::string_view last_name(const syntax::Expression& expression);

}  // namespace dllscope::python
