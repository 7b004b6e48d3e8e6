#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "analyzer/python/evaluator/interpreter/calls.hpp"
#include "analyzer/python/evaluator/interpreter/state.hpp"

// Each of these gives nothing, or unknown, if any part of the text is unknown.
namespace dllscope::python {

/// As `str`.
std::optional<std::string> to_text(State& state, Value value);
/// `{value!conversion:format}`
std::optional<std::string> format_field(State& state, Value value, std::string_view conversion,
                                        std::string_view format);
/// `pattern % operand`
Value format_with_percent(State& state, Value pattern, Value operand);
/// `pattern.format(...)`. The pattern is the first of the arguments.
Value format_with_braces(State& state, std::string_view pattern, const Arguments& arguments);

}  // namespace dllscope::python
