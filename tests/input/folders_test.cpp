#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "analyzer/base/errors.hpp"
#include "analyzer/input/tree/digest.hpp"
#include "tests/input/describe.hpp"
#include "tests/support/pe_builder.hpp"
#include "tests/support/scratch_folder.hpp"

namespace dllscope::testing {
namespace {

using Catch::Matchers::ContainsSubstring;

const FileContents venv = {
    {"pyvenv.cfg", "\xEF\xBB\xBFhome = C:\\Python\r\nversion = 3.10.4\r\n"},
    {"Library/bin/mkl.dll", "MZ"},
    {"Lib/site-packages/mkl-1.0.dist-info/RECORD", "..\\..\\Library\\bin\\mkl.dll,sha256=abc,2\r\n"},
    {"Lib/site-packages/fast/__init__.py", ""},
    {"Lib/site-packages/fast/moved.py", ""},
    {"Lib/site-packages/fast-2.0.dist-info/METADATA",
     "\xEF\xBB\xBFName: Fast.Math\r\nVersion: 2.0\r\nRequires-Dist: mkl\r\nRequires-Dist: tbb; os_name == 'nt'\r\n"
     "Requires-Dist: old; python_version < '3.10'\r\n"},
    {"Lib/site-packages/fast-2.0.dist-info/WHEEL", "Tag: cp310-cp310-win32\r\n"},
    {"Lib/site-packages/fast-2.0.dist-info/RECORD",
     "\xEF\xBB\xBF"
     "FAST/__init__.py,,\r\nfast/gone.dll,,\r\nfast/cache.pyc,,\r\nD:\\old\\Lib\\site-packages\\fast\\moved.py,,\r\n"},
};

std::string record_row(const std::string& path, const std::string& contents) {
  return path + ",sha256=" + input::record_digest(*memory_source(contents)) + "," + std::to_string(contents.size()) +
         "\n";
}

TEST_CASE("a venv gives its target, its owners and what it lacks") {
  const ScratchFolder scratch(venv);
  const input::Environment environment = open_path(scratch.path());
  const Inventory& inventory = environment.inventory();
  CHECK(inventory.kind == InputKind::prefix);
  CHECK(inventory.site_folders == Lines{"Lib/site-packages"});
  CHECK(target_of(environment) == "3.10 x86 venv");
  CHECK(inventory.target.evidence == "pyvenv.cfg, wheel tags");
  CHECK(owner_of(environment, "Lib/site-packages/fast/__init__.py") == "Fast.Math");
  CHECK(owner_of(environment, "Lib/site-packages/fast/moved.py") == "Fast.Math");
  CHECK(owner_of(environment, "library/BIN/mkl.dll") == "mkl");
  CHECK(file_at(environment, "Library/bin/mkl.dll").recorded_sha256 == "abc");
  CHECK(inventory.distributions[0].absent_files == Lines{"Lib/site-packages/fast/gone.dll"});
  CHECK(inventory.absent_requirements() == Lines{"tbb"});
  CHECK(inventory.notes.empty());
}

TEST_CASE("site-packages alone stands for its prefix, with a note") {
  const ScratchFolder scratch(venv);
  const std::string site =
      scratch.path(GENERATE("Lib/site-packages", "Lib/site-packages/", "Lib/site-packages/fast/.."));
  const input::Environment environment = open_path(site);
  CHECK(paths_of(environment) == paths_of(open_path(scratch.path())));
  CHECK_THAT(environment.inventory().notes.at(0), ContainsSubstring("Library/bin"));
  CHECK(input::open_inputs({.paths = {site, scratch.path()}}).environments.size() == 1);
}

TEST_CASE("a stray wheel does not hide an installation") {
  ScratchFolder scratch(venv);
  scratch.write("Lib/site-packages/fast-2.0-cp310-cp310-win32.whl", "");
  CHECK(open_path(scratch.path("Lib/site-packages")).inventory().kind == InputKind::prefix);
}

TEST_CASE("a venv that another system made keeps its own site-packages") {
  const ScratchFolder scratch(
      {{"pyvenv.cfg", "version_info = 3.13"}, {"lib/python3.13/site-packages/a.cp313t-win_arm64.pyd", ""}});
  const input::Environment environment = open_path(scratch.path("lib/python3.13/site-packages"));
  CHECK(environment.inventory().site_folders == Lines{"lib/python3.13/site-packages"});
  CHECK(target_of(environment) == "3.13t arm64 venv");
}

TEST_CASE("a conda prefix takes its owners from conda-meta") {
  const ScratchFolder scratch({
      {"conda-meta/python-3.11.2-0.json", R"({"name": "python", "version": "3.11.2", "subdir": "win-arm64"})"},
      {"conda-meta/pytorch-2-0.json", R"({"name": "pytorch", "depends": ["__win", "python >=3"], "link": {"name": "x"},
          "files": ["Library/bin/c10.dll", "Lib/site-packages/torch-2.dist-info/METADATA"]})"},
      {"conda-meta/cut-short-1-0.json", "{\"files\": ["},
      {"Library/bin/c10.dll", ""},
      {"Lib/site-packages/torch-2.dist-info/METADATA", "Name: torch"},
      {"Lib/site-packages/vision-1.dist-info/METADATA", "Name: vision\nRequires-Dist: torch"},
      {"envs/other/python.exe", ""},
      {"pkgs/cached/c10.dll", ""},
  });
  const input::Environment environment = open_path(scratch.path());
  Lines names;
  for (const Distribution& distribution : environment.inventory().distributions) names.push_back(distribution.name);
  CHECK(names == Lines{"cut-short", "python", "pytorch", "vision"});
  CHECK(target_of(environment) == "3.11 arm64 conda");
  CHECK(owner_of(environment, "Library/bin/c10.dll") == "pytorch");
  CHECK(environment.inventory().absent_requirements().empty());
  CHECK((!environment.is_folder("envs") && !environment.is_folder("pkgs")));
  CHECK_THAT(diagnostics_of(environment).at(0), ContainsSubstring("not valid JSON"));
}

TEST_CASE("a python.org installation is known by its interpreter") {
  const ScratchFolder scratch(
      {{"python.exe", build_pe({.machine = Machine::x86})}, {"python3.dll", ""}, {"python38.dll", ""}});
  const input::Environment environment = open_path(scratch.path());
  CHECK(target_of(environment) == "3.8 x86 python.org");
  CHECK(environment.inventory().target.oldest_windows == WindowsVersion::win7);
}

TEST_CASE("any other folder is its own site folder, and its binaries give the machine") {
  const ScratchFolder scratch(FileContents{{"bin/a.dll", build_pe({.machine = Machine::arm64})}});
  const input::Environment environment = open_path(scratch.path());
  CHECK(environment.inventory().site_folders == Lines{""});
  CHECK(environment.inventory().target.machine == Machine::arm64);
  CHECK_FALSE(environment.inventory().target.python_known);
}

TEST_CASE("what pip --target moved is still owned") {
  const ScratchFolder scratch(
      {{"mkl-1.dist-info/RECORD", "../../Library/bin/a.dll,,\n../../Library/bin/b.dll,,"}, {"Library/bin/a.dll", ""}});
  const input::Environment environment = open_path(scratch.path());
  CHECK(owner_of(environment, "Library/bin/a.dll") == "mkl");
  CHECK_THAT(environment.inventory().notes.at(0), ContainsSubstring("mkl installs 1 DLL outside"));
}

TEST_CASE("egg-info gives owners and requirements") {
  const ScratchFolder scratch({
      {"listed-1-py3.9.egg-info/installed-files.txt", "../one.py\n"},
      {"listed-1-py3.9.egg-info/requires.txt", "six\n\n[docs]\nsphinx\n\n[:os_name == 'nt']\ncolorama\n"},
      {"named-1-py3.9.egg-info/top_level.txt", "two\n"},
      {"single-1.egg-info", "Name: Single\nVersion: 1"},
      {"one.py", ""},
      {"two/core.pyd", ""},
  });
  const input::Environment environment = open_path(scratch.path());
  CHECK(owner_of(environment, "one.py") == "listed");
  CHECK(owner_of(environment, "two/core.pyd") == "named");
  CHECK(owner_of(environment, "single-1.egg-info") == "Single");
  CHECK(environment.inventory().absent_requirements() == Lines{"colorama", "six"});
}

TEST_CASE("a file that two RECORDs claim belongs to the one whose bytes it has") {
  const ScratchFolder scratch({
      {"a-1.dist-info/RECORD", record_row("x.dll", "from a") + record_row("shared.py", "")},
      {"b-1.dist-info/RECORD", record_row("x.dll", "from b") + record_row("shared.py", "")},
      {"x.dll", "from a"},
      {"shared.py", ""},
  });
  const input::Environment environment = open_path(scratch.path());
  CHECK(owner_of(environment, "x.dll") == "a");
  CHECK(conflicts_of(environment) == Lines{"x.dll: a over b"});
}

TEST_CASE("links neither loop nor count twice") {
  ScratchFolder scratch({{"env/real/a.dll", "12345"}, {"outside/b.dll", "123"}});
  scratch.link("env/alias", "real");
  scratch.link("env/copy.dll", "real/a.dll");
  scratch.link("env/real/loop", "..");
  scratch.link("env/up", "..");
  scratch.link("env/first", "../outside");
  scratch.link("env/second", "../outside");
  scratch.link("outside/back", "../env");
  const input::Environment environment = open_path(scratch.path("env"));
  CHECK(paths_of(environment) == Lines{"first/b.dll", "real/a.dll"});
  CHECK(environment.inventory().total_size() == 8);
  CHECK(environment.read(environment.find("alias/a.dll")) == "12345");
  CHECK(environment.find("copy.dll") == environment.find("real/a.dll"));
  CHECK(environment.list("second").size() == 1);
}

TEST_CASE("a link to nowhere matters if it stands for a binary") {
  ScratchFolder scratch;
  scratch.link("a.dll", "nowhere");
  scratch.link("b.txt", "b.txt");
  CHECK(diagnostics_of(open_path(scratch.path())) ==
        Lines{"!a.dll: a link that leads nowhere", "b.txt: a link that leads nowhere"});
}

TEST_CASE("of files that differ only in case, one is kept") {
  const ScratchFolder scratch({{"A.dll", "same"}, {"a.dll", "same"}});
  CHECK(paths_of(open_path(scratch.path())) == Lines{"A.dll"});
}

TEST_CASE("a file that changes after it was listed cannot be read") {
  ScratchFolder scratch(FileContents{{"a.py", "1234"}});
  const input::Environment environment = open_path(scratch.path());
  scratch.write("a.py", "12");
  CHECK_THROWS_WITH(environment.read(0), ContainsSubstring("changed during the scan"));
}

TEST_CASE("the DLLs beside a lone binary only support it") {
  const ScratchFolder scratch(
      {{"a.cp39-win32.pyd", "MZ"}, {"b.dll", "MZ"}, {"c.ocx", "MZ"}, {"notes.txt", ""}, {"sub/d.dll", ""}});
  const input::Environment environment = open_one({.paths = {scratch.path("a.cp39-win32.pyd"), scratch.path("c.ocx")}});
  CHECK(paths_of(environment) == Lines{"a.cp39-win32.pyd", "b.dll", "c.ocx"});
  CHECK(file_at(environment, "b.dll").supporting);
  CHECK(environment.inventory().file_count() == 2);
  CHECK(target_of(environment) == "3.9 x86 venv");
}

TEST_CASE("a script outside the environment brings the modules beside it") {
  const ScratchFolder scratch({{"site/tool.py", ""},
                               {"app/main", "import parts"},
                               {"app/parts/__init__.py", ""},
                               {"app/data.csv", ""},
                               {"app/not-a-package/x.py", ""},
                               {"app/venv/pyvenv.cfg", ""},
                               {"app/venv/y.py", ""}});
  const input::Environment environment =
      open_one({.paths = {scratch.path("site")}, .scripts = {scratch.path("site/tool.py"), scratch.path("app/main")}});
  CHECK(paths_of(environment) == Lines{"<app>/main", "<app>/parts/__init__.py", "tool.py"});
  CHECK(environment.inventory().scripts == std::vector<FileId>{2, 0});
  CHECK(environment.read(0) == "import parts");
  CHECK_THROWS_AS(open_one({.paths = {scratch.path("site")}, .scripts = {scratch.path("absent.py")}}), UsageError);
}

TEST_CASE("paths that are of no use are the user's mistake") {
  const ScratchFolder scratch(FileContents{{"notes.txt", "hello"}});
  CHECK_THROWS_WITH(open_path(scratch.path("absent")), ContainsSubstring("absent: no such file"));
  CHECK_THROWS_WITH(open_path(scratch.path("*.whl")), ContainsSubstring("no file or folder matches"));
  CHECK_THROWS_WITH(open_path(scratch.path("notes.txt")), ContainsSubstring("neither a wheel nor"));
  CHECK_THROWS_AS(open_path(""), UsageError);
}

TEST_CASE("a package, or a project around a venv, gets a note that names the folder to scan") {
  const ScratchFolder scratch({{".venv/pyvenv.cfg", ""}, {"source/a/__init__.py", ""}});
  CHECK(open_path(scratch.path()).inventory().notes.at(0).starts_with(scratch.path(".venv") + " is an environment"));
  CHECK(open_path(scratch.path("source/a")).inventory().notes.at(0).ends_with(scratch.path("source") + '.'));
}

}  // namespace
}  // namespace dllscope::testing
