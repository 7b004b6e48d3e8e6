// Why analyzer/pe/tables reads some things without LIEF. Each case shows a defect, and that our reader is right. When
// an upgrade of LIEF makes the first half fail, that workaround can go.
#include <memory>
#include <string>
#include <vector>

#include <LIEF/PE.hpp>
#include <LIEF/logging.hpp>
#include <catch2/catch_test_macros.hpp>

#include "analyzer/pe/tables/headers.hpp"
#include "analyzer/pe/tables/sparse_stream.hpp"
#include "tests/pe/reading.hpp"

namespace dllscope::testing {
namespace {

/// LIEF on its own, with the whole file in memory.
std::unique_ptr<LIEF::PE::Binary> plain_lief(const std::string& file) {
  LIEF::logging::disable();
  auto parsed = LIEF::PE::Parser::parse(std::vector<std::uint8_t>(file.begin(), file.end()));
  REQUIRE(parsed);
  return parsed;
}

/// LIEF without its copies of the sections.
std::unique_ptr<LIEF::PE::Binary> sparse_lief(const std::string& file) {
  const auto source = memory_source(file);
  pe::PagedFile pages(*source);
  const Binary binary = pe::decode_headers(pages, pe::read_headers(pages));
  return pe::lief_imports(pe::Image(pages, binary));
}

TEST_CASE("through the sparse stream LIEF sees the file's own names, and copies no section") {
  const auto parsed = sparse_lief(build_pe({.imports = {{"zlib.dll", {"inflate"}}}}));
  CHECK(parsed->imports()[0].name() == "zlib.dll");
  CHECK(parsed->imports()[0].entries()[0].name() == "inflate");
  CHECK(parsed->sections()[1].name() == ".rdata");
  CHECK(parsed->sections()[1].content().empty());
}

TEST_CASE("LIEF needs a copy of a whole section for delay imports, the load configuration and debug entries") {
  const std::string file =
      build_pe({.imports = {{"late.dll", {"g"}, true}}, .dependent_load_flags = 0x800, .debug_data = "RSDS"});
  const auto whole = plain_lief(file);
  const auto sparse = sparse_lief(file);
  CHECK((whole->has_delay_imports() && whole->has_configuration() && whole->has_debug()));
  CHECK_FALSE(sparse->has_delay_imports());
  CHECK_FALSE(sparse->has_configuration());
  CHECK_FALSE(sparse->has_debug());

  const Binary binary = read_sound(file);
  CHECK(binary.imports.at(0).name == "late.dll");
  CHECK(binary.dependent_load_flags == 0x800);
  CHECK(binary.debug_data.size() == 1);
}

TEST_CASE("LIEF cuts a long imported name") {
  const std::string name(5000, 'n');
  const std::string file = build_pe({.imports = {{"a.dll", {name}}}});
  CHECK(plain_lief(file)->imports()[0].entries()[0].name().size() == 4095);
  CHECK(read_sound(file).imports.at(0).symbols.at(0).name == name);
}

TEST_CASE("LIEF drops imported names that are not ASCII, and DLLs with a short name") {
  const std::string symbols = build_pe({.imports = {{"a.dll", {"maß", "f", "größe"}}}});
  CHECK(plain_lief(symbols)->imports()[0].entries().size() == 1);
  CHECK(read_sound(symbols).imports.at(0).symbols.size() == 3);

  const std::string dlls = build_pe({.imports = {{"z"}, {"größe.dll"}, {"a.dll"}}});
  CHECK(plain_lief(dlls)->imports().size() == 1);
  CHECK(read_sound(dlls).imports.size() == 3);
}

TEST_CASE("LIEF stops at the size that the import directory states, which Windows ignores") {
  const std::string file = patched(build_pe({.imports = {{"a.dll"}, {"b.dll"}}}), directory_field(1) + 4, 20);
  CHECK(plain_lief(file)->imports().size() == 1);
  CHECK(read_sound(file).imports.size() == 2);
}

TEST_CASE("LIEF takes an address outside the sections for an offset of the file") {
  std::string file = build_pe({.imports = {{"a.dll"}}, .data = "..invented"});
  const std::size_t lookup_table = data_offset(file, field_at(file, table_offset(file, 1)));
  file = patched(file, lookup_table, data_offset(file, 2 * pe_page));
  CHECK(plain_lief(file)->imports()[0].entries()[0].name() == "invented");
  CHECK(read_dll(file).damage == "the import table lies outside the file's sections");
}

TEST_CASE("LIEF misplaces a section that does not keep to the stated alignment") {
  constexpr std::size_t file_alignment = pe_optional_header + 36;
  const std::string file = patched(build_pe({.imports = {{"a.dll"}}}), file_alignment, 0x800);
  CHECK(plain_lief(file)->imports().empty());
  CHECK(read_sound(file).imports.size() == 1);
}

TEST_CASE("LIEF reads directories beyond the stated count") {
  const std::string file = patched(build_pe({.imports = {{"a.dll"}}}), directory_field(0) - 4, 1);
  CHECK(plain_lief(file)->has_imports());
  CHECK(read_sound(file).imports.empty());
  CHECK(read_sound(file).exports.find("f"));
}

TEST_CASE("LIEF drops a long exported name") {
  const std::string name(5000, 'n');
  const std::string file = build_pe({.exports = {{name}}});
  CHECK(plain_lief(file)->get_export()->entries().empty());
  CHECK(read_sound(file).exports.find(name));
}

TEST_CASE("LIEF splits a forwarder at its first dot") {
  const std::string file = build_pe({.exports = {{.name = "f", .forwarder = "mkl_rt.2.dll.f"}}});
  CHECK(plain_lief(file)->get_export()->entries()[0].forward_information().library == "mkl_rt");
  CHECK(read_sound(file).exports.forwarders()[0].target == "mkl_rt.2.dll.f");
}

TEST_CASE("LIEF keeps one name for each ordinal") {
  std::string file = build_pe({.exports = {{"a"}, {"b"}}});
  file = patched(file, data_offset(file, field_at(file, table_offset(file, 0) + 36)) + 2, 0, 2);
  CHECK(plain_lief(file)->get_export()->find_entry("b") == nullptr);
  CHECK(read_sound(file).exports.find("b"));
}

TEST_CASE("LIEF accepts a file that is cut short") {
  const std::string whole = build_pe({.imports = {{"a.dll"}}});
  const std::string file = whole.substr(0, table_offset(whole, 1));
  CHECK(plain_lief(file)->imports().empty());
  CHECK(read_dll(file).damage.starts_with("the file is cut short"));
}

}  // namespace
}  // namespace dllscope::testing
