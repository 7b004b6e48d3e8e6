// What a wheel's tags promise: Pythons, a machine and versions of Windows.

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "analyzer/base/errors.hpp"
#include "rules/table.hpp"
#include "tests/rules/checking.hpp"

namespace dllscope::testing {
namespace {

using Catch::Matchers::ContainsSubstring;

Inventory tagged(const char* python, const char* abi, PythonVersion target, const char* requires_python = "",
                 const char* platform = "win_amd64") {
  return {.target = {.python = target},
          .distributions = {{.name = "a",
                             .requires_python = requires_python,
                             .tags = {{python, abi, platform}},
                             .wheel = PackageFile{"a.whl", 1}}}};
}

FileContents package_with(const std::string& name, std::string core) {
  return {{"a/__init__.py", "from . import _core"}, {"a/" + name, std::move(core)}};
}

}  // namespace

TEST_CASE("Every rule shows a bad and a good example") {
  for (const rules::Rule* rule : rules::all_rules()) {
    CAPTURE(rule->info.id);
    CHECK((!rule->info.bad.empty() && !rule->info.good.empty() && rule->info.bad != rule->info.good));
  }
}

TEST_CASE("newer-python goes by the oldest Python that can install the wheel") {
  const FileContents files = package(extension({}, {.imports = {{"python3.dll", {"PyList_New", "PyType_GetName"}}}}));
  const Analysis early = check(files, {}, tagged("cp38", "abi3", {3, 9}));
  CHECK(only(early, "newer-python").severity == Severity::error);
  CHECK(only(early, "newer-python").message ==
        "a/_core.pyd needs Python 3.11 for PyType_GetName in python3.dll, but can be installed on 3.8");
  CHECK(early.loads.front().fatal_failure() != nullptr);
  CHECK(check(files, {}, tagged("cp311", "abi3", {3, 11})).findings.empty());
  CHECK(check(files, {}, tagged("cp38", "abi3", {3, 11}, ">=3.11")).findings.empty());
}

TEST_CASE("wrong-python fires for tags that promise more Pythons than the files serve") {
  const FileContents named = package_with("_core.cp312-win_amd64.pyd", extension({"python3.dll"}));
  const Finding finding = only(check(named, {}, tagged("cp312", "abi3", {3, 12})), "wrong-python");
  CHECK(finding.severity == Severity::error);
  CHECK_THAT(finding.message, ContainsSubstring("also promise Python 3.13"));
  CHECK(found(check(package(extension({"python312.dll"})), {}, tagged("py3", "none", {3, 12})), "wrong-python") ==
        Lines{"error a/_core.pyd"});
  CHECK(check(named, {}, tagged("cp312", "cp312", {3, 12})).findings.empty());
  CHECK(check(named, {}, tagged("py3", "none", {3, 12}, "==3.12.*")).findings.empty());
}

TEST_CASE("wrong-python fires for a suffix that Windows never tries") {
  CHECK(found(check(package_with("_core.abi3.pyd", extension({"python3.dll"}))), "wrong-python") ==
        Lines{"error a/_core.abi3.pyd"});
}

TEST_CASE("wrong-python fires for a bundled interpreter, and not for a stray copy of the true one") {
  const std::string interpreter = build_pe({.exports = {{"PyList_New"}, {"Py_Initialize"}}});
  const auto linked_to = [&](const std::string& dll) {
    return check(package(extension({}, {.imports = {{dll, {"PyList_New"}}}}), {{"a/" + dll, interpreter}}));
  };
  CHECK(found(linked_to("python312-0123456789abcdef.dll"), "wrong-python") == Lines{"error a/_core.pyd"});
  CHECK(found(linked_to("runtime.dll"), "wrong-python") == Lines{"error a/_core.pyd"});
  CHECK(found(linked_to("python312.dll"), "wrong-python").empty());
}

TEST_CASE("Every Python from 3.15 has python3t.dll") {
  const FileContents files = package(extension({"python3t.dll"}));
  CHECK(check(files, {}, {.target = {.python = {3, 15}}}).findings.empty());
  CHECK(found(check(files, {}, {.target = {.python = {3, 14}}}), "missing-dll") == Lines{"error a/_core.pyd"});
}

TEST_CASE("stray-build names what no promised Python loads, and that is out of reach") {
  FileContents files = package_with("_core.cp312-win_amd64.pyd", extension({"python312.dll"}));
  files["a/__init__.py"] += "\ndef f():\n  return '_core.cp39-win_amd64.pyd', 'x86/b.dll'";
  files.insert({{"a/_core.cp39-win_amd64.pyd", extension({"python39.dll"})},
                {"a/libb.so", "\177ELF"},
                {"a/x64/b.dll", linking({})},
                {"a/x86/b.dll", build_pe({.machine = Machine::x86})}});
  const auto reach_of = [](const Analysis& analysis, const char* path) {
    const std::vector<File>& all = analysis.inventory->files;
    return analysis.ledger.nearest_reach(static_cast<FileId>(std::ranges::find(all, path, &File::path) - all.begin()));
  };
  const Analysis analysis = check(files, {}, tagged("cp312", "cp312", {3, 12}));
  CHECK_THAT(only(analysis, "stray-build").message, ContainsSubstring("Linux, cp39-win_amd64 and x86"));
  CHECK(only(analysis, "stray-build").other_paths.size() == 2);
  CHECK(reach_of(analysis, "a/_core.cp39-win_amd64.pyd") == Reach::no_reference);
  CHECK(reach_of(analysis, "a/x86/b.dll") == Reach::no_reference);

  const Analysis universal = check(files, {}, tagged("py3", "none", {3, 12}, "", "any"));
  CHECK(found(universal, "stray-build").empty());
  CHECK(reach_of(universal, "a/x86/b.dll") == Reach::first_use);
}

TEST_CASE("ARM64X fits only arm64, and ARM64EC nothing") {
  const auto wrong = [](Machine target, Machine header) {
    const FileContents files = package(extension({"b.dll"}, {.machine = target}),
                                       {{"a/b.dll", build_pe({.machine = header, .hybrid = true})}});
    const Analysis analysis = check(files, {}, {.target = {.machine = target}});
    const bool fails = analysis.loads.front().fatal_failure() != nullptr;
    CHECK(found(analysis, "wrong-machine") == (fails ? Lines{"error a/b.dll"} : Lines{}));
    return fails;
  };
  CHECK_FALSE(wrong(Machine::arm64, Machine::arm64));
  CHECK(wrong(Machine::x64, Machine::arm64));
  CHECK(wrong(Machine::x86, Machine::arm64));
  CHECK(wrong(Machine::x64, Machine::x64));
  CHECK(wrong(Machine::arm64, Machine::x64));
}

TEST_CASE("newer-windows compares builds, for DLLs, API sets and functions") {
  const auto is_too_new = [](const ImportSpec& import, const char* windows) {
    const Analysis analysis = check(package(extension({}, {.imports = {import}})), {},
                                    {.target = {.oldest_windows = parse_windows_version(windows)}});
    CHECK(found(analysis, "missing-dll").empty());
    return !found(analysis, "newer-windows").empty();
  };
  CHECK(is_too_new({"DXCore.dll"}, "Server 2019"));
  CHECK_FALSE(is_too_new({"DXCore.dll"}, "server2022"));
  CHECK_FALSE(is_too_new({.dll = "dxcore.dll", .delay = true}, "7"));
  CHECK(is_too_new({"api-ms-win-core-winrt-l1-1-0.dll"}, "7"));
  CHECK_FALSE(is_too_new({"api-ms-win-core-winrt-l1-1-0.dll"}, "8"));
  CHECK(is_too_new({"kernel32.dll", {"CreatePseudoConsole"}}, "17134"));
  CHECK_FALSE(is_too_new({"kernel32.dll", {"CreatePseudoConsole"}}, "10.0.17763"));
  CHECK_FALSE(is_too_new({"winsqlite3.dll"}, "10"));
}

TEST_CASE("A version of Windows reads back from its name") {
  for (const char* name : {"7", "8.1", "10", "10.0.19041", "11"}) CHECK(name_of(parse_windows_version(name)) == name);
  for (const char* name : {"", "9", "server2020", "19041x", "-1"})
    CHECK_THROWS_AS(parse_windows_version(name), UsageError);
}

TEST_CASE("reserved-name finds devices in any case, folder and suffix") {
  const auto with = [](const char* path) { return found(check(package(extension(), {{path, ""}})), "reserved-name"); };
  CHECK(with("a/aux.py") == Lines{"error a/aux.py"});
  CHECK(with("a/Com1/x.txt") == Lines{"error a/Com1/x.txt"});
  CHECK(with("a/what?.txt") == Lines{"error a/what?.txt"});
  CHECK(with("a/notes.") == Lines{"warning a/notes."});
  for (const char* path : {"a/auxiliary.py", "a/com10.py", "a/com.py", "a/x.aux"}) CHECK(with(path).empty());
}

}  // namespace dllscope::testing
