#pragma once

#include <string_view>

#include "analyzer/python/evaluator/interpreter/state.hpp"

namespace dllscope::python {

Value apply_unary(syntax::ExpressionKind operation, Value operand);
Value apply_binary(State& state, syntax::Operator operation, Value left, Value right);
/// `left += right` and its like.
Value apply_in_place(State& state, syntax::Operator operation, Value left, Value right);

/// Unknown if the text is no number.
Value parse_float(std::string_view text);

Truth truth_of(State& state, Value value);
/// For any of the comparison operators, `in` and `is` included.
Truth compare(State& state, syntax::Operator comparison, Value left, Value right);
inline Truth equals(State& state, Value left, Value right) {
  return compare(state, syntax::Operator::equal, left, right);
}
Truth contains(State& state, Value container, Value item);

}  // namespace dllscope::python
