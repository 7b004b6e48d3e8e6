#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

struct cs_insn;

namespace dllscope::pe {

/// The general registers of x64 by their encoding, and after them the vector registers.
enum Register : std::uint8_t {
  rax,
  rcx,
  rdx,
  rbx,
  rsp,
  rbp,
  rsi,
  rdi,
  r8,
  r9,
  r10,
  r11,
  xmm0 = 16,
  rip = 32,
  no_register
};

struct Operand {
  enum class Kind : std::uint8_t { none, in_register, immediate, memory };

  Kind kind = Kind::none;
  /// In bytes.
  std::uint8_t size = 0;
  /// The register itself, or the base of the memory operand.
  Register base = no_register;
  Register index = no_register;
  std::uint8_t scale = 1;
  /// The immediate, or the displacement.
  std::int64_t number = 0;
};

/// The few operations through which compilers pass constants. All others only destroy what they write.
enum class Operation : std::uint8_t {
  move,
  conditional_move,
  move_vector,
  /// The third operand picks a half of the destination (bit 0) and one of the source (bit 1).
  join_vectors,
  load_address,
  add,
  subtract,
  multiply,
  bit_and,
  bit_or,
  bit_xor,
  push,
  pop,
  call,
  jump,
  branch,
  stop,
  other,
};

struct Instruction {
  Operation operation = Operation::other;
  /// The address of the next instruction.
  std::uint32_t end = 0;
  /// The destination comes first.
  std::array<Operand, 3> operands{};
  /// For `other`: a bit for each register that it writes.
  std::uint32_t written = 0;
};

/// Decodes x64 instructions with Capstone. For one thread at a time.
class Decoder {
 public:
  Decoder();
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  ~Decoder();

  /// The instruction at the start of `bytes`, which lie at `address`.
  std::optional<Instruction> decode(std::string_view bytes, std::uint32_t address);
  [[nodiscard]] std::size_t decoded_count() const { return decoded_count_; }

 private:
  std::size_t handle_ = 0;
  cs_insn* buffer_ = nullptr;
  std::size_t decoded_count_ = 0;
};

}  // namespace dllscope::pe
