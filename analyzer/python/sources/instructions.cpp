// Each Python numbers its opcodes anew, and the tables of lines and handlers have changed twice. This file hides that.
// The formats are described in CPython's Objects/lnotab_notes.txt and InternalDocs.
#include "analyzer/python/sources/instructions.hpp"

#include <algorithm>
#include <array>
#include <string>

#include <fmt/format.h>

#include "analyzer/base/errors.hpp"
#include "analyzer/base/table.hpp"
#include "analyzer/input/byte_source.hpp"
#include "embedded/opcodes.hpp"

namespace dllscope::python {
namespace {

constexpr int oldest_minor = 8;
/// The first magic number of each version, and of the one after the last.
constexpr std::array first_magics{3400, 3420, 3430, 3450, 3500, 3550, 3600, 3650};

using Operations = std::array<Operation, 256>;

std::vector<Operations> read_operations() {
  Operations unknown{};
  unknown.fill(Operation::other);
  std::vector<Operations> versions(first_magics.size() - 1, unknown);
  const std::vector<TableRow> rows = read_table(embedded::opcodes(), first_magics.size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (std::size_t version = 0; version < versions.size(); ++version) {
      for (const std::string_view number : words(rows[row][version + 1])) {
        if (number != "-") versions[version].at(std::stoul(std::string(number))) = static_cast<Operation>(row);
      }
    }
  }
  return versions;
}

/// The bytes of a table, one after another. Past its end they are 0.
class TableBytes {
 public:
  explicit TableBytes(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] bool at_end() const { return rest_.empty(); }
  [[nodiscard]] bool at_entry() const { return at_end() || static_cast<unsigned char>(rest_.front()) >= 0x80; }

  std::uint32_t next() {
    if (at_end()) return 0;
    const auto byte = static_cast<unsigned char>(rest_.front());
    rest_.remove_prefix(1);
    return byte;
  }

  /// Six bits a byte, the lowest first, with the sign in the lowest of all. A negative number wraps around.
  std::uint32_t next_signed() {
    std::uint32_t value = 0;
    for (std::uint32_t shift = 0, byte = 64; (byte & 64U) != 0 && shift < 32; shift += 6) {
      byte = next();
      value |= (byte & 63U) << shift;
    }
    return (value & 1U) != 0 ? 0U - (value >> 1U) : value >> 1U;
  }

  /// Six bits a byte, the highest first.
  std::uint32_t next_unsigned() {
    std::uint32_t value = 0;
    for (std::uint32_t byte = 64; (byte & 64U) != 0;) {
      byte = next();
      value = value << 6U | (byte & 63U);
    }
    return value;
  }

 private:
  std::string_view rest_;
};

/// Sets a field in a run of code units, as far as they exist. Runs must not overlap, so that the work is linear.
class UnitFiller {
 public:
  UnitFiller(std::span<CodeInstruction> units, std::uint32_t CodeInstruction::* field) : units_(units), field_(field) {}

  void fill(std::size_t count, std::uint32_t value) {
    for (; count > 0 && next_ < units_.size(); --count) units_[next_++].*field_ = value;
  }

  void skip_to(std::size_t unit) { next_ = std::max(next_, unit); }

