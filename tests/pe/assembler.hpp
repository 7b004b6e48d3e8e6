#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "analyzer/model/binary.hpp"
#include "analyzer/model/startup.hpp"
#include "analyzer/pe/code/decoder.hpp"
#include "tests/support/memory_environment.hpp"
#include "tests/support/pe_builder.hpp"

namespace dllscope::testing {

using enum pe::Register;

/// Writes a small x64 binary, instruction by instruction. A function must stand before its callers.
class Assembler {
 public:
  /// It exports one function, and imports `python_symbols` from CPython beside `imports`.
  explicit Assembler(std::vector<std::string> python_symbols, std::vector<ImportSpec> imports = {},
                     std::string exported = "PyInit_m");

  // These return the address of what they add.
  std::uint32_t constant(const std::string& bytes);
  std::uint32_t text(const std::string& text) { return constant(text + '\0'); }
  std::uint32_t variable(const std::string& bytes = std::string(8, '\0'));
  /// A PyModuleDef with one Py_mod_exec slot.
  std::uint32_t module_definition(std::uint32_t exec_function);
  static std::string pointer(std::uint32_t address) { return little_endian(pe_image_base + address, 8); }
  [[nodiscard]] std::uint32_t slot(const std::string& symbol) const { return slots_.at(symbol); }

  // Registers are the first sixteen of pe::Register.
  Assembler& raw(const std::string& bytes);
  Assembler& lea(int target, std::uint32_t address) { return relative(target, '\x8D', address); }
  Assembler& load(int target, std::uint32_t address) { return relative(target, '\x8B', address); }
  Assembler& move(int target, int source);
  Assembler& set(int target, std::uint32_t number);
  /// `offset` counts from rsp.
  Assembler& store_on_stack(std::uint32_t offset, int source);
  Assembler& set_on_stack(std::uint32_t offset, std::uint32_t number);
  Assembler& call(std::uint32_t function) { return raw("\xE8").distance_to(function); }
  Assembler& call_through(std::uint32_t variable) { return raw("\xFF\x15").distance_to(variable); }
  Assembler& call(const std::string& symbol) { return call_through(slot(symbol)); }
  Assembler& jump(const std::string& symbol) { return raw("\xFF\x25").distance_to(slot(symbol)); }
  /// The usual way to import by a C string.
  Assembler& import(const std::string& module) { return lea(rcx, text(module)).call("PyImport_ImportModule"); }

  /// Ends a row of the exception table. The next row continues the same function.
  Assembler& split();
  // These end the function, and return its address. A leaf has no row in the exception table.
  std::uint32_t end();
  std::uint32_t end_leaf();

  /// The file, with its export and its entry point at these functions.
  [[nodiscard]] std::string build(std::uint32_t exported, std::uint32_t entry_point = 0) const;

 private:
  Assembler& relative(int target, char opcode, std::uint32_t address);
  Assembler& distance_to(std::uint32_t address);
  [[nodiscard]] std::uint32_t here() const { return pe_page + static_cast<std::uint32_t>(code_.size()); }

  PeSpec spec_;
  std::map<std::string, std::uint32_t> slots_;
  std::string code_;
  std::string constants_;
  std::string variables_;
  std::uint32_t function_start_ = pe_page;
  std::uint32_t row_start_ = pe_page;
};

using Lines = std::vector<std::string>;

/// What the module `m` imports, written as "..name(a,b)". `~` is an unknown level, `?` an untraced name.
Lines imports_of(const std::string& extension, FileContents others = {});

/// A reader of start-up code, with all that it refers to.
struct StartupOf {
  explicit StartupOf(const FileContents& files);

  input::Environment environment;
  Binaries binaries;
  std::unique_ptr<StartupFacts> facts;
};

}  // namespace dllscope::testing
