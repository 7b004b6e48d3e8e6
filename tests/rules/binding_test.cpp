// What Python and ctypes ask of a binary, and DLLs that are found outside the search order.

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "tests/rules/checking.hpp"

namespace dllscope::testing {
namespace {

using Catch::Matchers::ContainsSubstring;

/// A package whose source may use `path`, the path of `a/b.dll`.
FileContents through_ctypes(const std::string& source, FileContents more = {{"a/b.dll", linking({})}}) {
  more.emplace("a/__init__.py",
               "import ctypes, ctypes.util, os\npath = os.path.join(os.path.dirname(__file__), 'b.dll')\n" + source);
  return more;
}

bool import_ends(const std::string& source) {
  return check(through_ctypes(source), {"a"}).loads.front().fatal_failure() != nullptr;
}

}  // namespace

TEST_CASE("missing-entry-point fires for a module, and spares a .pyd that is a library") {
  const std::string renamed = build_pe({.exports = {{"PyInit_core"}}});
  const Finding finding = only(check(package(renamed)), "missing-entry-point");
  CHECK(finding.severity == Severity::error);
  CHECK(finding.message == "a/_core.pyd does not export PyInit__core, only PyInit_core");
  CHECK(found(check(package(linking({}))), "missing-entry-point") == Lines{"error a/_core.pyd"});
  CHECK(found(check(package(extension(), {{"a/_idle.pyd", renamed}})), "missing-entry-point") ==
        Lines{"warning a/_idle.pyd"});
  CHECK(check(package(extension({"base.pyd"}), {{"a/base.pyd", linking({})}})).findings.empty());
  CHECK(check({{"a/__init__.pyd", build_pe({.exports = {{"PyInit_a"}}})}}).findings.empty());
}

TEST_CASE("PyModExport starts a module from Python 3.15") {
  const FileContents files = package(build_pe({.exports = {{"PyModExport__core"}}}));
  CHECK(found(check(files, {}, {.target = {.python = {3, 14}}}), "missing-entry-point").size() == 1);
  CHECK(check(files, {}, {.target = {.python = {3, 15}}}).findings.empty());
}

TEST_CASE("missing-symbol fires for a function that ctypes takes, unless its absence is expected") {
  const Finding finding = only(check(through_ctypes("ctypes.CDLL(path).g.restype = None")), "missing-symbol");
  CHECK(finding.severity == Severity::error);
  CHECK(finding.message == "a/__init__.py needs a symbol that a/b.dll does not export: g");
  CHECK(import_ends("ctypes.CDLL(path)['g']"));
  CHECK(import_ends("getattr(ctypes.CDLL(path), 'g')"));
  CHECK_FALSE(import_ends("ctypes.CDLL(path).f.restype = None"));
  CHECK_FALSE(import_ends("lib = ctypes.CDLL(path)\nif hasattr(lib, 'g'): lib.g"));
  CHECK_FALSE(import_ends("getattr(ctypes.CDLL(path), 'g', None)"));
  CHECK_FALSE(import_ends("try: ctypes.CDLL(path).g\nexcept AttributeError: pass"));
  CHECK_FALSE(import_ends("ctypes.CDLL('kernel32').g"));
}

TEST_CASE("find_library finds System32's DLLs and not the package's") {
  CHECK(import_ends("ctypes.CDLL(ctypes.util.find_library('b'))"));
  CHECK_FALSE(import_ends("ctypes.CDLL(ctypes.util.find_library('opengl32'))"));
}

TEST_CASE("A library that a function loads by a constant path must be there and fit") {
  const std::string engine = "def _open(): return ctypes.CDLL(path)\nclass Engine:\n  def __init__(self, n): _open()";
  const FileContents misnamed{{"a/libb.dll", linking({})}};
  CHECK(found(check(through_ctypes(engine, misnamed)), "missing-dll") == Lines{"error a/__init__.py"});
  CHECK(found(check(through_ctypes(engine, {{"a/b.dll", build_pe({.machine = Machine::arm64})}})), "wrong-machine") ==
        Lines{"error a/b.dll"});
  CHECK(check(through_ctypes(engine)).findings.empty());
  const char* script =
      "if os.name == 'nt':\n  def load(f): json.load(f); ctypes.CDLL(path)\nif __name__ == '__main__': load(1)";
  CHECK(found(check(through_ctypes(script, misnamed)), "missing-dll") == Lines{"error a/__init__.py"});
  CHECK(found(check(through_ctypes(engine, {{"a/_core.pyd", extension()}})), "missing-dll") ==
        Lines{"warning a/__init__.py"});
  for (const char* harmless :
       {"def _open(): ctypes.CDLL(path)\ndef start():\n  try: _open()\n  except OSError: pass",
        "def on_linux(): ctypes.CDLL(path[:-4] + '.so')", "def load(name): ctypes.CDLL(path + name)"}) {
    CHECK(found(check(through_ctypes(harmless, misnamed)), "missing-dll").empty());
  }
}

TEST_CASE("Only a requirement that could install a DLL folder excuses its absence") {
  const auto requiring = [](const char* name) {
    const char* source = "import os\nos.add_dll_directory(os.path.dirname(__file__) + '/../_gpu_sdk/bin')";
    return found(
        check({{"Lib/site-packages/a/__init__.py", source}}, {"a"},
              {.site_folders = {"Lib/site-packages"}, .distributions = {{.name = "a", .requirements = {{name}}}}}),
        "import-fails");
  };
  CHECK(requiring("gpu-runtime").empty());
  CHECK(requiring("requests").size() == 1);
}

TEST_CASE("An API set that Windows does not have is missing") {
  CHECK(found(check(package(extension({"api-ms-win-core-teleport-l1-1-0.dll"}))), "missing-dll") ==
        Lines{"error a/_core.pyd"});
  CHECK(check(package(extension({"API-MS-Win-Core-File-L1-2-0.dll"}))).findings.empty());
}

TEST_CASE("A DLL of CPython's own is found once its standard module is imported") {
  FileContents files = package(extension({"sqlite3.dll"}));
  CHECK(found(check(files), "missing-dll") == Lines{"error a/_core.pyd"});
  files["a/__init__.py"] = "import sqlite3\nfrom . import _core";
  CHECK(check(files).findings.empty());
}

TEST_CASE("A manifest finds a private assembly") {
  const PeSpec dependent{.manifest =
                             "<assembly><dependency><dependentAssembly><assemblyIdentity name='A.Libs'/>"
                             "</dependentAssembly></dependency></assembly>"};
  FileContents libraries{{"a/A.Libs/b.dll", linking({})}};
  CHECK(found(check(package(extension({"b.dll"}, dependent), libraries)), "unsearched-dll").size() == 1);
  libraries.emplace("a/A.Libs/A.Libs.manifest", "<assembly><file name='b.dll'/></assembly>");
  CHECK(check(package(extension({"b.dll"}, dependent), libraries)).findings.empty());
  CHECK(found(check(package(extension({"b.dll"}, {.manifest = "<assembly"}), libraries)), "unsearched-dll").size() ==
        1);
}

TEST_CASE("unsearched-dll blames the load flags that hide a folder") {
  const Finding finding =
      only(check(package(extension({"b.dll"}, {.dependent_load_flags = 0x800}), {{"a/b.dll", linking({})}})),
           "unsearched-dll");
  CHECK_THAT(finding.message, ContainsSubstring("/DEPENDENTLOADFLAG:0x800"));
  CHECK_THAT(finding.fix, !ContainsSubstring("add_dll_directory"));
}

TEST_CASE("Stray copies of Python's DLL do not clash") {
  const auto clashes = [](const std::string& dll) {
    return found(
        check(package(extension({dll}), {{"a/" + dll, linking({})}, {"b/" + dll, build_pe({.code = "\x90\xC3"})}})),
        "dll-name-clash");
  };
  CHECK(clashes("python312.dll").empty());
  CHECK(clashes("engine.dll").size() == 1);
}

TEST_CASE("needs-redistributable is one finding, which the earlier ones for each DLL excuse") {
  const Finding finding =
      only(check(package(extension({"msvcp140.dll", "b.dll"}), {{"a/b.dll", linking({"vcomp140.dll"})}})),
           "needs-redistributable");
  CHECK_THAT(finding.message, ContainsSubstring("msvcp140.dll and vcomp140.dll"));
  CHECK(finding.other_paths.size() == 1);
  CHECK(identities(finding).front() ==
        identities({.rule = finding.rule, .path = finding.path, .subject = "msvcp140.dll"}).front());
}

TEST_CASE("Each distribution may have its renamed copy of a Visual C++ runtime") {
  const std::string library = build_pe({.data = std::string(100'000, 'x')});
  const auto duplicates = [&](const std::string& stem) {
    return found(
        check({{"a/" + stem + "-0123456789abcdef.dll", library}, {"b/" + stem + "-fedcba9876543210.dll", library}}),
        "duplicate-binary");
  };
  CHECK(duplicates("msvcp140").empty());
  CHECK(duplicates("engine").size() == 1);
}

}  // namespace dllscope::testing
