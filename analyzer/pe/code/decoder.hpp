#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "analyzer/model/binary.hpp"
#include "analyzer/pe/code/instruction.hpp"

struct cs_insn;

namespace dllscope::pe {

/// Whether we can read its code: that for x64, x86 or ARM64 alone.
bool is_decodable(const Binary& binary);

/// Decodes one binary's instructions with Capstone. For one thread at a time.
class Decoder {
 public:
  /// `binary` must outlive it.
  explicit Decoder(const Binary& binary);
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  ~Decoder();

  /// The instruction at the start of `bytes`, which lie at `address`. Nothing if they are none, and once the binary's
  /// share of instructions is spent.
  std::optional<Instruction> decode(std::string_view bytes, std::uint32_t address);

 private:
  const Binary* binary_;
  std::size_t handle_ = 0;
  cs_insn* buffer_ = nullptr;
  std::size_t instructions_left_;
};

}  // namespace dllscope::pe
