#pragma once

#include <string_view>

#include "analyzer/python/evaluator/interpreter/state.hpp"

namespace dllscope::python {

Value apply_unary(syntax::ExpressionKind operation, Value operand);
Value apply_binary(State& state, syntax::Operator operation, Value left, Value right);
/// `left += right` and its like.
Value apply_in_place(State& state, syntax::Operator operation, Value left, Value right);

/// Unknown if the text is no number.
Value parse_real(std::string_view text);

}  // namespace dllscope::python
