#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "analyzer/python/evaluator/imports/world.hpp"
#include "analyzer/python/evaluator/interpreter/calls.hpp"
#include "analyzer/python/evaluator/interpreter/state.hpp"

// Where Python code meets binaries: libraries that it loads, and calls into compiled code.
namespace dllscope::python {

/// Maps the attempt's images and records its links. One that is merely possible waits for the end of the statement.
void commit_load(State& state, const Trigger& trigger, const loader::Attempt& attempt);

/// LoadLibraryExW. Gives the image, or `no_file` for a DLL that is not scanned. Empty if Windows refuses, with the
/// reason in World::last_failure.
std::optional<FileId> load_library(State& state, std::string_view name, std::uint32_t flags);

/// Whether it is a string that ends like the name of a library.
bool names_library(Value value);

Value call_compiled(State& state, const Opaque& function, const Arguments& arguments);

/// Loads an extension into a module, and follows what it imports as it initialises. Raises ImportError.
void load_extension(State& state, const Trigger& trigger, Instance& module, std::string_view name, FileId file);

/// Sets the attributes that library_facts.txt gives for a module of this name.
void apply_library_facts(State& state, Instance& module, std::string_view name);

}  // namespace dllscope::python
