#include <algorithm>
#include <bit>
#include <span>

#include <capstone/capstone.h>

#include "analyzer/pe/code/translation.hpp"

namespace dllscope::pe {
namespace {

constexpr auto x86_registers = [] {
  constexpr std::array<std::array<x86_reg, 5>, 8> classic{{
      {X86_REG_RAX, X86_REG_EAX, X86_REG_AX, X86_REG_AL, X86_REG_AH},
      {X86_REG_RCX, X86_REG_ECX, X86_REG_CX, X86_REG_CL, X86_REG_CH},
      {X86_REG_RDX, X86_REG_EDX, X86_REG_DX, X86_REG_DL, X86_REG_DH},
      {X86_REG_RBX, X86_REG_EBX, X86_REG_BX, X86_REG_BL, X86_REG_BH},
      {X86_REG_RSP, X86_REG_ESP, X86_REG_SP, X86_REG_SPL},
      {X86_REG_RBP, X86_REG_EBP, X86_REG_BP, X86_REG_BPL},
      {X86_REG_RSI, X86_REG_ESI, X86_REG_SI, X86_REG_SIL},
      {X86_REG_RDI, X86_REG_EDI, X86_REG_DI, X86_REG_DIL},
  }};
  std::array<Register, X86_REG_ENDING> table{};
  table.fill(no_register);
  for (int number = 0; number < 8; ++number) {
    for (const x86_reg name : classic[number]) table[name] = static_cast<Register>(number);
    for (const int first : {X86_REG_R8, X86_REG_R8D, X86_REG_R8W, X86_REG_R8B})
      table[first + number] = static_cast<Register>(r8 + number);
  }
  for (int number = 0; number < 16; ++number) {
    for (const int first : {X86_REG_XMM0, X86_REG_YMM0})
      table[first + number] = static_cast<Register>(first_vector + number);
  }
  table[X86_REG_INVALID] = no_register;
  return table;
}();

Operand x86_operand(const cs_x86_op& operand, std::uint32_t end) {
  using enum Operand::Kind;
  if (operand.type == X86_OP_REG)
    return {.kind = in_register, .size = operand.size, .base = x86_registers[operand.reg]};
  if (operand.type == X86_OP_IMM) return {.kind = immediate, .size = operand.size, .number = operand.imm};
  // Thread-local data lies behind a segment.
  if (operand.mem.segment == X86_REG_GS || operand.mem.segment == X86_REG_FS) return {};
  const bool is_relative = operand.mem.base == X86_REG_RIP;
  return {.kind = memory,
          .size = operand.size,
          .base = x86_registers[operand.mem.base],
          .index = x86_registers[operand.mem.index],
          .shift = static_cast<std::uint8_t>(std::countr_zero(static_cast<unsigned>(operand.mem.scale))),
          .is_address = is_relative,
          .number = operand.mem.disp + (is_relative ? end : 0)};
}

/// In 32-bit code, a number that lies inside the image is taken for an address.
void recognise_address(Operand& operand, const Binary& binary) {
  const std::uint64_t address = static_cast<std::uint32_t>(operand.number) - binary.image_base;
  operand.is_address = address >= binary.headers_size && address < binary.mapped_size;
  operand.number = static_cast<std::int32_t>(operand.is_address ? address : operand.number);
}

Operation x86_operation(const cs_insn& decoded, bool is_32_bit) {
  using enum Operation;
  // clang-format off
  switch (decoded.id) {
    case X86_INS_MOV: case X86_INS_MOVABS: case X86_INS_MOVZX: case X86_INS_MOVSXD: return move;
    case X86_INS_MOVQ: case X86_INS_VMOVQ: return is_32_bit ? move_vector : move;
    case X86_INS_MOVUPS: case X86_INS_MOVAPS: case X86_INS_MOVDQU: case X86_INS_MOVDQA: case X86_INS_VMOVUPS:
    case X86_INS_VMOVAPS: case X86_INS_VMOVDQU: case X86_INS_VMOVDQA: return move_vector;
    case X86_INS_PUNPCKLQDQ: case X86_INS_MOVLHPS: case X86_INS_MOVHPS: case X86_INS_PUNPCKHQDQ:
    case X86_INS_SHUFPD: return is_32_bit ? other : join_vectors;
    case X86_INS_LEA: return load_address;
    case X86_INS_ADD: case X86_INS_INC: return add;
    case X86_INS_SUB: case X86_INS_DEC: return subtract;
    case X86_INS_IMUL: return decoded.detail->x86.op_count == 3 ? multiply : other;
    case X86_INS_AND: return bit_and;
    case X86_INS_OR: return bit_or;
    case X86_INS_XOR: return bit_xor;
    case X86_INS_PUSH: return push;
    case X86_INS_POP: return pop;
    case X86_INS_CALL: return call;
    case X86_INS_JMP: return jump;
    case X86_INS_RET: return stop;
    case X86_INS_INT3: case X86_INS_UD2: return trap;
    case X86_INS_CPUID: return cpuid;
    default: break;
  }
  // clang-format on
  const std::span groups(decoded.detail->groups, decoded.detail->groups_count);
  if (std::ranges::count(groups, X86_GRP_JUMP) > 0) return conditional_jump;
  return std::ranges::count(groups, X86_GRP_CMOV) > 0 ? select : other;
}

std::uint64_t x86_written_registers(csh handle, const cs_insn& decoded) {
  cs_regs read{};
  cs_regs written{};
  std::uint8_t read_count = 0;
  std::uint8_t written_count = 0;
  cs_regs_access(handle, &decoded, read, &read_count, written, &written_count);
  std::uint64_t bits = 0;
  for (const std::uint16_t name : std::span(written, written_count)) {
    if (x86_registers[name] != no_register) bits |= std::uint64_t{1} << x86_registers[name];
  }
  return bits;
}

}  // namespace

Instruction translate_x86(std::size_t handle, const cs_insn& decoded, const Binary& binary) {
  using enum Operation;
  const bool is_32_bit = binary.machine == Machine::x86;
  const Operation operation = x86_operation(decoded, is_32_bit);
  Instruction instruction{.operation = operation};
  auto& operands = instruction.operands;
  const cs_x86& details = decoded.detail->x86;
  for (std::size_t position = 0; position < details.op_count && position < operands.size(); ++position) {
    Operand& operand = operands[position];
    operand = x86_operand(details.operands[position], static_cast<std::uint32_t>(decoded.address + decoded.size));
    const bool jumps = operation == call || operation == jump || operation == conditional_jump;
    if (jumps && operand.kind == Operand::Kind::immediate) {
      operand.is_address = true;
    } else if (is_32_bit) {
      recognise_address(operand, binary);
    }
  }
  if (decoded.id == X86_INS_INC || decoded.id == X86_INS_DEC) operands[1] = Operand::of_integer(1);
  if (decoded.id == X86_INS_PUNPCKHQDQ) operands[2] = Operand::of_integer(3);
  // The target of a calculation is also its left operand.
  if (operation >= select && operation <= bit_xor && operation != multiply)
    operands = {operands[0], operands[0], operands[1]};
  if (operation == other || operation == cpuid) instruction.written = x86_written_registers(handle, decoded);
  return instruction;
}

}  // namespace dllscope::pe
