#pragma once

#include <cstddef>
#include <cstdint>

#include "analyzer/pe/code/instruction.hpp"

namespace dllscope::pe {

/// What a trace knows of the value in a register or on the stack.
struct Traced {
  enum Kind : std::uint8_t {
    unknown,
    integer,
    /// An address in the image.
    address,
    /// An address on the stack, counted from where the trace began.
    stack,
    /// A `stack` less an `address`. A loop over two arrays keeps it to step through both with one register.
    distance,
    /// Whatever the global variable at that address holds.
    variable,
    /// The function's own argument at that position.
    argument,
    /// What the call at that position of Trace::calls returned.
    result,
  };

  Kind kind = unknown;
  /// The integer, address or position that `kind` speaks of.
  std::int64_t number = 0;

  [[nodiscard]] bool is(Kind other) const { return kind == other; }
  friend bool operator==(const Traced&, const Traced&) = default;

  // Arithmetic wraps around, as the machine's does.
  [[nodiscard]] Traced plus(std::uint64_t offset) const;
  [[nodiscard]] Traced shifted_left(std::uint8_t bits) const;
  /// What is left of it in `size` bytes, which are too few for an address.
  [[nodiscard]] Traced truncated(std::size_t size) const;
};

/// For the operations from `select` to `bit_xor`.
Traced calculate(Operation operation, Traced left, Traced right);

}  // namespace dllscope::pe
