#include "analyzer/pe/code/decoder.hpp"

#include <algorithm>
#include <mutex>
#include <new>
#include <span>

#include <capstone/capstone.h>

namespace dllscope::pe {
namespace {

using RegisterTable = std::array<Register, X86_REG_ENDING>;

/// Every name of a register stands for the whole of it.
constexpr RegisterTable make_register_table() {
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
  RegisterTable table{};
  table.fill(no_register);
  for (int number = 0; number < 8; ++number) {
    for (const x86_reg name : classic[number]) table[name] = static_cast<Register>(number);
    for (const int first : {X86_REG_R8, X86_REG_R8D, X86_REG_R8W, X86_REG_R8B})
      table[first + number] = static_cast<Register>(r8 + number);
  }
  for (int number = 0; number < 16; ++number) {
    for (const int first : {X86_REG_XMM0, X86_REG_YMM0}) table[first + number] = static_cast<Register>(xmm0 + number);
  }
  table[X86_REG_RIP] = rip;
  table[X86_REG_INVALID] = no_register;
  return table;
}

constexpr RegisterTable register_table = make_register_table();

Operand operand_of(const cs_x86_op& operand) {
  using enum Operand::Kind;
  if (operand.type == X86_OP_REG)
    return {.kind = in_register, .size = operand.size, .base = register_table[operand.reg]};
  if (operand.type == X86_OP_IMM) return {.kind = immediate, .size = operand.size, .number = operand.imm};
  // Thread-local data lies behind a segment.
  if (operand.mem.segment == X86_REG_GS || operand.mem.segment == X86_REG_FS) return {};
  return {.kind = memory,
          .size = operand.size,
          .base = register_table[operand.mem.base],
          .index = register_table[operand.mem.index],
          .scale = static_cast<std::uint8_t>(operand.mem.scale),
          .number = operand.mem.disp};
}

Operation operation_of(const cs_insn& instruction) {
  using enum Operation;
  // clang-format off
  switch (instruction.id) {
    case X86_INS_MOV: case X86_INS_MOVABS: case X86_INS_MOVZX: case X86_INS_MOVSXD: case X86_INS_MOVQ:
    case X86_INS_VMOVQ: return move;
    case X86_INS_MOVUPS: case X86_INS_MOVAPS: case X86_INS_MOVDQU: case X86_INS_MOVDQA: case X86_INS_VMOVUPS:
    case X86_INS_VMOVAPS: case X86_INS_VMOVDQU: case X86_INS_VMOVDQA: return move_vector;
    case X86_INS_PUNPCKLQDQ: case X86_INS_MOVLHPS: case X86_INS_MOVHPS: case X86_INS_PUNPCKHQDQ:
    case X86_INS_SHUFPD: return join_vectors;
    case X86_INS_LEA: return load_address;
    case X86_INS_ADD: case X86_INS_INC: return add;
    case X86_INS_SUB: case X86_INS_DEC: return subtract;
    case X86_INS_IMUL: return instruction.detail->x86.op_count == 3 ? multiply : other;
    case X86_INS_AND: return bit_and;
    case X86_INS_OR: return bit_or;
    case X86_INS_XOR: return bit_xor;
    case X86_INS_PUSH: return push;
    case X86_INS_POP: return pop;
    case X86_INS_CALL: return call;
    case X86_INS_JMP: return jump;
    case X86_INS_RET: case X86_INS_INT3: case X86_INS_UD2: return stop;
    default: break;
  }
  // clang-format on
  const std::span groups(instruction.detail->groups, instruction.detail->groups_count);
  if (std::ranges::count(groups, X86_GRP_JUMP) > 0) return branch;
  return std::ranges::count(groups, X86_GRP_CMOV) > 0 ? conditional_move : other;
}

std::uint32_t written_registers(csh handle, const cs_insn& instruction) {
  cs_regs read{};
  cs_regs written{};
  std::uint8_t read_count = 0;
  std::uint8_t written_count = 0;
  cs_regs_access(handle, &instruction, read, &read_count, written, &written_count);
  std::uint32_t bits = 0;
  for (const std::uint16_t name : std::span(written, written_count)) {
    if (register_table[name] < rip) bits |= 1U << register_table[name];
  }
  return bits;
}

}  // namespace

Decoder::Decoder() {
  // Capstone fills global tables while it opens its first handle and decodes its first instruction.
  static std::mutex opening;
  const std::scoped_lock lock(opening);
  if (cs_open(CS_ARCH_X86, CS_MODE_64, &handle_) != CS_ERR_OK) throw std::bad_alloc();
  cs_option(handle_, CS_OPT_DETAIL, CS_OPT_ON);
  buffer_ = cs_malloc(handle_);
  if (buffer_ == nullptr) {
    cs_close(&handle_);
    throw std::bad_alloc();
  }
  decode("\x90", 0);
}

Decoder::~Decoder() {
  cs_free(buffer_, 1);
  cs_close(&handle_);
}

std::optional<Instruction> Decoder::decode(std::string_view bytes, std::uint32_t address) {
  ++decoded_count_;
  const auto* code = reinterpret_cast<const std::uint8_t*>(bytes.data());
  std::size_t size = bytes.size();
  std::uint64_t next = address;
  if (!cs_disasm_iter(handle_, &code, &size, &next, buffer_)) return std::nullopt;

  Instruction instruction{.operation = operation_of(*buffer_), .end = static_cast<std::uint32_t>(next)};
  const cs_x86& details = buffer_->detail->x86;
  for (std::size_t position = 0; position < details.op_count && position < instruction.operands.size(); ++position) {
    instruction.operands[position] = operand_of(details.operands[position]);
  }
  if (buffer_->id == X86_INS_INC || buffer_->id == X86_INS_DEC) {
    instruction.operands[1] = {.kind = Operand::Kind::immediate, .number = 1};
  }
  if (buffer_->id == X86_INS_PUNPCKHQDQ) instruction.operands[2] = {.kind = Operand::Kind::immediate, .number = 3};
  if (instruction.operation == Operation::other) instruction.written = written_registers(handle_, *buffer_);
  return instruction;
}

}  // namespace dllscope::pe
