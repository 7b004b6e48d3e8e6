#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <unordered_map>
#include <vector>

#include "analyzer/pe/code/calling_convention.hpp"
#include "analyzer/pe/code/decoder.hpp"
#include "analyzer/pe/code/traced.hpp"
#include "analyzer/pe/image.hpp"

namespace dllscope::pe {

/// One slot of the import address table.
struct ImportedFunction {
  const Import* dll = nullptr;
  const ImportedSymbol* symbol = nullptr;
};

/// By their address.
using ImportSlots = std::unordered_map<std::uint32_t, ImportedFunction>;

/// An address that the code takes, or from which it copies a vector.
struct CodeReference {
  /// The address after the instruction.
  std::uint32_t end = 0;
  std::uint32_t target = 0;
};

using TracedArguments = std::array<Traced, most_arguments>;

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
  std::vector<CodeReference> references;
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

/// Follows constants through code. Throws ReadError.
Trace trace_code(const Image& image, const ImportSlots& slots, Decoder& decoder, const TraceRequest& request);

}  // namespace dllscope::pe
