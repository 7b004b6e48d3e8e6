#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "analyzer/python/sources/instructions.hpp"

namespace dllscope::python {

/// Whether code runs when the module or function around it does.
enum class Passage : std::uint8_t { always, probably, perhaps, in_function };

/// Where an instruction stands. Positions are those of instructions, and 0 is none.
struct CodePath {
  Passage passage = Passage::perhaps;
  /// If it raises and the code goes on: the handler that takes the exception, and where that rejoins the usual path.
  std::uint32_t handler = 0;
  std::uint32_t resumes_at = 0;
  /// The handler that it is part of.
  std::uint32_t part_of = 0;
};

/// One for each instruction. `is_seldom_taken` is asked about each branch and jump that leads forwards.
std::vector<CodePath> trace_paths(std::span<const CodeInstruction> code,
                                  const std::function<bool(std::uint32_t)>& is_seldom_taken);

}  // namespace dllscope::python
