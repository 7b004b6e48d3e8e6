#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "analyzer/base/errors.hpp"
#include "analyzer/base/paths.hpp"
#include "analyzer/input/limits.hpp"
#include "tests/input/describe.hpp"
#include "tests/input/zip_writer.hpp"
#include "tests/support/scratch_folder.hpp"

namespace dllscope::testing {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;

class Wheels {
 public:
  /// `stem` is the file name without ".whl". Returns the host path.
  std::string add(const std::string& stem, std::vector<MemberSpec> members = {}, const std::string& metadata = "") {
    const std::string name = stem.substr(0, stem.find('-'));
    members.push_back({name + "-1.dist-info/METADATA", "Name: " + name + "\n" + metadata});
    return folder.write(stem + ".whl", build_zip(members));
  }

  /// For each environment of all the wheels, its Python and the names of its wheels.
  [[nodiscard]] Lines groups() const {
    Lines lines;
    for (const input::Environment& environment : input::open_inputs({.paths = {folder.path()}}).environments) {
      lines.push_back(name_of(environment.inventory().target.python) + ":");
      for (const Distribution& each : environment.inventory().distributions) {
        lines.back() += " " + std::string(file_name(each.wheel->path));
      }
    }
    return lines;
  }

  ScratchFolder folder;
};

TEST_CASE("members lie where pip would install them") {
  Wheels wheels;
  const input::Environment environment =
      open_path(wheels.add("a-1-cp311-cp311-win_amd64",
                           {{"a/", ""},
                            {"a\\core.pyd", "core"},
                            {"a-1.data/data/Library/bin/x.dll", "x"},
                            {"a-1.data/platlib/plat.pyd", ""},
                            {"a-1.data/purelib/pure.py", ""},
                            {"a-1.data/scripts/tool.exe", ""},
                            {"a-1.data/headers/a.h", ""},
                            {"a-1.dist-info/RECORD", "a-1.data/data/Library/bin/x.dll,sha256=X,1\na/lost.dll,,\n"}}));
  CHECK(paths_of(environment) == Lines{"Include/a/a.h", "Lib/site-packages/a-1.dist-info/METADATA",
                                       "Lib/site-packages/a-1.dist-info/RECORD", "Lib/site-packages/a/core.pyd",
                                       "Lib/site-packages/plat.pyd", "Lib/site-packages/pure.py", "Library/bin/x.dll",
                                       "Scripts/tool.exe"});
  CHECK(environment.read(environment.find("Lib/site-packages/a/core.pyd")) == "core");
  CHECK(file_at(environment, "Library/bin/x.dll").recorded_sha256 == "X");
  CHECK(file_at(environment, "Library/bin/x.dll").download_size.has_value());
  CHECK(owner_of(environment, "Scripts/tool.exe") == "a");
  CHECK(environment.inventory().distributions[0].absent_files == Lines{"Lib/site-packages/a/lost.dll"});
  CHECK(diagnostics_of(environment).empty());
}

TEST_CASE("the target is the oldest Python that a wheel allows, but at least 3.9") {
  const auto [tag, wanted, target, windows] = GENERATE(table<std::string, std::string, std::string, std::string>({
      {"cp311-cp311-win_amd64", "", "3.11 x64 venv", "8.1"},
      {"cp37-cp37m-win32", "", "3.7 x86 venv", "7"},
      {"cp313-cp313t-win_arm64", "", "3.13t arm64 venv", "10"},
      {"cp37-abi3-win_amd64", "", "3.9 x64 venv", "7"},
      {"cp310-abi3-win_amd64", ">=3.8", "3.10 x64 venv", "8.1"},
      {"py2.py3-none-any", ">=3.11.2", "3.11 x64 venv", "8.1"},
      {"py3-none-win32", "<3.9", "3.8 x86 venv", "7"},
      {"cp39.cp310-none-win_amd64.win32", "", "3.9 x64 venv", "8.1"},
  }));
  Wheels wheels;
  const input::Environment environment = open_path(wheels.add("a-1-" + tag, {}, "Requires-Python: " + wanted));
  CHECK(target_of(environment) == target);
  CHECK(name_of(environment.inventory().target.oldest_windows) == windows);
}

TEST_CASE("markers see the target as the user's flags left it") {
  Wheels wheels;
  const std::string wheel = wheels.add("a-1-py3-none-any", {}, "Requires-Dist: tomli; python_version < '3.11'");
  CHECK(open_path(wheel).inventory().absent_requirements() == Lines{"tomli"});
  const auto newer = [](Target& target) { target.python = {3, 12}; };
  CHECK(open_one({.paths = {wheel}, .adjust_target = newer}).inventory().absent_requirements().empty());
}

TEST_CASE("a renamed wheel is known by its metadata") {
  ScratchFolder scratch;
  const std::string name = GENERATE("download.whl", "a-1-cp310-cp310-win32 (1).whl", "my-own-new-test-build.WHL");
  const auto environment =
      open_path(scratch.write(name, build_zip({{"a-1.dist-info/WHEEL", "Tag: cp310-cp310-win32"}})));
  CHECK(environment.inventory().distributions.at(0).name == "a");
  CHECK(target_of(environment) == "3.10 x86 venv");
}

TEST_CASE("wheels given together form one environment, even where their files collide") {
  Wheels wheels;
  const std::string first = wheels.add("a-1-cp311-cp311-win_amd64", {{"ns/x.dll", "from a"}, {"ns/__init__.py", ""}});
  const std::string second = wheels.add("b-1-py3-none-any", {{"NS/X.dll", "from b"}, {"ns/__init__.py", ""}});
  const input::Environment environment =
      open_one({.paths = GENERATE(true, false) ? Lines{first, second} : Lines{second, first, second}});
  CHECK(environment.read(environment.find("Lib/site-packages/ns/x.dll")) == "from b");
  CHECK(conflicts_of(environment) == Lines{"NS/X.dll: b over a"});
  CHECK(environment.inventory().name.ends_with(".whl and 1 more wheel"));
}

TEST_CASE("one release for several Pythons forms several environments, which share a pure wheel") {
  Wheels wheels;
  for (const char* stem :
       {"a-1-cp311-cp311-win32", "a-1-cp312-cp312-win32", "b-1-py3-none-any", "c-1-cp312-abi3-win32"})
    wheels.add(stem);
  CHECK(wheels.groups() == Lines{"3.11: a-1-cp311-cp311-win32.whl b-1-py3-none-any.whl",
                                 "3.12: a-1-cp312-cp312-win32.whl b-1-py3-none-any.whl c-1-cp312-abi3-win32.whl"});
}

TEST_CASE("two versions of one distribution, and two machines, stay apart") {
  Wheels wheels;
  for (const char* stem : {"a_b-1-py3-none-win32", "A.B-2-py3-none-win32", "c-1-py3-none-win_amd64"}) wheels.add(stem);
  CHECK(wheels.groups() ==
        Lines{"3.9: A.B-2-py3-none-win32.whl", "3.9: a_b-1-py3-none-win32.whl", "3.9: c-1-py3-none-win_amd64.whl"});
}

TEST_CASE("sdists and wheels for other systems are skipped with a note") {
  Wheels wheels;
  wheels.add("a-1-cp311-cp311-win_amd64");
  const std::string foreign = wheels.add("a-1-cp311-cp311-manylinux_2_28_x86_64");
  wheels.folder.write("a-1.tar.gz", "");
  const input::Inputs inputs = input::open_inputs({.paths = {wheels.folder.path(GENERATE("", "*"))}});
  CHECK(inputs.environments.size() == 1);
  REQUIRE(inputs.notes.size() == 2);
  CHECK_THAT(inputs.notes[1], ContainsSubstring("sdist"));
  CHECK_THAT(inputs.notes[0], ContainsSubstring("not for Windows"));
  CHECK_THROWS_AS(open_path(foreign), UsageError);
}

TEST_CASE("a damaged wheel is a diagnostic, and the others are still read") {
  Wheels wheels;
  wheels.folder.write("a-1-py3-none-any.whl", "version https://git-lfs");
  wheels.add("b-1-py3-none-any", {{"b.py", ""}});
  const input::Environment environment = open_path(wheels.folder.path());
  CHECK(owner_of(environment, "Lib/site-packages/b.py") == "b");
  CHECK_THAT(diagnostics_of(environment).at(0), StartsWith("!a-1-py3-none-any.whl: not a zip file"));
}

TEST_CASE("a member whose name leads outside is refused") {
  Wheels wheels;
  const std::string name = GENERATE("../evil.dll", "a/../../evil.dll", "..\\evil.dll", "/evil.dll", "C:\\evil.dll",
                                    "a-1.data/data/../../../evil.dll");
  const input::Environment environment = open_path(wheels.add("a-1-py3-none-any", {{name, ""}}));
  CHECK(paths_of(environment) == Lines{"Lib/site-packages/a-1.dist-info/METADATA"});
  CHECK(diagnostics_of(environment) ==
        Lines{"!a-1-py3-none-any.whl: member " + name + ": its name leads out of the installation"});
}

TEST_CASE("many unusable members give few diagnostics") {
  Wheels wheels;
  std::vector<MemberSpec> members(100, {.flags = 1});
  for (std::size_t i = 0; i < members.size(); ++i) members[i].name = std::to_string(i);
  CHECK(diagnostics_of(open_path(wheels.add("a-1-py3-none-any", members))).size() == 11);
}

TEST_CASE("of two members with one name, the later counts") {
  Wheels wheels;
  const input::Environment environment = open_path(wheels.add("a-1-py3-none-any", {{"x.py", "old"}, {"X.py", "new"}}));
  CHECK(environment.read(environment.find("Lib/site-packages/x.py")) == "new");
  CHECK_THAT(diagnostics_of(environment).at(0), ContainsSubstring("overwrites"));
}

TEST_CASE("supporting wheels are chosen to fit the target") {
  Wheels dependencies;
  dependencies.add("dep-1-cp310-cp310-win_amd64", {{"dep.pyd", "for 3.10"}});
  dependencies.add("dep-1-cp311-cp311-win_amd64", {{"dep.pyd", "for 3.11"}});
  Wheels own;
  const auto [tag, chosen] =
      GENERATE(table<std::string, std::string>({{"cp311-cp311-win_amd64", "for 3.11"}, {"py3-none-any", "for 3.10"}}));
  const input::Environment environment = open_one(
      {.paths = {own.add("a-1-" + tag, {}, "Requires-Dist: dep")}, .supporting_paths = {dependencies.folder.path()}});
  CHECK(environment.read(environment.find("Lib/site-packages/dep.pyd")) == chosen);
  CHECK(file_at(environment, "Lib/site-packages/dep.pyd").supporting);
  CHECK(environment.inventory().distributions.at(1).supporting);
  CHECK(environment.inventory().absent_requirements().empty());
}

TEST_CASE("a wheel replaces its installed version in a supporting folder") {
  const ScratchFolder installed({{"a-0.dist-info/RECORD", "a/stale.dll,,"}, {"a/stale.dll", ""}, {"other.py", ""}});
  Wheels wheels;
  const input::Environment environment =
      open_one({.paths = {wheels.add("a-1-py3-none-any")}, .supporting_paths = {installed.path()}});
  CHECK(environment.find("Lib/site-packages/a/stale.dll") == no_file);
  CHECK(file_at(environment, "Lib/site-packages/other.py").supporting);
  CHECK(environment.inventory().distributions.size() == 1);
}

TEST_CASE("loose supporting DLLs count as present on the machine") {
  const ScratchFolder toolkit(FileContents{{"cudart.dll", ""}});
  Wheels wheels;
  const input::Environment environment =
      open_one({.paths = {wheels.add("a-1-py3-none-any")}, .supporting_paths = {toolkit.path()}});
  CHECK(environment.inventory().target.assumed_dlls == Lines{"cudart.dll"});
}

TEST_CASE("names that imply too many folders are refused with the limit") {
  const auto [folder, count, limit] = GENERATE(
      table<std::string, int, std::string>({{"abcdefghijklmn/", 100, "32.0 MiB"}, {"a/", 4100, "1,000,000 folders"}}));
  std::string deep;
  for (int level = 0; level < 250; ++level) deep += folder;
  std::vector<MemberSpec> members;
  for (int i = 0; i < count; ++i) members.push_back({.name = std::to_string(i) + '/' + deep + 'x', .method = 0});
  const input::Environment environment = open_path(Wheels().add("a-1-py3-none-any", members));
  CHECK_THAT(diagnostics_of(environment).at(0), ContainsSubstring(limit));
  CHECK(paths_of(environment).empty());
}

TEST_CASE("too much Python source is refused before any is unpacked") {
  std::vector<MemberSpec> members(5, {.size = 120 * mib});
  for (std::size_t i = 0; i < members.size(); ++i) members[i].name = std::to_string(i) + ".py";
  CHECK_THAT(diagnostics_of(open_path(Wheels().add("a-1-py3-none-any", members))).at(0),
             ContainsSubstring("Python source passes the limit of 512.0 MiB"));
}

TEST_CASE("a RECORD of very many absent files is reported with the limit") {
  std::string rows;
  for (std::size_t row = 0; row < input::limits::absent_files + 5; ++row) rows += "lost,,\n";
  const input::Environment environment = open_path(Wheels().add("a-1-py3-none-any", {{"a-1.dist-info/RECORD", rows}}));
  REQUIRE(diagnostics_of(environment).size() == 1);
  CHECK_THAT(diagnostics_of(environment).front(), ContainsSubstring("100,000 absent files"));
  CHECK(environment.inventory().distributions.front().absent_files.size() == input::limits::absent_files);
}

TEST_CASE("an overlong version is reported, and that of the folder's name is taken") {
  const input::Environment environment =
      open_path(Wheels().add("a-1-py3-none-any", {}, "Version: " + std::string(300, '9')));
  CHECK_THAT(diagnostics_of(environment).at(0), ContainsSubstring("256 bytes"));
  CHECK(environment.inventory().distributions.front().version == "1");
}

}  // namespace
}  // namespace dllscope::testing
