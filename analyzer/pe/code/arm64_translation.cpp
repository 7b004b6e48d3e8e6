#include <algorithm>
#include <span>

#include <capstone/capstone.h>

#include "analyzer/pe/code/translation.hpp"

namespace dllscope::pe {
namespace {

/// Each register as an operand. Reading the zero register gives 0, and writing it does nothing.
constexpr auto arm64_registers = [] {
  std::array<Operand, ARM64_REG_ENDING> table{};
  const auto name = [&](int first_name, int count, int first_number, std::uint8_t size) {
    for (int offset = 0; offset < count; ++offset) {
      table[first_name + offset] = {
          .kind = Operand::Kind::in_register, .size = size, .base = static_cast<Register>(first_number + offset)};
    }
  };
  name(ARM64_REG_X0, 29, 0, 8);
  name(ARM64_REG_W0, 31, 0, 4);
  name(ARM64_REG_FP, 1, arm64_fp, 8);
  name(ARM64_REG_LR, 1, arm64_lr, 8);
  name(ARM64_REG_SP, 1, arm64_sp, 8);
  name(ARM64_REG_S0, 32, first_vector, 4);
  name(ARM64_REG_D0, 32, first_vector, 8);
  name(ARM64_REG_Q0, 32, first_vector, 16);
  name(ARM64_REG_V0, 32, first_vector, 16);
  table[ARM64_REG_WZR] = {.kind = Operand::Kind::immediate, .size = 4};
  table[ARM64_REG_XZR] = {.kind = Operand::Kind::immediate, .size = 8};
  return table;
}();

Operand arm64_operand(const cs_arm64_op& operand) {
  if (operand.shift.type != ARM64_SFT_INVALID && operand.shift.type != ARM64_SFT_LSL) return {};
  const auto shift = static_cast<std::uint8_t>(operand.shift.value % 64);
  if (operand.type == ARM64_OP_IMM)
    return Operand::of_integer(static_cast<std::int64_t>(static_cast<std::uint64_t>(operand.imm) << shift));
  if (operand.type == ARM64_OP_MEM) {
    return {.kind = Operand::Kind::memory,
            .base = arm64_registers[operand.mem.base].base,
            .index = arm64_registers[operand.mem.index].base,
            .shift = shift,
            .number = operand.mem.disp};
  }
  if (operand.type != ARM64_OP_REG) return {};
  Operand named = arm64_registers[operand.reg];
  named.shift = shift;
  return named;
}

bool has_32_bit_elements(const cs_arm64_op& vector) { return vector.vas == ARM64_VAS_4S || vector.vas == ARM64_VAS_2S; }

Operation arm64_operation(const cs_insn& decoded) {
  using enum Operation;
  const arm64_cc condition = decoded.detail->arm64.cc;
  // clang-format off
  switch (decoded.id) {
    case ARM64_INS_MOV: case ARM64_INS_MOVZ: case ARM64_INS_FMOV: case ARM64_INS_SXTW: case ARM64_INS_UXTW:
    case ARM64_INS_LDR: case ARM64_INS_LDUR: case ARM64_INS_LDRSW: case ARM64_INS_LDRH: case ARM64_INS_LDRB:
    case ARM64_INS_STR: case ARM64_INS_STUR: case ARM64_INS_STRH: case ARM64_INS_STRB: return move;
    case ARM64_INS_MOVI: return has_32_bit_elements(decoded.detail->arm64.operands[0]) ? move_vector : other;
    case ARM64_INS_LDP: return load_pair;
    case ARM64_INS_STP: return store_pair;
    case ARM64_INS_ADR: return load_address;
    case ARM64_INS_ADRP: return load_page;
    case ARM64_INS_CSEL: return select;
    case ARM64_INS_ADD: case ARM64_INS_ADDS: return add;
    case ARM64_INS_SUB: case ARM64_INS_SUBS: return subtract;
    case ARM64_INS_MUL: return multiply;
    case ARM64_INS_AND: return bit_and;
    case ARM64_INS_ORR: case ARM64_INS_MOVK: return bit_or;
    case ARM64_INS_EOR: return bit_xor;
    case ARM64_INS_BL: case ARM64_INS_BLR: return call;
    case ARM64_INS_B: return condition == ARM64_CC_INVALID || condition == ARM64_CC_AL ? jump : conditional_jump;
    case ARM64_INS_BR: return jump;
    case ARM64_INS_CBZ: case ARM64_INS_CBNZ: case ARM64_INS_TBZ: case ARM64_INS_TBNZ: return conditional_jump;
    case ARM64_INS_RET: return stop;
    case ARM64_INS_BRK: case ARM64_INS_UDF: return trap;
    default: return other;
  }
  // clang-format on
}

/// An instruction that we do not follow writes its first operand, unless it compares or stores. Capstone's own list of
/// written registers is often wrong for this machine.
std::uint64_t arm64_written_registers(const cs_insn& decoded, const Operand& first) {
  const std::string_view name = decoded.mnemonic;
  const bool only_reads = name.starts_with("st") || name.ends_with("cmp") || name.ends_with("cmn") || name == "tst";
  return only_reads || first.kind != Operand::Kind::in_register ? 0 : std::uint64_t{1} << first.base;
}

/// Gives the memory operand its size, and puts the target first.
void arrange_access(Instruction& instruction, const cs_insn& decoded) {
  const cs_arm64& details = decoded.detail->arm64;
  auto& operands = instruction.operands;
  Operand& memory = operands[instruction.operation == Operation::move ? 1 : 2];
  if (memory.kind == Operand::Kind::immediate) {  // A literal, which lies among the code.
    memory = {.kind = Operand::Kind::memory, .is_address = true, .number = memory.number};
  }
  const std::string_view name = decoded.mnemonic;
  memory.size = name.ends_with('b') ? 1 : name.ends_with('h') ? 2 : name.ends_with('w') ? 4 : operands[0].size;
  if (details.writeback) {
    const cs_arm64_op& last = details.operands[details.op_count - 1];
    instruction.writeback = last.type == ARM64_OP_IMM ? static_cast<std::int32_t>(last.imm) : last.mem.disp;
  }
  if (instruction.operation != Operation::move) return;
  if (memory.size == 16) instruction.operation = Operation::move_vector;
  if (name.starts_with("st")) std::swap(operands[0], operands[1]);
}

}  // namespace

Instruction translate_arm64(const cs_insn& decoded) {
  using enum Operation;
  const Operation operation = arm64_operation(decoded);
  Instruction instruction{.operation = operation};
  auto& operands = instruction.operands;
  const std::span given(decoded.detail->arm64.operands, decoded.detail->arm64.op_count);
  if (given.empty()) return instruction;
  std::ranges::transform(given.first(std::min(given.size(), operands.size())), operands.begin(), arm64_operand);

  const std::string_view name = decoded.mnemonic;
  if (operation == other) {
    instruction.written = arm64_written_registers(decoded, operands[0]);
  } else if (name.starts_with("ld") || name.starts_with("st")) {
    arrange_access(instruction, decoded);
  } else if (operation == call || operation == jump || operation == conditional_jump) {
    operands[0] = arm64_operand(given.back());
    operands[0].is_address = operands[0].kind == Operand::Kind::immediate;
  } else if (operation == load_address || operation == load_page) {
    operands[1] = {.kind = Operand::Kind::memory, .is_address = true, .number = operands[1].number};
  } else if (decoded.id == ARM64_INS_MOVI) {
    const auto element = static_cast<std::uint64_t>(operands[1].number);
    operands[1].number = static_cast<std::int64_t>(element << 32U | element);
  } else if (decoded.id == ARM64_INS_MOVK) {
    operands = {operands[0], operands[0], operands[1]};  // It sets 16 bits that the `mov` before it left clear.
  } else if (operation == move && operands[1].is_vector() && operands[0].is_vector()) {
    instruction.operation = move_vector;
  }
  return instruction;
}

}  // namespace dllscope::pe
