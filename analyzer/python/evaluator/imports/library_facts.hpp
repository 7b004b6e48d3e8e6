#pragma once

#include <string_view>

#include "analyzer/python/evaluator/interpreter/state.hpp"

namespace dllscope::python {

/// Sets the attributes that library_facts.txt gives for a module of this name.
void apply_library_facts(State& state, Instance& module, std::string_view name);

}  // namespace dllscope::python
