#include "analyzer/pe/code/decoder.hpp"

#include <limits>
#include <mutex>
#include <new>

#include <capstone/capstone.h>

#include "analyzer/pe/code/limits.hpp"
#include "analyzer/pe/code/translation.hpp"

namespace dllscope::pe {

bool is_decodable(const Binary& binary) {
  return !binary.hybrid &&
         (binary.machine == Machine::x64 || binary.machine == Machine::x86 || binary.machine == Machine::arm64);
}

Decoder::Decoder(const Binary& binary)
    : binary_(&binary),
      instructions_left_(binary.machine == Machine::x64 ? most_x64_instructions : most_other_instructions) {
  // Capstone fills global tables while it opens its first handle and decodes its first instruction.
  static std::mutex opening;
  const std::scoped_lock lock(opening);
  const bool is_arm64 = binary.machine == Machine::arm64;
  const cs_mode x86_mode = binary.machine == Machine::x86 ? CS_MODE_32 : CS_MODE_64;
  if (cs_open(is_arm64 ? CS_ARCH_ARM64 : CS_ARCH_X86, is_arm64 ? CS_MODE_ARM : x86_mode, &handle_) != CS_ERR_OK)
    throw std::bad_alloc();
  cs_option(handle_, CS_OPT_DETAIL, CS_OPT_ON);
  buffer_ = cs_malloc(handle_);
  if (buffer_ == nullptr) {
    cs_close(&handle_);
    throw std::bad_alloc();
  }
  decode("\x90\x90\x90\x90", 0);
}

Decoder::~Decoder() {
  cs_free(buffer_, 1);
  cs_close(&handle_);
}

std::optional<Instruction> Decoder::decode(std::string_view bytes, std::uint32_t address) {
  constexpr std::uint32_t longest_instruction = 15;
  if (instructions_left_ == 0 || address > std::numeric_limits<std::uint32_t>::max() - longest_instruction)
    return std::nullopt;
  --instructions_left_;
  const bool is_arm64 = binary_->machine == Machine::arm64;
  const auto* code = reinterpret_cast<const std::uint8_t*>(bytes.data());
  std::size_t size = bytes.size();
  std::uint64_t next = address;
  if (!cs_disasm_iter(handle_, &code, &size, &next, buffer_)) {
    // ARM64 keeps constants among its code, and the next instruction is still known to start four bytes on.
    if (is_arm64 && bytes.size() >= 4) return Instruction{.start = address, .end = address + 4};
    return std::nullopt;
  }
  Instruction instruction = is_arm64 ? translate_arm64(*buffer_) : translate_x86(handle_, *buffer_, *binary_);
  instruction.start = address;
  instruction.end = static_cast<std::uint32_t>(next);
  return instruction;
}

}  // namespace dllscope::pe
