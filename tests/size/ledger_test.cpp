#include "analyzer/size/ledger.hpp"

#include <algorithm>
#include <map>
#include <random>
#include <string>

#include <catch2/catch_test_macros.hpp>

#include "analyzer/model/footprint.hpp"
#include "analyzer/pe/read_binaries.hpp"
#include "analyzer/size/group.hpp"
#include "tests/support/memory_environment.hpp"
#include "tests/support/pe_builder.hpp"

namespace dllscope::size {
namespace {

using testing::build_pe;

Analysis analysis_of(const testing::FileContents& files, Inventory inventory = {}) {
  const input::Environment environment = testing::memory_environment(files, std::move(inventory));
  Analysis analysis{Examination{.inventory = environment.shared_inventory(),
                                .binaries = std::make_shared<const Binaries>(pe::read_binaries(environment))}};
  analysis.ledger = make_ledger(environment, *analysis.binaries, analysis.diagnostics);
  return analysis;
}

std::map<ContentKind, std::uint64_t> by_kind(std::span<const Portion> portions) {
  std::map<ContentKind, std::uint64_t> sizes;
  for (const Portion& portion : portions) sizes[portion.kind] += portion.disk_size;
  return sizes;
}

ContentKind kind_of(const std::string& name, const std::string& contents) {
  return analysis_of({{name, contents}}).ledger.portions.at(0).kind;
}

std::string archive_defining(const std::string& symbol) {
  return "!<arch>\n/" + std::string(59, ' ') + std::string("\0\0\0\1\0\0\0\0", 8) + symbol + '\0';
}

void check_parts_add_up(const SizeGroup& group) {
  if (group.parts.empty()) return;
  SizeGroup sum;
  for (const SizeGroup& part : group.parts) {
    sum.disk_size += part.disk_size;
    sum.mapped_size += part.mapped_size;
    check_parts_add_up(part);
  }
  REQUIRE(sum.disk_size == group.disk_size);
  REQUIRE(sum.mapped_size == group.mapped_size);
}

TEST_CASE("each part of a binary has its kind") {
  const Analysis analysis =
      analysis_of({{"a.dll", build_pe({.code = std::string(1024, '\xC3'),
                                       .sections = {{".data", std::string(512, 'd'), 0x5000, false, true}},
                                       .coff_symbols = 10,
                                       .certificate = std::string(64, 'c'),
                                       .overlay = std::string(4000, 'o')})}});
  auto sizes = by_kind(analysis.ledger.portions);
  CHECK(sizes[ContentKind::code] == 1024);
  CHECK(sizes[ContentKind::writable_data] == 512);
  CHECK(sizes[ContentKind::signature] == analysis.binaries->begin()->certificate.size);
  CHECK(sizes[ContentKind::debug_data] >= 180);
  CHECK(sizes[ContentKind::overlay] >= 4000);
  CHECK(sizes[ContentKind::overlay] < 4008);
}

TEST_CASE("GPU code is carved out of its section, by architecture") {
  const Binary binary{.mapped_size = 0x2000,
                      .sections = {{".nv_fatb", 0x1000, 1000, 512, 1024}},
                      .gpu_code = {{0, "sm_75", 1, 300}, {0, "sm_86", 1, 600}}};
  std::map<std::string, std::uint64_t> sizes;
  for (const Portion& portion : binary_portions(binary, 1536)) {
    sizes[std::string(name_of(portion.kind)) + portion.architecture] = portion.disk_size;
  }
  CHECK(sizes ==
        decltype(sizes){{"headers", 512}, {"read-only-data", 124}, {"gpu-codesm_75", 300}, {"gpu-codesm_86", 600}});
}

TEST_CASE("a binary's portions add up, however its tables overlap") {
  std::mt19937 random(11);
  const auto number = [&] { return static_cast<std::uint32_t>(random() % 20000); };
  for (int round = 0; round < 1000; ++round) {
    Binary binary{.mapped_size = number(), .headers_size = number()};
    for (std::size_t count = random() % 6; count > 0; --count) {
      binary.sections.push_back({".s", number(), number(), number(), number()});
      binary.debug_data.push_back({number(), number()});
      binary.gpu_code.push_back({number() % 6, "sm_86", 1, number()});
    }
    binary.certificate = {number(), number()};
    binary.resources = {number(), number()};
    const std::uint64_t file_size = number();
    Portion sum;
    for (const Portion& portion : binary_portions(binary, file_size)) {
      REQUIRE(portion.disk_size <= file_size);
      REQUIRE(portion.mapped_size <= binary.mapped_size);
      sum.disk_size += portion.disk_size;
      sum.mapped_size += portion.mapped_size;
    }
    REQUIRE(sum.disk_size == file_size);
    REQUIRE(sum.mapped_size == binary.mapped_size);
  }
}

TEST_CASE("libraries and program databases are told by their contents") {
  CHECK(kind_of("a.lib", archive_defining("compute")) == ContentKind::static_library);
  CHECK(kind_of("a.LIB", archive_defining("__IMPORT_DESCRIPTOR_a")) == ContentKind::import_library);
  CHECK(kind_of("liba.dll.a", archive_defining("__imp_compute")) == ContentKind::import_library);
  CHECK(kind_of("cut.lib", archive_defining("compute").substr(0, 70)) == ContentKind::static_library);
  CHECK(kind_of("cells.lib", "library (cells) {}") == ContentKind::other);
  CHECK(kind_of("a.pdb", "Microsoft C/C++ MSF 7.00\r\n") == ContentKind::pdb);
  CHECK(kind_of("1abc.pdb", "HEADER    HYDROLASE") == ContentKind::other);
  CHECK(kind_of("a.py", "") == ContentKind::python);
  CHECK(kind_of("damaged.dll", build_pe().substr(0, 600)) == ContentKind::other);
}

TEST_CASE("the commit charge is the writable pages and those of the import addresses") {
  Binary binary{.sections = {{.virtual_address = 0x1000, .virtual_size = 0x800},
                             {.virtual_address = 0x2000, .virtual_size = 0x2001, .writable = true},
                             {.virtual_address = 0x5000, .virtual_size = 0x1000, .writable = true, .shared = true}}};
  CHECK(commit_charge(binary) == 0x3000);
  binary.imports = {{.symbols = {{.slot = 0x1000}, {.slot = 0x1008}, {.slot = 0x2000}}}};
  CHECK(commit_charge(binary) == 0x4000);
}

TEST_CASE("parts add up to the whole in every grouping, folded or not") {
  std::mt19937 random(3);
  testing::FileContents files;
  for (int file = 0; file < 30; ++file) {
    const std::string stem = std::string(1, static_cast<char>('a' + random() % 5)) + "/f" + std::to_string(file);
    const std::string filler(random() % 3000, 'x');
    const std::string binary = build_pe({.data = filler, .overlay = filler});
    files[stem + (file % 2 == 0 ? ".dll" : ".py")] = file % 2 == 0 ? binary : filler;
  }
  const Analysis analysis = analysis_of(files, {.distributions = {{.name = "a"}, {.name = "b"}, {.name = "c"}}});
  using enum Grouping;
  std::vector<Grouping> by{distribution, file, section, kind, reach};
  do {
    for (const std::size_t top : {0, 1}) {
      const SizeTable table = group_sizes(analysis, {.by = by, .top = top, .inner_top = top});
      REQUIRE(table.total.disk_size == analysis.inventory->total_size());
      REQUIRE(table.total.files == files.size());
      check_parts_add_up(table.total);
    }
  } while (std::ranges::next_permutation(by).found);
}

TEST_CASE("groups stand largest first, and the tail is one row") {
  Analysis analysis = analysis_of({{"a", "1"}, {"b", "4444"}, {"c", "22"}, {"d", "333"}});
  const auto rows = [&] {
    std::string text;
    for (const SizeGroup& part : group_sizes(analysis, {.by = {Grouping::file}, .top = 2}).total.parts) {
      text += part.name + '=' + std::to_string(part.disk_size) + ' ';
    }
    return text;
  };
  CHECK(rows() == "b=4 d=3 (2 more)=3 ");
  analysis.edits.removed = {1};
  CHECK(rows() == "d=3 c=2 a=1 ");
}

}  // namespace
}  // namespace dllscope::size
