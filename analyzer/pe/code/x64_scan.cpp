// Decoding all start-up code would take seconds, so on x64 calls are found by their bytes. A byte inside another
// instruction can look like a call, but the four bytes after it then hardly ever lead to the start of a function.
#include "analyzer/pe/code/x64_scan.hpp"

#include <array>
#include <string>

namespace dllscope::pe {
namespace {

enum X64Opcode : std::uint8_t {
  movups = 0x10,  // After 0x0F.
  mov_load = 0x8B,
  lea = 0x8D,
  call_relative = 0xE8,
  jump_relative = 0xE9,
  indirect = 0xFF,
};

/// The ModR/M byte after `indirect`, for a target that lies in a variable.
constexpr std::uint8_t call_through = 0x15;
constexpr std::uint8_t jump_through = 0x25;

constexpr std::array<bool, 256> starts_reference = [] {
  std::array<bool, 256> table{};
  for (const X64Opcode opcode : {movups, mov_load, lea, call_relative, jump_relative, indirect}) table[opcode] = true;
  return table;
}();

/// Mod is 0 and R/M is 5.
bool is_rip_relative(std::uint8_t modrm) { return (modrm & 0b11'000'111U) == 0b00'000'101; }
/// The prefix that makes an operand 64 bits wide.
bool is_rex_w(std::uint8_t prefix) { return (prefix & 0b1111'1000U) == 0b0100'1000; }

std::uint8_t byte_at(std::string_view bytes, std::size_t offset) { return offset < bytes.size() ? bytes[offset] : 0; }

/// Where an instruction points that ends in a 32-bit distance. 0 if it is cut short.
std::uint32_t relative_target(std::string_view bytes, std::uint32_t address, std::uint32_t size) {
  return bytes.size() < size ? 0 : address + size + number_at<std::uint32_t>(bytes, size - 4);
}

/// `bytes` start one byte before the opcode, which is at `address`.
void scan_instruction(Code& code, std::string_view bytes, std::uint32_t address, Outline& outline) {
  const std::uint8_t prefix = byte_at(bytes, 0);
  const std::uint8_t opcode = byte_at(bytes, 1);
  const std::uint8_t modrm = byte_at(bytes, 2);
  if (opcode == call_relative || opcode == jump_relative) {
    const std::uint32_t target = relative_target(bytes.substr(1), address, 5);
    if (target - outline.bounds.start < outline.bounds.size) return;
    if (const std::uint32_t callee = code.call_destination(target)) outline.calls.push_back({address + 5, callee});
    return;
  }
  if (!is_rip_relative(modrm)) return;
  const std::uint32_t target = relative_target(bytes.substr(1), address, 6);
  if (opcode == indirect ? modrm == call_through || modrm == jump_through : opcode == mov_load && is_rex_w(prefix)) {
    if (code.imported_at(target) != nullptr) {
      outline.calls.push_back({address + 6, target});
    } else if (opcode == indirect && code.image().is_variable(target)) {
      outline.calls.push_back({address + 6, 0});
    }
  } else if ((opcode == lea && is_rex_w(prefix)) || (opcode == movups && prefix == 0x0F)) {
    if (target < code.image().binary().mapped_size) outline.references.push_back({address + 6, target});
  }
}

}  // namespace

Outline scan_x64_function(Code& code, Extent bounds) {
  Outline outline{.bounds = bounds};
  const std::string bytes = '\0' + code.image().read_available(bounds);
  for (std::uint32_t offset = 0; offset + 1 < bytes.size(); ++offset) {
    if (!starts_reference[static_cast<std::uint8_t>(bytes[offset + 1])]) continue;
    scan_instruction(code, std::string_view(bytes).substr(offset), static_cast<std::uint32_t>(bounds.start + offset),
                     outline);
  }
  return outline;
}

}  // namespace dllscope::pe
