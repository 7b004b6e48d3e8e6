#pragma once

#include <cstdint>
#include <vector>

#include "analyzer/pe/code/code.hpp"

// The addresses at which start-up code begins. All functions throw ReadError.
namespace dllscope::pe {

/// An extension's `PyInit` function, and those that it hands to Python or to a binding library to be run at once.
std::vector<std::uint32_t> find_module_roots(Code& code, std::uint32_t init_function);

/// The same for each `PyInit` function that it exports.
std::vector<std::uint32_t> find_all_module_roots(Code& code);

/// Those, the entry point and the initialisers.
std::vector<std::uint32_t> find_all_roots(Code& code);

/// The initialisers of global objects, which the C runtime calls from the entry point.
std::vector<std::uint32_t> find_initialisers(Code& code);

}  // namespace dllscope::pe
