#pragma once

#include <array>
#include <cstdint>

// One small language for the instructions of x64, x86 and ARM64. It says only how constants and addresses move.
namespace dllscope::pe {

/// The general registers by their number in the machine's encoding, and after them the vector registers. A part of a
/// register, such as `eax` or `w0`, stands for the whole.
enum Register : std::uint8_t {
  // x64, and the first eight for x86.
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
  arm64_fp = 29,
  arm64_lr = 30,
  arm64_sp = 31,
  first_vector = 32,
  no_register = 64,
};

struct Operand {
  enum class Kind : std::uint8_t { none, in_register, immediate, memory };

  Kind kind = Kind::none;
  /// In bytes.
  std::uint8_t size = 0;
  /// The register itself, or the base of the memory operand.
  Register base = no_register;
  Register index = no_register;
  /// The index is shifted left by this many bits. So is a register that is the operand itself.
  std::uint8_t shift = 0;
  /// `number` is an address in the image, relative to its base.
  bool is_address = false;
  /// The immediate, or the displacement.
  std::int64_t number = 0;

  static Operand of_integer(std::int64_t integer) { return {.kind = Kind::immediate, .number = integer}; }
  [[nodiscard]] bool is_vector() const {
    return kind == Kind::in_register && base >= first_vector && base < no_register;
  }
};

/// The few operations through which compilers pass constants. All others only destroy what they write.
enum class Operation : std::uint8_t {
  // Operands: target, source.
  move,
  move_vector,
  load_address,
  /// ARM64's `adrp`, which gives the page that an address lies in.
  load_page,
  /// Two registers, then the memory.
  load_pair,
  store_pair,
  /// The third operand picks a half of the target (bit 0) and one of the source (bit 1).
  join_vectors,
  // Operands: target, left, right.
  select,
  add,
  subtract,
  multiply,
  bit_and,
  bit_or,
  bit_xor,
  // One operand.
  push,
  pop,
  call,
  jump,
  conditional_jump,
  /// A return. The next instruction does not follow from it.
  stop,
  /// A breakpoint or an undefined instruction, with which linkers also fill the gaps between functions.
  trap,
  /// Asks the processor what it can do.
  cpuid,
  other,
};

struct Instruction {
  Operation operation = Operation::other;
  std::uint32_t start = 0;
  /// The address of the next instruction.
  std::uint32_t end = 0;
  /// What ARM64 adds to the base register of the memory operand afterwards.
  std::int32_t writeback = 0;
  std::array<Operand, 3> operands{};
  /// For `other` and `cpuid`: a bit for each register that it writes.
  std::uint64_t written = 0;

  [[nodiscard]] bool falls_through() const {
    return operation != Operation::jump && operation != Operation::stop && operation != Operation::trap;
  }
  /// Where a call or a jump leads. 0 if that stands in a register or in memory.
  [[nodiscard]] std::uint32_t direct_target() const {
    return operands[0].kind == Operand::Kind::immediate ? static_cast<std::uint32_t>(operands[0].number) : 0;
  }
};

}  // namespace dllscope::pe
