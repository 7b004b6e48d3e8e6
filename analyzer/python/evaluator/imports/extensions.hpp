#pragma once

#include <string_view>

#include "analyzer/python/evaluator/imports/world.hpp"

namespace dllscope::python {

/// Loads an extension into a module, and follows what it imports as it initialises. Raises ImportError.
void load_extension(State& state, const Origin& origin, Instance& module, std::string_view name, FileId file);

}  // namespace dllscope::python
