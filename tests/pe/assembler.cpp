#include "tests/pe/assembler.hpp"

#include <utility>

#include "analyzer/base/text.hpp"
#include "analyzer/pe/startup/startup_reader.hpp"
#include "tests/pe/reading.hpp"

namespace dllscope::testing {
namespace {

// The sections have fixed sizes, so that every address is known before the code is complete.
constexpr std::uint32_t code_size = 4 * pe_page;
constexpr std::uint32_t constants_start = pe_page + code_size;
constexpr std::uint32_t constants_size = pe_page;
constexpr std::uint32_t variables_start = constants_start + 2 * pe_page;

// The first constants are two kinds of unwind information.
constexpr std::uint32_t plain_unwind_info = constants_start;
constexpr std::uint32_t chained_unwind_info = constants_start + 4;

std::uint32_t append_aligned(std::string& section, const std::string& bytes) {
  const auto offset = static_cast<std::uint32_t>(section.size());
  section += bytes;
  section.resize((section.size() + 7) / 8 * 8);
  return offset;
}

char rex_prefix(int in_register_field, int in_memory_field = 0) {
  return static_cast<char>(0x48 + in_register_field / 8 * 4 + in_memory_field / 8);
}

}  // namespace

Assembler::Assembler(std::vector<std::string> python_symbols, std::vector<ImportSpec> imports, std::string exported)
    : spec_{.imports = std::move(imports), .exports = {{std::move(exported)}}},
      constants_(little_endian(0x21'00000001, 8)) {
  if (!python_symbols.empty()) spec_.imports.push_back({"python312.dll", std::move(python_symbols)});
  for (const Import& import : read_sound(build(pe_page)).imports) {
    for (const ImportedSymbol& symbol : import.symbols) slots_[symbol.name] = symbol.slot;
  }
}

std::uint32_t Assembler::constant(const std::string& bytes) {
  return constants_start + append_aligned(constants_, bytes);
}
std::uint32_t Assembler::variable(const std::string& bytes) {
  return variables_start + append_aligned(variables_, bytes);
}

std::uint32_t Assembler::module_definition(std::uint32_t exec_function) {
  const std::uint32_t slots = variable(little_endian(2, 8) + pointer(exec_function) + std::string(16, '\0'));
  const std::string name = pointer(text("m"));
  return variable(little_endian(1, 40) + name + std::string(24, '\0') + pointer(slots) + std::string(24, '\0'));
}

Assembler& Assembler::raw(const std::string& bytes) {
  code_ += bytes;
  return *this;
}

Assembler& Assembler::distance_to(std::uint32_t address) { return raw(little_endian(address - (here() + 4))); }

Assembler& Assembler::relative(int target, char opcode, std::uint32_t address) {
  return raw({rex_prefix(target), opcode, static_cast<char>(target % 8 * 8 + 5)}).distance_to(address);
}

Assembler& Assembler::move(int target, int source) {
  return raw({rex_prefix(target, source), '\x8B', static_cast<char>(0xC0 + target % 8 * 8 + source % 8)});
}

Assembler& Assembler::set(int target, std::uint32_t number) {
  return raw({static_cast<char>(0x40 + target / 8), static_cast<char>(0xB8 + target % 8)}).raw(little_endian(number));
}

Assembler& Assembler::store_on_stack(std::uint32_t offset, int source) {
  return raw({rex_prefix(source), '\x89', static_cast<char>(0x84 + source % 8 * 8), '\x24'}).raw(little_endian(offset));
}

Assembler& Assembler::set_on_stack(std::uint32_t offset, std::uint32_t number) {
  return raw("\xC7\x84\x24" + little_endian(offset) + little_endian(number));
}

Assembler& Assembler::split() {
  const std::uint32_t unwind_info = row_start_ == function_start_ ? plain_unwind_info : chained_unwind_info;
  spec_.function_table.insert(spec_.function_table.end(), {row_start_, here(), unwind_info});
  row_start_ = here();
  return *this;
}

std::uint32_t Assembler::end() { return raw("\xC3").split().end_leaf(); }

std::uint32_t Assembler::end_leaf() {
  row_start_ = here();
  return std::exchange(function_start_, here());
}

std::string Assembler::build(std::uint32_t exported, std::uint32_t entry_point) const {
  PeSpec spec = spec_;
  spec.code = code_ + std::string(code_size - code_.size(), '\xCC');
  spec.data = constants_ + std::string(constants_size - constants_.size(), '\0');
  spec.sections = {{.name = ".data", .contents = variables_, .virtual_size = 2 * pe_page, .writable = true}};
  spec.exports[0].offset = exported - pe_page;
  spec.entry_point = entry_point;
  return build_pe(spec);
}

StartupOf::StartupOf(const FileContents& files)
    : environment(memory_environment(files)),
      binaries(pe::read_binaries(environment)),
      facts(pe::make_startup_reader(environment, binaries)) {}

Lines imports_of(const std::string& extension, FileContents others) {
  others["package/m.pyd"] = extension;
  const StartupOf startup(others);
  Lines lines;
  for (const CompiledImport& import : startup.facts->imports(startup.environment.find("package/m.pyd"), "m")) {
    std::string& line = lines.emplace_back(import.traced ? "" : "?");
    line += import.level < 0 ? "~" : std::string(import.level, '.');
    line += import.module;
    if (!import.names.empty()) line.append("(").append(join(import.names, ",")).append(")");
  }
  return lines;
}

}  // namespace dllscope::testing
