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

/// What one function refers to, in the order of its code.
struct Outline {
  /// A call, or a jump to another function. On x64, a call through a register stands as the load of that register.
  struct Call {
    /// The address after the instruction.
    std::uint32_t end = 0;
    /// The start of a function, or the slot of an imported one. 0 for a function pointer in a global variable.
    std::uint32_t target = 0;
  };

  Extent bounds;
  std::vector<Call> calls;
  std::vector<CodeReference> references;
};

/// The open file of one binary, for reading its code. For one thread at a time. All that reads throws ReadError.
class Code {
 public:
  /// Both arguments must outlive it.
  Code(const input::Environment& environment, const Binary& binary);
  Code(const Code&) = delete;
  Code& operator=(const Code&) = delete;
  ~Code() = default;

  [[nodiscard]] const Image& image() const { return image_; }
  [[nodiscard]] bool is_x64() const { return image_.binary().machine == Machine::x64; }
  /// Null if `slot` is none.
  [[nodiscard]] const ImportedFunction* imported_at(std::uint32_t slot) const;

  /// The function or slot that a call of `address` ends at, past any stubs. 0 if no function starts there.
  std::uint32_t call_destination(std::uint32_t address);
  /// `start` comes from `call_destination`.
  Outline outline(std::uint32_t start);
  /// The row of the exception table that holds `address`.
  std::optional<Extent> listed_function(std::uint32_t address) { return functions_.find(address); }
  std::optional<Instruction> decode(std::string_view bytes, std::uint32_t address) {
    return decoder_.decode(bytes, address);
  }
  /// Empty once the binary's share of instructions is spent.
  Trace trace(TraceRequest request);

 private:
  std::uint32_t follow_stubs(std::uint32_t address);
  Traced stub_target(std::uint32_t address);
  Extent bounds_of(std::uint32_t start);
  Outline trace_outline(Extent bounds);

  std::unique_ptr<input::ByteSource> source_;
  PagedFile file_;
  Image image_;
  FunctionTable functions_;
  Decoder decoder_;
  ImportSlots slots_;
  std::unordered_map<std::uint32_t, std::uint32_t> destinations_;
};

}  // namespace dllscope::pe
