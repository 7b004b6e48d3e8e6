#pragma once

#include <span>
#include <string>
#include <vector>

#include "analyzer/input/fetch.hpp"
#include "analyzer/input/tree/part.hpp"

// What these install lies in a temporary folder for as long as its storage lives. They throw UsageError.
namespace dllscope::input {

/// The venv that the requirement files would give on the target.
Part read_requirements(const Fetching& fetching, const Target& target);

/// What `fetching` adds to `parts` and their `support`: first from its files, then what is still declared and absent.
std::vector<Part> fetch_support(const Fetching& fetching, std::span<const Part* const> parts,
                                std::span<const Part* const> support, const Target& target,
                                std::vector<std::string>& notes);

}  // namespace dllscope::input
