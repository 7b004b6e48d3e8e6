#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "analyzer/python/evaluator/imports/world.hpp"
#include "analyzer/python/evaluator/interpreter/calls.hpp"

// Where Python code meets binaries: libraries that it loads, and calls into compiled code.
namespace dllscope::python {

/// Maps the attempt's images and records its links. One that is merely possible waits for the end of the statement.
void commit_load(State& state, const Origin& origin, const loader::Attempt& attempt);

/// LoadLibraryExW. Gives the image, or `no_file` for a DLL that is not scanned. Empty if Windows refuses, with the
/// reason in World::last_failure.
std::optional<FileId> load_library(State& state, std::string_view name, std::uint32_t flags);

/// Whether it is a string that ends like the name of a library.
bool names_library(Value value);

Value call_compiled(State& state, const Opaque& function, const Arguments& arguments);

}  // namespace dllscope::python
