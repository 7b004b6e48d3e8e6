#pragma once

#include "analyzer/python/evaluator/interpreter/state.hpp"

namespace dllscope::python {

Truth truth_of(State& state, Value value);
/// For any of the comparison operators, `in` and `is` included.
Truth compare(State& state, syntax::Operator comparison, Value left, Value right);
inline Truth equals(State& state, Value left, Value right) {
  return compare(state, syntax::Operator::equal, left, right);
}
Truth contains(State& state, Value container, Value item);

}  // namespace dllscope::python
