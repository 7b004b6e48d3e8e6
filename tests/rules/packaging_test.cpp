#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "analyzer/base/units.hpp"
#include "tests/rules/checking.hpp"

namespace dllscope::testing {

using Catch::Matchers::ContainsSubstring;

namespace {

/// An archive whose symbol table holds this one name.
std::string archive(const std::string& symbol) {
  std::string table = std::string("\0\0\0\1\0\0\0\0", 8) + symbol + '\0';
  std::string size = std::to_string(table.size());
  size.resize(10, ' ');
  std::string bytes = "!<arch>\n/" + std::string(47, ' ') + size + "`\n" + table;
  bytes.resize(mib, '\n');
  return bytes;
}

}  // namespace

TEST_CASE("writable-sections reads the flag, not the name") {
  const auto with_section = [](std::uint32_t size, bool writable) {
    return check(package(extension(
        {}, {.sections = {{.name = ".nv_fatb", .contents = "x", .virtual_size = size, .writable = writable}}})));
  };
  const Finding finding = only(with_section(32 * mib, true), "writable-sections");
  CHECK_THAT(finding.message, ContainsSubstring(".nv_fatb is 32.0 MiB"));
  CHECK_THAT(finding.symptom, ContainsSubstring("1455"));
  CHECK(with_section(31 * mib, true).findings.empty());
  CHECK(with_section(160 * mib, false).findings.empty());
}

TEST_CASE("duplicate-binary blames the copy that nothing loads") {
  const auto twice = [](std::uint64_t size) {
    const std::string library = build_pe({.data = std::string(size, 'x')});
    return found(check(package(extension({"b.dll"}), {{"a/b.dll", library}, {"a/a_bin/b.dll", library}})),
                 "duplicate-binary");
  };
  CHECK(twice(64 * kib) == Lines{"warning a/a_bin/b.dll"});
  CHECK(twice(32 * kib).empty());
}

TEST_CASE("build-leftover goes by the contents") {
  const Analysis analysis =
      check(package(extension(), {{"a/static.lib", archive("f")},
                                  {"a/import.lib", archive("__imp_f")},
                                  {"a/program.pdb", "Microsoft C/C++ MSF 7.00" + std::string(2 * mib, ' ')},
                                  {"a/small.pdb", "Microsoft C/C++ MSF 7.00"},
                                  {"a/protein.pdb", "HEADER" + std::string(2 * mib, ' ')}}));
  CHECK(found(analysis, "build-leftover") == Lines{"warning a/program.pdb", "warning a/static.lib"});
}

TEST_CASE("unstripped-binary counts COFF symbols, but not Intel's .debug_o") {
  CHECK(found(check(package(extension({}, {.coff_symbols = 60'000}))), "unstripped-binary") ==
        Lines{"note a/_core.pyd"});
  CHECK(check(package(extension({}, {.sections = {{".debug_o", std::string(2 * mib, 'x')}}}))).findings.empty());
}

TEST_CASE("upload-limit fires past 100 MiB") {
  const auto of_size = [](std::uint64_t size) {
    return found(
        check(package(extension()), {}, {.distributions = {{.name = "a", .wheel = PackageFile{"dist/a-1.whl", size}}}}),
        "upload-limit");
  };
  CHECK(of_size((100 * mib) + 1) == Lines{"warning a-1.whl"});
  CHECK(of_size(100 * mib).empty());
}

TEST_CASE("long-path counts characters, and states its assumption") {
  const auto named = [](std::size_t letters, const std::string& letter) {
    std::string path = "a/";
    for (std::size_t count = 0; count < letters; ++count) path += letter;
    return check(package(extension(), {{path, ""}}));
  };
  CHECK_THAT(only(named(157, "x"), "long-path").message,
             ContainsSubstring("260 characters") && ContainsSubstring("assuming 100"));
  CHECK(named(156, "x").findings.empty());
  CHECK(named(156, "\xE4\xB8\xAD").findings.empty());
}

TEST_CASE("file-conflict is an error, except for stray files") {
  const auto conflict_in = [](const std::string& path) {
    return found(check({{path, ""}}, {}, {.distributions = {{.name = "a"}, {.name = "b"}}, .conflicts = {{0, 0, 1}}}),
                 "file-conflict");
  };
  CHECK(conflict_in("a/__init__.py") == Lines{"error a/__init__.py"});
  CHECK(conflict_in("LICENSE.txt") == Lines{"warning LICENSE.txt"});
  CHECK(conflict_in("tests/__init__.py") == Lines{"warning tests/__init__.py"});
}

TEST_CASE("record-mismatch spares .pyc files and conda's distributions") {
  Inventory inventory{.distributions = {{.name = "a", .absent_files = {"a/gone.py", "a/gone.pyc"}}}};
  CHECK(found(check(package(extension()), {}, inventory), "record-mismatch") == Lines{"warning a/gone.py"});
  inventory.distributions.front().installed_by_conda = true;
  CHECK(check(package(extension()), {}, inventory).findings.empty());
}

TEST_CASE("unreferenced-dll takes any mention as a reference") {
  const Analysis analysis = check(package(extension({"linked.dll"}, {.data = std::string("named.dll") + '\0'}),
                                          {{"a/load.py", "def load():\n  return 'mentioned.dll'"},
                                           {"a/linked.dll", linking({})},
                                           {"a/named.dll", linking({})},
                                           {"a/mentioned.dll", linking({})},
                                           {"a/plugins/style.dll", linking({})},
                                           {"a/spare.dll", linking({})}}));
  CHECK(found(analysis, "unreferenced-dll") == Lines{"note a/spare.dll"});
}

}  // namespace dllscope::testing
