#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "analyzer/input/environment.hpp"
#include "analyzer/pe/code/decoder.hpp"
#include "analyzer/pe/code/function_table.hpp"
#include "analyzer/pe/code/trace.hpp"

namespace dllscope::pe {

/// One slot of the import address table.
struct ImportedFunction {
  const Import* dll = nullptr;
  const ImportedSymbol* symbol = nullptr;
};

/// What one function refers to, in the order of its code.
struct Outline {
  /// A call, a jump to another function, or the load of an imported function's address.
  struct Call {
    /// The address after the instruction.
    std::uint32_t end = 0;
    /// The start of a function, or the slot of an imported one. 0 for a function pointer in a global variable.
    std::uint32_t target = 0;
  };
  /// An address that the code takes, or from which it copies a vector.
  struct Reference {
    std::uint32_t end = 0;
    std::uint32_t target = 0;
  };

  Extent bounds;
  std::vector<Call> calls;
  std::vector<Reference> references;
};

/// The open file of one binary, for reading its x64 code. For one thread at a time. All that reads throws ReadError.
class Code {
 public:
  /// Both arguments must outlive it.
  Code(const input::Environment& environment, const Binary& binary);
  Code(const Code&) = delete;
  Code& operator=(const Code&) = delete;
  ~Code() = default;

  [[nodiscard]] const Image& image() const { return image_; }
  /// Null if `slot` is none.
  [[nodiscard]] const ImportedFunction* imported_at(std::uint32_t slot) const;

  /// The function or slot that a call of `address` ends at, past any stubs. 0 if no function starts there.
  std::uint32_t call_destination(std::uint32_t address);
  /// `start` comes from `call_destination`.
  Outline outline(std::uint32_t start);
  /// Empty once the binary's share of instructions is spent.
  Trace trace(TraceRequest request);

 private:
  std::uint32_t follow_stubs(std::uint32_t address);
  Extent measure_leaf(std::uint32_t start);
  void read_instruction(std::string_view bytes, std::uint32_t address, Outline& outline);

  std::unique_ptr<input::ByteSource> source_;
  PagedFile file_;
  Image image_;
  FunctionTable functions_;
  Decoder decoder_;
  std::unordered_map<std::uint32_t, ImportedFunction> slots_;
  std::unordered_map<std::uint32_t, std::uint32_t> destinations_;
};

}  // namespace dllscope::pe
