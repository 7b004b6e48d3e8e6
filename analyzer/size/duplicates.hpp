#pragma once

#include <functional>
#include <span>
#include <vector>

#include "analyzer/input/environment.hpp"
#include "analyzer/model/binary.hpp"
#include "analyzer/model/diagnostic.hpp"
#include "analyzer/model/duplicate.hpp"
#include "analyzer/model/load.hpp"

namespace dllscope::size {

/// Largest waste first. Hashes only files that could be equal. A file that cannot be read adds to `diagnostics`.
std::vector<Duplicate> find_duplicates(const input::Environment& environment, const Binaries& binaries,
                                       std::vector<Diagnostic>& diagnostics);

/// Evaluates the statements of two loads, given by position, in one interpreter. Called from several threads.
using EvaluateBoth = std::function<Load(std::size_t first, std::size_t second)>;

/// The duplicates, each with the copies that each load maps. Where two loads map different copies of one name, the
/// first to load serves both, so both orders are evaluated.
std::vector<Duplicate> with_import_orders(std::vector<Duplicate> duplicates, std::span<const Load> loads,
                                          const Inventory& inventory, const EvaluateBoth& evaluate_both);

}  // namespace dllscope::size
