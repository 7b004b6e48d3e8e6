#include <memory>
#include <random>
#include <string>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "analyzer/pe/limits.hpp"
#include "analyzer/pe/startup/startup_reader.hpp"
#include "analyzer/pe/table_budget.hpp"
#include "tests/pe/reading.hpp"

namespace dllscope::testing {
namespace {

using Catch::Matchers::ContainsSubstring;

constexpr std::uint32_t far_away = 0x700000;

std::string damage_of(std::string bytes) { return read_dll(std::move(bytes)).damage; }

std::string full_file() {
  return build_pe({.imports = {{"a.dll", {"x", "#3"}}, {"b.dll", {"y"}, true}},
                   .exports = {{"f"}, {.name = "g", .forwarder = "a.x"}},
                   .file_version = "1.2.3.4",
                   .dependent_load_flags = 0x800,
                   .coff_symbols = 2,
                   .certificate = "signed by someone",
                   .debug_data = "RSDS",
                   .relocations = true});
}

/// Storage whose files fail their checksum, and vanish once they were opened a number of times.
class FailingStorage : public input::Storage {
 public:
  FailingStorage(std::string bytes, int openings, bool corrupt)
      : bytes_(std::move(bytes)), openings_(openings), corrupt_(corrupt) {}

  [[nodiscard]] std::unique_ptr<input::ByteSource> open(FileId /*file*/) const override {
    if (openings_-- <= 0) throw ReadError("it is gone");
    return corrupt_ ? std::make_unique<Corrupt>(bytes_) : memory_source(bytes_);
  }

 private:
  struct Corrupt : input::ByteSource {
    explicit Corrupt(const std::string& bytes) : sound(memory_source(bytes)) {}
    [[nodiscard]] std::uint64_t size() const override { return sound->size(); }
    void read(std::uint64_t offset, std::span<char> out) override { sound->read(offset, out); }
    void verify() override { throw ReadError("wrong checksum"); }
    std::unique_ptr<input::ByteSource> sound;
  };

