#pragma once

#include <string_view>

#include "analyzer/python/evaluator/interpreter/state.hpp"

namespace dllscope::python {

/// The tree lives as long as the evaluation.
const syntax::Body& parse_text(State& state, std::string_view text);
/// As `eval`.
Value evaluate_text(State& state, std::string_view text, Dict* globals, Dict* locals);

}  // namespace dllscope::python
