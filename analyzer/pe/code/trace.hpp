#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <vector>

#include "analyzer/pe/code/decoder.hpp"
#include "analyzer/pe/image.hpp"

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
    /// Whatever the global variable at that address holds.
    variable,
    /// The function's own argument at that position.
    argument,
    /// What the call at that position of Trace::calls returned.
    result,
  };

  Kind kind = Kind::unknown;
  /// The integer, address or position that `kind` speaks of.
  std::int64_t number = 0;

  [[nodiscard]] bool is(Kind other) const { return kind == other; }
  friend bool operator==(const Traced&, const Traced&) = default;
};

/// Four in registers, and two on the stack.
using TracedArguments = std::array<Traced, 6>;

/// For a function whose caller is not known: each argument is `Traced::argument` with its own position.
TracedArguments own_arguments();

/// What one pass over a piece of code saw it do.
struct Trace {
  /// Also a jump that leaves the function.
  struct Call {
    std::uint32_t end = 0;
    Traced target;
    TracedArguments arguments;
    /// The sizes of `reads` and `passed` at the time.
    std::size_t reads_before = 0;
    std::size_t passed_before = 0;
  };
  /// A call's result, stored in a global variable.
  struct Store {
    std::uint32_t variable = 0;
    std::size_t call = 0;
  };
  struct Cell {
    Traced value;
    std::uint8_t size = 0;
  };

  std::vector<Call> calls;
  /// The places that were read, in the image and on the stack.
  std::vector<Traced> reads;
  /// The global variables whose values were stored somewhere or were arguments.
  std::vector<std::uint32_t> passed;
  std::vector<Store> stores;
  /// What the stack held at the end, by address.
  std::map<std::int64_t, Cell> stack;
};

struct TraceRequest {
  Extent function;
  /// The part of the function to read.
  Extent range;
  /// What is known of them where `range` starts.
  TracedArguments arguments{};
};

/// Follows constants through x64 code. Throws ReadError.
Trace trace_code(const Image& image, Decoder& decoder, const TraceRequest& request);

}  // namespace dllscope::pe