  std::string bytes_;
  mutable int openings_;
  bool corrupt_;
};

input::Environment failing_environment(int openings, bool corrupt) {
  const std::string bytes = build_pe({.exports = {{"PyInit_a"}}});
  return {Inventory{.files = {{.path = "a.pyd", .size = bytes.size()}}},
          std::make_unique<FailingStorage>(bytes, openings, corrupt)};
}

TEST_CASE("a file that is no binary at all says what it is") {
  CHECK(damage_of("") == "the file is empty");
  CHECK_THAT(damage_of("version https://git-lfs.github.com/spec/v1\noid sha256:0\n"),
             ContainsSubstring("Git LFS pointer"));
  CHECK_THAT(damage_of("\xEF\xBB\xBF\r\n<!DOCTYPE html>"), ContainsSubstring("HTML"));
  CHECK_THAT(damage_of(std::string(5000, '\0')), ContainsSubstring("zeros"));
  CHECK_THAT(damage_of("hello"), ContainsSubstring("not a PE file"));
}

TEST_CASE("a file cut at any byte is reported, unless it has only lost its whole certificate") {
  const std::string file = full_file();
  std::vector<std::size_t> unnoticed;
  for (std::size_t size = 2; size < file.size(); ++size) {
    if (damage_of(file.substr(0, size)).find("cut short") == std::string::npos) unnoticed.push_back(size);
  }
  CHECK(unnoticed == std::vector<std::size_t>{read_sound(file).certificate.start});
}

TEST_CASE("pointers that a tool left behind are no damage") {
  const std::string file = build_pe({.data = std::string(100, '\x7F')});
  const std::uint32_t in_data = field_at(file, section_header(1) + 20);
  const auto with_symbols = [&](std::uint32_t start, std::uint32_t count) {
    return patched(patched(file, pe_file_header + 8, start), pe_file_header + 12, count);
  };
  CHECK(read_sound(with_symbols(in_data, 3)).coff_symbols.size == 0);
  CHECK(read_sound(with_symbols(far_away, 0)).coff_symbols.size == 0);
  CHECK(
      read_sound(patched(patched(file, directory_field(4), in_data), directory_field(4) + 4, 5000)).certificate.size ==
      0);
}

TEST_CASE("a file that ends in zeros is reported") {
  const std::string file = full_file();
  const auto zeroed_from = [&](std::size_t start) {
    return file.substr(0, start) + std::string(file.size() - start, '\0');
  };
  const Binary binary = read_sound(file);
  CHECK(damage_of(zeroed_from(binary.certificate.start)) == "the certificate is blank");
  CHECK(damage_of(zeroed_from(binary.relocations.start)) == "the relocation table is blank");
  CHECK(damage_of(zeroed_from(table_offset(file, 1))) == "the import table is blank");
  const std::string exporter = build_pe();
  CHECK(damage_of(std::string(exporter).replace(table_offset(exporter, 0), 40, 40, '\0')) ==
        "the export table is blank");
}

TEST_CASE("broken headers are named") {
  const std::string file = full_file();
  CHECK(damage_of(patched(file, 0x40, 0x5858)) == "the PE signature is missing");
  CHECK_THAT(damage_of(patched(file, 0x3C, 0xFFFFFFF0)), ContainsSubstring("PE header ends at"));
  CHECK_THAT(damage_of(patched(file, pe_optional_header, 0x107, 2)), ContainsSubstring("neither PE32 nor PE32+"));
  CHECK(damage_of(patched(file, pe_file_header + 16, 8, 2)) == "the optional header is too small");
  CHECK(damage_of(patched(file, section_header(1) + 12, pe_page)) == "section 2 overlaps an earlier one");
  CHECK(damage_of(patched(file, section_header(3) + 8, far_away)) == "section 4 lies outside the image");
  CHECK_THAT(damage_of(patched(file, pe_file_header + 12, 0xFFFFFFFF)), ContainsSubstring("symbol table ends at"));
}

TEST_CASE("a directory that points outside the sections is named") {
  const std::string file = full_file();
  const auto misdirected = [&](std::size_t directory) {
    return damage_of(patched(file, directory_field(directory), far_away));
  };
  CHECK(misdirected(0) == "the export table lies outside the file's sections");
  CHECK_THAT(misdirected(1), ContainsSubstring("import table lies outside"));
  CHECK_THAT(misdirected(2), ContainsSubstring("resource table lies outside"));
  CHECK_THAT(misdirected(5), ContainsSubstring("relocation table lies outside"));
  CHECK_THAT(misdirected(6), ContainsSubstring("debug directory lies outside"));
  CHECK_THAT(misdirected(10), ContainsSubstring("load configuration lies outside"));
  CHECK_THAT(misdirected(13), ContainsSubstring("import table lies outside"));
}

TEST_CASE("names and thunks that point outside the sections are named") {
  const std::string file = full_file();
  const std::size_t imports = table_offset(file, 1);
  const std::size_t exports = table_offset(file, 0);
  const auto array = [&](std::size_t field) { return data_offset(file, field_at(file, field)); };
  CHECK_THAT(damage_of(patched(file, imports, far_away)), ContainsSubstring("import table lies outside"));
  CHECK_THAT(damage_of(patched(file, imports + 12, far_away)),
             ContainsSubstring("a name in the import table lies outside"));
  CHECK_THAT(damage_of(patched(file, array(imports), far_away)), ContainsSubstring("import table lies outside"));
  CHECK(damage_of(patched(file, array(imports + 12), 0, 1)) == "a name in the import table is empty");
  CHECK_THAT(damage_of(patched(file, array(exports + 32), far_away)),
             ContainsSubstring("a name in the export table lies outside"));
  CHECK(damage_of(patched(file, array(exports + 36), 99, 2)) == "a name in the export table has no address");
}

TEST_CASE("a thunk at the very end of the address space does not wrap round to the headers") {
  const std::string file = full_file();
  const std::size_t thunk = data_offset(file, field_at(file, table_offset(file, 1)));
  for (const std::uint64_t address : {~std::uint64_t{0}, ~std::uint64_t{1}}) {
    CHECK_THAT(damage_of(patched(file, thunk, address, 8)), ContainsSubstring("import table lies outside"));
  }
}

TEST_CASE("huge counts are refused with their limit") {
  const std::string file = full_file();
  CHECK(damage_of(patched(file, pe_file_header + 2, 0xFFFF, 2)) ==
        "it has more than 1,000 sections, which is the limit");
  CHECK_THAT(damage_of(patched(file, table_offset(file, 0) + 20, 0xFFFFFFFF)), ContainsSubstring("1,000,000 exports"));
  CHECK_THAT(damage_of(patched(file, table_offset(file, 0) + 24, 900'000)),
             ContainsSubstring("export table lies outside"));
  CHECK_THAT(damage_of(patched(file, directory_field(6) + 4, 0xFFFFFFFF)), ContainsSubstring("64 debug entries"));
  const auto importing = [](std::size_t dlls, std::size_t symbols) {
    return damage_of(
        build_pe({.imports = std::vector(dlls, ImportSpec{"a.dll", std::vector<std::string>(symbols, "#1")})}));
  };
  CHECK(importing(pe::most_imported_dlls, 1).empty());
  CHECK_THAT(importing(pe::most_imported_dlls + 1, 1), ContainsSubstring("4,096 imported DLLs"));
  CHECK(importing(1, pe::most_symbols_from_one_dll).empty());
  CHECK_THAT(importing(1, pe::most_symbols_from_one_dll + 1), ContainsSubstring("65,535 symbols from one DLL"));
  CHECK_THAT(damage_of(build_pe({.imports = {{std::string(1025, 'a')}}})), ContainsSubstring("1,024 bytes"));
  CHECK_THAT(damage_of(build_pe({.exports = {{.forwarder = std::string(70'000, 'a')}}})),
             ContainsSubstring("65,536 bytes"));
}

TEST_CASE("binaries that are each within the limits can spend the budget together") {
  const auto copies_to_spend = [](const Binary& binary) {
    pe::TableBudget budget;
    int copies = 0;
    for (; !budget.is_spent() && copies < 1000; ++copies) budget.charge(binary);
    return copies;
  };
  CHECK(copies_to_spend({.imports = std::vector<Import>(4000)}) == 63);
  CHECK(copies_to_spend({.imports = {{.symbols = {{.name = std::string(mib, 'a')}}}}}) == 384);
  CHECK(copies_to_spend(read_sound(build_pe({.exports = std::vector<ExportSpec>(60'000)}))) == 168);
}

TEST_CASE("once the budget is spent, every binary is refused, whichever were read first") {
  const std::string library = build_pe({.imports = std::vector(4000, ImportSpec{"a.dll", {"#1"}})});
  FileContents files{{"small.dll", build_pe()}};
  for (int copy = 0; copy < 63; ++copy) files[std::to_string(copy) + ".dll"] = library;
  const Binaries binaries = pe::read_binaries(memory_environment(files));
  CHECK(binaries.size() == files.size());
  for (const Binary& binary : binaries) REQUIRE_THAT(binary.damage, ContainsSubstring("250,000 imported DLLs"));
}

TEST_CASE("descriptors that share one long list of symbols are refused") {
  PeSpec spec{.imports = std::vector(1000, ImportSpec{"a.dll"})};
  spec.imports[0].symbols.assign(60'000, "#1");
  std::string file = build_pe(spec);
  const std::size_t table = table_offset(file, 1);
  for (std::size_t copy = 1; copy < spec.imports.size(); ++copy)
    file.replace(table + 20 * copy, 20, file.substr(table, 20));
  CHECK_THAT(damage_of(file), ContainsSubstring("500,000 imported symbols"));
}

TEST_CASE("exports that share one long name are refused") {
  PeSpec spec{.exports = std::vector(100, ExportSpec{"z"})};
  spec.exports[0].name.assign(100'000, 'a');
  std::string file = build_pe(spec);
  const std::size_t names = data_offset(file, field_at(file, table_offset(file, 0) + 32));
  for (std::size_t copy = 1; copy < spec.exports.size(); ++copy)
    file.replace(names + 4 * copy, 4, file.substr(names, 4));
  CHECK_THAT(damage_of(file), ContainsSubstring("the names in the export table pass"));
}

TEST_CASE("a tree of resources that is nested without end is no damage") {
  constexpr std::uint32_t subdirectory = 0x80000000;
  std::string tree;
  while (tree.size() < 4 * mib) {
    tree += std::string(14, '\0') + little_endian(1, 2) + little_endian(16) +
            little_endian(subdirectory + tree.size() + 24);
  }
  const std::string file = build_pe({.data = tree});
  CHECK(read_sound(patched(patched(file, directory_field(2), 2 * pe_page), directory_field(2) + 4, 24))
            .file_version.empty());
}

TEST_CASE("random changes give either a cause or sections inside the file") {
  const std::string sound = full_file();
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    std::string file = sound;
    for (int change = 0; change < 4; ++change) file[2 + random() % (file.size() - 2)] = static_cast<char>(random());
    for (const Binary& binary : pe::read_binaries(memory_environment({{"a.dll", file}}), Facts::all())) {
      REQUIRE((binary.damage.empty() || binary.sections.empty()));
      for (const Section& section : binary.sections) {
        REQUIRE((section.file_size == 0 || std::uint64_t{section.file_offset} + section.file_size <= file.size()));
      }
    }
  }
}

TEST_CASE("one damaged file does not hide the others") {
  const Binaries binaries = pe::read_binaries(memory_environment({{"a.dll", "MZ"}, {"b.dll", build_pe()}}));
  CHECK_FALSE(binaries.find(0)->damage.empty());
  CHECK(binaries.find(1)->exports.find("f"));
}

TEST_CASE("a file that cannot be opened or fails its checksum is damaged") {
  CHECK(pe::read_binaries(failing_environment(0, false)).find(0)->damage == "it is gone");
  CHECK(pe::read_binaries(failing_environment(1, true)).find(0)->damage == "wrong checksum");
}

TEST_CASE("a file that vanishes before its code is read is a failure") {
  const input::Environment environment = failing_environment(1, false);
  const Binaries binaries = pe::read_binaries(environment);
  const auto startup = pe::make_startup_reader(environment, binaries);
  CHECK(startup->failures().empty());
  CHECK(startup->imports(0, "a").empty());
  CHECK(startup->failures() == std::vector<Diagnostic>{{"a.pyd", "its start-up code cannot be read: it is gone"}});
}

}  // namespace
}  // namespace dllscope::testing
