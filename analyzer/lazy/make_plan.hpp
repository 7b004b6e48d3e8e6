#pragma once

#include <cstdint>

#include "analyzer/model/edits.hpp"
#include "analyzer/model/load.hpp"
#include "analyzer/model/plan.hpp"
#include "analyzer/python/evaluate.hpp"

namespace dllscope::lazy {

enum class Depth : std::uint8_t {
  /// Ranks candidates from the load's graph alone, and evaluates nothing.
  estimate,
  /// Orders them into steps, and measures each by evaluating the changed program.
  measure,
};

/// `load` is what `statement` gives with `edits`.
Plan make_plan(const python::Program& program, const python::Statement& statement, const Edits& edits, const Load& load,
               Depth depth);

}  // namespace dllscope::lazy
