#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "analyzer/pe/code/instruction.hpp"
#include "analyzer/pe/image.hpp"

namespace dllscope::pe {

/// No function that we follow has more than six arguments. On x86 they lie on the stack. But the compiler passes two in
/// `ecx` and `edx` to the functions of the binary itself, and those count as the seventh and eighth.
inline constexpr std::size_t most_arguments = 8;
inline constexpr std::size_t ecx_argument = 6;

/// How functions call each other on one machine.
struct CallingConvention {
  Register stack_pointer = rsp;
  Register frame_pointer = rbp;
  Register result = rax;
  /// An argument without a register lies on the stack, as many words up as its position says.
  std::array<Register, most_arguments> argument_registers{};
  std::size_t argument_count = 6;
  /// What a call puts on the stack, in bytes.
  std::uint8_t return_address_size = 0;
  /// A bit for each register that a call leaves without meaning.
  std::uint64_t destroyed = 0;
};

const CallingConvention& calling_convention(Machine machine);

/// Compilers make large or guarded frames with helpers that keep the arguments in their registers. If `call` calls such
/// a helper, an instruction that does the same. `following` is the code after the call. Throws ReadError.
std::optional<Instruction> frame_helper(const Image& image, const Instruction& call, std::string_view following);

}  // namespace dllscope::pe
