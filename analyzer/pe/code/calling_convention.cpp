#include "analyzer/pe/code/calling_convention.hpp"

#include <string>

namespace dllscope::pe {
namespace {

constexpr CallingConvention x64_convention{
    .argument_registers = {rcx, rdx, r8, r9, no_register, no_register},
    .return_address_size = 8,
    .destroyed = 1U << rcx | 1U << rdx | 1U << r8 | 1U << r9 | 1U << r10 | 1U << r11,
};

constexpr CallingConvention x86_convention{
    .argument_registers = {no_register, no_register, no_register, no_register, no_register, no_register, rcx, rdx},
    .argument_count = 8,
    .return_address_size = 4,
    .destroyed = 1U << rcx | 1U << rdx,
};

constexpr CallingConvention arm64_convention{
    .stack_pointer = arm64_sp,
    .frame_pointer = arm64_fp,
    .result = Register{0},
    .argument_registers = {Register{0}, Register{1}, Register{2}, Register{3}, Register{4}, Register{5}},
    // x0 to x7. If code reads a higher register after a call, the compiler knew that the callee keeps it.
    .destroyed = 0xFF,
};

Instruction lower_stack(const Instruction& call, Register stack_pointer, const Operand& amount) {
  const Operand stack{.kind = Operand::Kind::in_register, .size = 8, .base = stack_pointer};
  return {.operation = Operation::subtract, .start = call.start, .end = call.end, .operands = {stack, stack, amount}};
}

}  // namespace

const CallingConvention& calling_convention(Machine machine) {
  if (machine == Machine::arm64) return arm64_convention;
  return machine == Machine::x86 ? x86_convention : x64_convention;
}

std::optional<Instruction> frame_helper(const Image& image, const Instruction& call, std::string_view following) {
  const Instruction nothing{.start = call.start, .end = call.end};
  const auto callee = [&] { return image.read_available({call.direct_target(), 8}); };
  switch (image.binary().machine) {
    case Machine::arm64: {
      // __chkstk, before `sub sp, sp, x15, lsl 4`.
      if (following.starts_with("\xFF\x73\x2F\xCB")) return nothing;
      // __security_push_cookie, which starts with `sub sp, sp, 16` and `adrp x17`.
      const std::string code = callee();
      if (code.size() == 8 && (number_at<std::uint64_t>(code, 0) & 0x9F00001F'FFFFFFFFU) == 0x90000011'D10043FFU)
        return lower_stack(call, arm64_sp, Operand::of_integer(16));
      return std::nullopt;
    }
    case Machine::x86:
      // GCC's __chkstk_ms, before `sub esp, eax`.
      if (following.starts_with("\x29\xC4")) return nothing;
      // Microsoft's _chkstk subtracts by itself. It starts with `push ecx` and `lea ecx, [esp + 4]`.
      if (callee().starts_with("\x51\x8D\x4C\x24\x04"))
        return lower_stack(call, rsp, {.kind = Operand::Kind::in_register, .size = 4, .base = rax});
      return std::nullopt;
    default:
      // __chkstk, before either encoding of `sub rsp, rax`.
      if (following.starts_with("\x48\x2B\xE0") || following.starts_with("\x48\x29\xC4")) return nothing;
      return std::nullopt;
  }
}

}  // namespace dllscope::pe
