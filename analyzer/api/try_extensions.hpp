#pragma once

#include <span>
#include <vector>

#include "analyzer/model/report.hpp"
#include "analyzer/python/evaluate.hpp"

namespace dllscope::api {

/// Imports the judged extension modules that none of `loads` maps. One that an earlier trial maps needs none of its
/// own.
std::vector<Trial> try_extensions(const python::Program& program, std::span<const Load> loads, const Edits& edits);

}  // namespace dllscope::api
