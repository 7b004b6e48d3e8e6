#pragma once

#include "analyzer/model/survey.hpp"
#include "analyzer/python/evaluate.hpp"

namespace dllscope::python {

/// Reads every Python source of the environment, in parallel, without evaluating any.
Survey survey(const input::Environment& environment, const Binaries& binaries);

inline Survey survey(const Program& program) { return survey(program.environment(), program.catalog().binaries()); }

}  // namespace dllscope::python