 private:
  std::span<CodeInstruction> units_;
  std::uint32_t CodeInstruction::* field_;
  std::size_t next_ = 0;
};

void set_lines(std::span<CodeInstruction> units, TableBytes table, std::uint32_t line, int minor) {
  UnitFiller lines(units, &CodeInstruction::line);
  while (!table.at_end()) {
    const std::uint32_t first = table.next();
    if (minor >= 11) {
      const std::uint32_t form = first >> 3U & 15U;
      line += form == 13 || form == 14 ? table.next_signed() : form == 11 || form == 12 ? form - 10 : 0;
      while (!table.at_entry()) table.next();
      lines.fill((first & 7U) + 1, line);
      continue;
    }
    const std::uint32_t step = table.next();
    if (minor < 10) lines.fill(first / 2, line);
    if (minor < 10 || step != 128) line += step < 128 ? step : step - 256;
    if (minor == 10) lines.fill(first / 2, line);
  }
  lines.fill(units.size(), line);
}

void set_listed_handlers(std::span<CodeInstruction> units, TableBytes table) {
  UnitFiller handlers(units, &CodeInstruction::handler);
  while (!table.at_end()) {
    handlers.skip_to(table.next_unsigned());
    const std::uint32_t count = table.next_unsigned();
    handlers.fill(count, table.next_unsigned());
    table.next_unsigned();  // The depth of the stack.
  }
}

/// Before 3.11 a handler follows the code that it guards.
void set_nested_handlers(std::span<CodeInstruction> instructions) {
  std::vector<std::uint32_t> open;
  for (std::uint32_t at = 0; at < instructions.size(); ++at) {
    while (!open.empty() && open.back() <= at) open.pop_back();
    instructions[at].handler = open.empty() ? 0 : open.back();
    if (instructions[at].operation == Operation::guard) open.push_back(instructions[at].target);
  }
}

/// `next` is the unit after the instruction and its cache.
void resolve_target(CodeInstruction& instruction, std::uint32_t next, int minor) {
  using enum Operation;
  const Operation operation = instruction.operation;
  if (operation < guard || operation == other) return;
  const std::uint32_t distance = minor < 10 ? instruction.argument / 2 : instruction.argument;
  const bool is_absolute = operation == jump_to || operation == branch_to || operation >= if_false_to;
  if (operation >= if_false) instruction.taken_if = operation == if_true || operation == if_true_to;
  instruction.target = is_absolute ? distance : operation == jump_back ? next - distance : next + distance;
  if (operation != guard) instruction.operation = operation >= branch ? branch : jump;
}

/// Drops caches and prefixes, and makes targets count instructions instead of units.
std::vector<CodeInstruction> without_padding(std::vector<CodeInstruction> units) {
  std::vector<std::uint32_t> positions;
  std::uint32_t count = 0;
  for (const CodeInstruction& unit : units) {
    positions.push_back(count);
    if (unit.operation != Operation::extend) ++count;
  }
  std::erase_if(units, [](const CodeInstruction& unit) { return unit.operation == Operation::extend; });
  for (CodeInstruction& instruction : units) {
    for (std::uint32_t* unit : {&instruction.target, &instruction.handler}) {
      if (*unit >= positions.size() || positions[*unit] >= count) throw ReadError("its bytecode jumps out of its code");
      *unit = positions[*unit];
    }
  }
  return units;
}

std::vector<CodeInstruction> decode_units(std::string_view bytes, int minor) {
  static const std::vector<Operations> operations = read_operations();
  const auto byte_at = [&](std::size_t at) -> std::uint32_t { return static_cast<unsigned char>(bytes[at]); };
  std::vector<CodeInstruction> units(bytes.size() / 2, {.operation = Operation::extend});
  std::uint32_t high_bits = 0;
  for (std::uint32_t at = 0, next = 1; at < units.size(); at = next++) {
    while (next < units.size() && byte_at(2 * std::size_t{next}) == 0) ++next;
    CodeInstruction& unit = units[at];
    unit.operation = operations[static_cast<std::size_t>(minor - oldest_minor)][byte_at(2 * std::size_t{at})];
    unit.argument = high_bits | byte_at((2 * std::size_t{at}) + 1);
    high_bits = unit.operation == Operation::extend ? unit.argument << 8U : 0;
    if (unit.operation == Operation::attribute && minor >= 12) unit.argument >>= 1U;
    if (unit.operation == Operation::compare && minor >= 12) unit.argument >>= minor == 12 ? 4U : 5U;
    resolve_target(unit, next, minor);
  }
  return units;
}

}  // namespace

PythonVersion version_of_bytecode(std::string_view header) {
  if (header.size() < 16 || header.substr(2, 2) != "\r\n") throw ReadError("it does not start as bytecode does");
  const int magic = input::number_at<std::uint16_t>(header, 0);
  if (magic < first_magics.front() || magic >= first_magics.back()) {
    throw ReadError(fmt::format("its bytecode is not that of CPython 3.8 to 3.14: its magic number is {}", magic));
  }
  return {3, oldest_minor - 1 + static_cast<int>(std::ranges::upper_bound(first_magics, magic) - first_magics.begin())};
}

std::vector<CodeInstruction> decode_instructions(std::span<const input::Marshalled> values,
                                                 const input::Marshalled& code, PythonVersion version) {
  using input::Marshalled;
  const auto bytes_of = [&](Marshalled::CodeItem item) { return values[code.items[item]].text; };
  std::vector<CodeInstruction> units = decode_units(bytes_of(Marshalled::instructions), version.minor);
  set_lines(units, TableBytes(bytes_of(Marshalled::lines)), static_cast<std::uint32_t>(code.integer), version.minor);
  if (version.minor >= 11) set_listed_handlers(units, TableBytes(bytes_of(Marshalled::handlers)));
  std::vector<CodeInstruction> instructions = without_padding(std::move(units));
  if (version.minor < 11) set_nested_handlers(instructions);
  return instructions;
}

}  // namespace dllscope::python
