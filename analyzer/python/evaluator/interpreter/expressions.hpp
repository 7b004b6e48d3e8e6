#pragma once

#include "analyzer/python/evaluator/interpreter/calls.hpp"
#include "analyzer/python/evaluator/interpreter/iteration.hpp"
#include "analyzer/python/evaluator/interpreter/state.hpp"

// All of these work in the current frame.
namespace dllscope::python {

Value evaluate_expression(State& state, const syntax::Expression& expression);
/// Knows more than the value would tell: `unknown and False` is false.
Truth evaluate_condition(State& state, const syntax::Expression& expression);
/// Whether it holds a call, and so could import.
bool has_call(const syntax::Expression& expression);
Arguments evaluate_arguments(State& state, syntax::Expressions expressions);

/// Adds an item of a display, or all that `*item` stands for.
void add_items(State& state, Items& items, const syntax::Expression& item);
/// Adds `key: value`, or all that `**mapping` stands for.
void add_dict_entry(State& state, Dict& dict, const syntax::Expression& entry);

}  // namespace dllscope::python
