// Decoding all start-up code would take seconds, so calls are found by their bytes. A byte inside another instruction
// can look like a call, but the four bytes after it then hardly ever lead to the start of a function.
#include "analyzer/pe/code/code.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "analyzer/pe/limits.hpp"

namespace dllscope::pe {
namespace {

constexpr std::size_t most_stubs = 4;
constexpr std::size_t longest_leaf = 256;

enum X64Opcode : std::uint8_t {
  load_vector = 0x10,  // After 0x0F.
  load = 0x8B,
  load_address = 0x8D,
  call = 0xE8,
  jump = 0xE9,
  indirect = 0xFF,
};

/// The ModR/M byte after `indirect`, for a target that lies in a variable.
constexpr std::uint8_t call_through = 0x15;
constexpr std::uint8_t jump_through = 0x25;

constexpr std::array<bool, 256> starts_reference = [] {
  std::array<bool, 256> table{};
  for (const X64Opcode opcode : {load_vector, load, load_address, call, jump, indirect}) table[opcode] = true;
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

/// A jump back in a member of an archive inflates much of it again, so there pages are large.
Paging paging_for(const File& file) { return file.crc32 ? Paging{256 * kib, 96} : Paging{16 * kib, 256}; }

}  // namespace

Code::Code(const input::Environment& environment, const Binary& binary)
    : source_(environment.open(binary.file)),
      file_(*source_, paging_for(environment.inventory().files[binary.file])),
      image_(file_, binary),
      functions_(image_) {
  for (const Import& dll : binary.imports) {
    for (const ImportedSymbol& symbol : dll.symbols) slots_.try_emplace(symbol.slot, ImportedFunction{&dll, &symbol});
  }
  slots_.erase(0);
}

const ImportedFunction* Code::imported_at(std::uint32_t slot) const {
  const auto found = slots_.find(slot);
  return found == slots_.end() ? nullptr : &found->second;
}

std::uint32_t Code::call_destination(std::uint32_t address) {
  if (!image_.is_code(address)) return 0;
  const auto [found, is_new] = destinations_.try_emplace(address);
  if (is_new) found->second = follow_stubs(address);
  return found->second;
}

std::uint32_t Code::follow_stubs(std::uint32_t address) {
  for (std::size_t stub = 0; stub < most_stubs && image_.is_code(address); ++stub) {
    if (const std::optional<Extent> bounds = functions_.find(address)) return bounds->start == address ? address : 0;
    const std::string bytes = image_.read_available({address, 6});
    if (byte_at(bytes, 0) == indirect && byte_at(bytes, 1) == jump_through) {
      const std::uint32_t slot = relative_target(bytes, address, 6);
      return slots_.contains(slot) ? slot : 0;
    }
    if (byte_at(bytes, 0) != jump) return address;
    address = relative_target(bytes, address, 5);
  }
  return 0;
}

/// A function that calls nothing has no row in the exception table, but it can still jump to another.
Extent Code::measure_leaf(std::uint32_t start) {
  const std::string bytes = image_.read_available({start, longest_leaf});
  std::uint64_t size = 0;
  std::uint64_t farthest_branch = 0;
  while (size < bytes.size() && decoder_.decoded_count() < most_decoded_instructions) {
    const auto instruction =
        decoder_.decode(std::string_view(bytes).substr(size), static_cast<std::uint32_t>(start + size));
    if (!instruction || instruction->end <= start + size) break;
    size = instruction->end - start;
    const Operation operation = instruction->operation;
    const std::uint64_t target = static_cast<std::uint64_t>(instruction->operands[0].number) - start;
    if (operation == Operation::branch && target < bytes.size()) farthest_branch = std::max(farthest_branch, target);
    if ((operation == Operation::jump || operation == Operation::stop) && size > farthest_branch) break;
  }
  return {start, size};
}

/// `bytes` start one byte before the opcode, which is at `address`.
void Code::read_instruction(std::string_view bytes, std::uint32_t address, Outline& outline) {
  const std::uint8_t prefix = byte_at(bytes, 0);
  const std::uint8_t opcode = byte_at(bytes, 1);
  const std::uint8_t modrm = byte_at(bytes, 2);
  if (opcode == call || opcode == jump) {
    const std::uint32_t target = relative_target(bytes.substr(1), address, 5);
    if (target - outline.bounds.start < outline.bounds.size) return;
    if (const std::uint32_t callee = call_destination(target)) outline.calls.push_back({address + 5, callee});
    return;
  }
  if (!is_rip_relative(modrm)) return;
  const std::uint32_t target = relative_target(bytes.substr(1), address, 6);
  const bool has_rex_w = is_rex_w(prefix);
  if (opcode == indirect ? modrm == call_through || modrm == jump_through : opcode == load && has_rex_w) {
    if (slots_.contains(target)) {
      outline.calls.push_back({address + 6, target});
    } else if (opcode == indirect && image_.is_variable(target)) {
      outline.calls.push_back({address + 6, 0});
    }
  } else if ((opcode == load_address && has_rex_w) || (opcode == load_vector && prefix == 0x0F)) {
    if (target < image_.binary().mapped_size) outline.references.push_back({address + 6, target});
  }
}

Outline Code::outline(std::uint32_t start) {
  const std::optional<Extent> bounds = functions_.find(start);
  Outline outline{.bounds = bounds ? *bounds : measure_leaf(start)};
  outline.bounds.size = std::min(outline.bounds.size, longest_function);
  const std::string bytes = '\0' + image_.read_available(outline.bounds);
  for (std::uint32_t offset = 0; offset + 1 < bytes.size(); ++offset) {
    if (starts_reference[static_cast<std::uint8_t>(bytes[offset + 1])]) {
      read_instruction(std::string_view(bytes).substr(offset), start + offset, outline);
    }
  }
  return outline;
}

Trace Code::trace(TraceRequest request) {
  if (decoder_.decoded_count() >= most_decoded_instructions) return {};
  request.range.size = std::min(request.range.size, longest_trace);
  return trace_code(image_, decoder_, request);
}

}  // namespace dllscope::pe
