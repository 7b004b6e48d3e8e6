#include <atomic>
#include <string>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "analyzer/pe/hashes.hpp"
#include "tests/pe/reading.hpp"

namespace dllscope::testing {
namespace {

using Names = std::vector<std::string>;

Names symbols_of(const Import& import) {
  Names names;
  for (const ImportedSymbol& symbol : import.symbols) names.push_back(name_of(symbol));
  return names;
}

Names paths_of_binaries(const FileContents& files, Inventory inventory = {}) {
  const input::Environment environment = memory_environment(files, std::move(inventory));
  Names paths;
  for (const Binary& binary : pe::read_binaries(environment))
    paths.push_back(environment.inventory().files[binary.file].path);
  return paths;
}

TEST_CASE("headers, imports and delay imports are read on every machine") {
  const Machine machine = GENERATE(Machine::x86, Machine::x64, Machine::arm64);
  const Binary binary = read_sound(build_pe({.imports = {{"late.dll", {"g", "#9"}, true}, {"A.dll", {"f", "#7", "h"}}},
                                             .machine = machine,
                                             .is_dll = false,
                                             .linker_minor = 40,
                                             .dependent_load_flags = 0x800,
                                             .entry_point = pe_page}));
  CHECK(binary.machine == machine);
  CHECK_FALSE(binary.is_dll);
  CHECK(binary.linker_major == 14);
  CHECK(binary.linker_minor == 40);
  CHECK(binary.image_base == pe_image_base);
  CHECK(binary.entry_point == pe_page);
  CHECK(binary.mapped_size == 3 * pe_page);
  CHECK(binary.dependent_load_flags == 0x800);
  REQUIRE(binary.imports.size() == 2);
  CHECK(binary.imports[0].name == "A.dll");
  CHECK_FALSE(binary.imports[0].delay);
  CHECK(symbols_of(binary.imports[0]) == Names{"f", "#7", "h"});
  CHECK(binary.imports[1].name == "late.dll");
  CHECK(binary.imports[1].delay);
  CHECK(symbols_of(binary.imports[1]) == Names{"g", "#9"});
  CHECK(binary.imports[0].symbols[1].slot - binary.imports[0].symbols[0].slot == (machine == Machine::x86 ? 4 : 8));
}

TEST_CASE("a symbol's slot is its entry in the address table") {
  const std::string file = build_pe({.imports = {{"a.dll"}}});
  CHECK(read_sound(file).imports.at(0).symbols.at(0).slot == field_at(file, table_offset(file, 1) + 16));
}

TEST_CASE("long, short and non-ASCII names are kept whole") {
  const std::string long_name(20'000, 'n');
  const bool delay = GENERATE(false, true);
  const Binary binary = read_sound(
      build_pe({.imports = {{"z", {long_name}, delay}, {"größe.dll", {"maß"}, delay}}, .exports = {{long_name}}}));
  REQUIRE(binary.imports.size() == 2);
  CHECK(binary.imports[0].name == "z");
  CHECK(symbols_of(binary.imports[0]) == Names{long_name});
  CHECK(binary.imports[1].name == "größe.dll");
  CHECK(symbols_of(binary.imports[1]) == Names{"maß"});
  CHECK(binary.exports.find(long_name));
}

TEST_CASE("without a lookup table, the address table names the symbols") {
  const std::string file = build_pe({.imports = {{"a.dll", {"x", "y"}}}});
  CHECK(symbols_of(read_sound(patched(file, table_offset(file, 1), 0)).imports.at(0)) == Names{"x", "y"});
}

TEST_CASE("a delay descriptor may hold addresses with the image base added") {
  std::string file = build_pe({.imports = {{"old.dll", {"x"}, true}}});
  const std::size_t descriptor = table_offset(file, 13);
  file = patched(file, descriptor, 0);
  for (const std::size_t field : {4, 12, 16})
    file = patched(file, descriptor + field, field_at(file, descriptor + field) + pe_image_base);
  const Import import = read_sound(file).imports.at(0);
  CHECK(import.name == "old.dll");
  CHECK(symbols_of(import) == Names{"x"});
}

TEST_CASE("exports keep their ordinals, addresses and whole forwarders") {
  const Binary binary = read_sound(build_pe({.exports = {{.name = "zeta"},
                                                         {.name = "table", .data = true},
                                                         {.name = "caxpy", .forwarder = "mkl_rt.2.dll.caxpy_"},
                                                         {.forwarder = "other.#7"},
                                                         {}}}));
  const ExportTable& exports = binary.exports;
  REQUIRE(exports.size() == 5);
  CHECK(exports.find("zeta")->ordinal == 1);
  CHECK(binary.section_at(exports.find("zeta")->address)->name == ".text");
  CHECK(binary.section_at(exports.find("table")->address)->name == ".rdata");
  CHECK(exports.find("caxpy")->forwarder == "mkl_rt.2.dll.caxpy_");
  CHECK(exports.find(4)->forwarder == "other.#7");
  CHECK(exports.find(5)->forwarder.empty());
}

TEST_CASE("each of many exports is found by its name") {
  const std::uint32_t count = GENERATE(1, 7, 8, 3000);
  PeSpec spec{.exports = {}};
  for (std::uint32_t ordinal = 1; ordinal <= count; ++ordinal) spec.exports.push_back({"f" + std::to_string(ordinal)});
  const ExportTable exports = read_sound(build_pe(spec)).exports;
  for (std::uint32_t ordinal = 1; ordinal <= count; ++ordinal) {
    REQUIRE(exports.find("f" + std::to_string(ordinal)).value_or(Export{}).ordinal == ordinal);
  }
  CHECK_FALSE(exports.find("f0"));
}

TEST_CASE("the export table names its DLL") {
  CHECK(read_sound(build_pe({.export_name = "Linked.dll"})).export_name == "Linked.dll");
  CHECK(read_sound(build_pe({.exports = {}})).export_name.empty());
}

TEST_CASE("an ordinal can have two names, and a gap between ordinals is no export") {
  std::string file = build_pe({.exports = {{"a"}, {"b"}}});
  const std::size_t table = table_offset(file, 0);
  file = patched(file, data_offset(file, field_at(file, table + 36)) + 2, 0, 2);
  file = patched(file, data_offset(file, field_at(file, table + 28)) + 4, 0);
  const Binary binary = read_sound(file);
  CHECK(binary.exports.size() == 2);
  CHECK(binary.exports.find("b")->ordinal == 1);
  CHECK_FALSE(binary.exports.find(2));
}

TEST_CASE("sections have their long names, sizes and flags") {
  const Binary binary = read_sound(build_pe({.sections = {{.name = ".debug_info", .contents = "abc"},
                                                          {.name = ".bss", .virtual_size = 70'000, .writable = true},
                                                          {.name = "exactly8", .contents = "x", .executable = true}}}));
  REQUIRE(binary.sections.size() == 5);
  CHECK(binary.sections[2].name == ".debug_info");
  CHECK(binary.sections[2].virtual_size == 3);
  CHECK(binary.sections[2].file_size == 512);
  CHECK(binary.sections[3].virtual_size == 70'000);
  CHECK(binary.sections[3].file_size == 0);
  CHECK(binary.sections[3].writable);
  CHECK(binary.sections[4].name == "exactly8");
  CHECK(binary.sections[4].executable);
  CHECK_FALSE(binary.sections[4].writable);
}

TEST_CASE("the version and the ranges of the file are found") {
  const std::string file = build_pe({.file_version = "14.40.33810.2",
                                     .coff_symbols = 3,
                                     .certificate = "signed by someone",
                                     .debug_data = "RSDS",
                                     .function_table = {pe_page, pe_page + 1, 0},
                                     .relocations = true});
  const Binary binary = read_sound(file);
  CHECK(binary.file_version == "14.40.33810.2");
  CHECK(file.substr(binary.certificate.start, binary.certificate.size) == "signed by someone");
  REQUIRE(binary.debug_data.size() == 1);
  CHECK(file.substr(binary.debug_data[0].start, binary.debug_data[0].size) == "RSDS");
  CHECK(binary.coff_symbols.size == 3 * 18 + 4);
  CHECK(binary.resources.start == binary.sections.at(2).file_offset);
  CHECK(binary.relocations.start == binary.sections.at(3).file_offset);
  CHECK(binary.function_table.size == 12);
}

TEST_CASE("flags are set only where the file has them") {
  const Binary plain = read_sound(build_pe());
  CHECK_FALSE((plain.il_only || plain.hybrid || plain.has_static_tls || plain.markers));
  CHECK(plain.file_version.empty());
  CHECK(read_sound(build_pe({.static_tls = true})).has_static_tls);
  CHECK(read_sound(build_pe({.machine = Machine::arm64, .hybrid = true})).hybrid);
  const std::string assembly = build_pe({.il_only = true});
  CHECK(read_sound(assembly).il_only);
  // It demands a 32-bit process.
  CHECK_FALSE(read_sound(patched(assembly, table_offset(assembly, 14) + 16, 3)).il_only);
}

TEST_CASE("a binary is known by its header unless its suffix means something else") {
  const std::string dll = build_pe();
  const std::string text(2000, 'x');
  CHECK(paths_of_binaries({{"a.PYD", dll},
                           {"b.node", dll},
                           {"c", dll},
                           {"d.so", dll},
                           {"e.png", dll},
                           {"f.so", text},
                           {"g", "MZ" + text}}) == Names{"a.PYD", "b.node", "c", "d.so"});
  CHECK(paths_of_binaries({{"named.txt", dll}}, {.kind = InputKind::binary}) == Names{"named.txt"});
}

TEST_CASE("binaries of other systems are not ours, and not damaged") {
  const std::string filler(600, '\0');
  CHECK(paths_of_binaries({{"linux.dll", "\177ELF" + filler},
                           {"mac.pyd", "\xCF\xFA\xED\xFE" + filler},
                           {"._attributes.dll", std::string("\0\5\26\7", 4) + filler},
                           {"windows3.dll", build_pe().replace(0x40, 2, "NE")},
                           {"dos.exe", patched("MZ" + filler, 0x18, 0x1C, 2)}})
            .empty());
}

TEST_CASE("progress reaches the number of files") {
  std::atomic<std::size_t> finished = 0;
  pe::read_binaries(memory_environment({{"a.dll", build_pe()}, {"b.dll", ""}, {"c.py", ""}}), {}, nullptr,
                    [&](std::size_t done, std::size_t all) {
                      if (done == all) finished += all;
                    });
  CHECK(finished == 2);
}

TEST_CASE("the hash of the code ignores data and padding") {
  const auto code_hash = [](const std::string& file) { return pe::hash_code(*memory_source(file), read_sound(file)); };
  const std::string file = build_pe({.code = "abc"});
  CHECK(code_hash(file) == code_hash(build_pe({.code = "abc", .data = "other"})));
  CHECK(code_hash(file) == code_hash(patched(file, field_at(file, section_header(0) + 20) + 3, 0xCC)));
  CHECK(code_hash(file) != code_hash(build_pe({.code = "abd"})));
}

TEST_CASE("the hash of a range covers all of it and nothing else") {
  const std::string body(300'000, 'x');
  const auto hash = [&](const std::string& file) { return pe::hash_bytes(*memory_source(file), {1, body.size() + 1}); };
  CHECK(hash("a" + body + "yz") == hash("b" + body + "y"));
  CHECK(hash("a" + body + "y") != hash("a" + body + "z"));
  CHECK_THROWS_AS(hash("short"), ReadError);
}

}  // namespace
}  // namespace dllscope::testing
