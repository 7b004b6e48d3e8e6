#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "tests/rules/checking.hpp"

namespace dllscope::testing {

using Catch::Matchers::ContainsSubstring;

TEST_CASE("missing-dll names the importer, the chain, the symptom and the fix") {
  const Finding finding =
      only(check(package(extension({"b.dll"}), {{"a/b.dll", linking({"gone.dll"})}})), "missing-dll");
  CHECK(finding.severity == Severity::error);
  CHECK(finding.path == "a/b.dll");
  CHECK(finding.chain == Lines{"import a", "a/__init__.py:1", "a/_core.pyd", "a/b.dll", "gone.dll"});
  CHECK_THAT(finding.symptom, ContainsSubstring("WinError 126"));
  CHECK_THAT(finding.fix, ContainsSubstring("Ship the DLL"));
}

TEST_CASE("DLLs of Windows, Python, drivers and the user's machine are not missing") {
  const FileContents files = package(extension({"KERNEL32.dll", "api-ms-win-crt-heap-l1-1-0.dll", "python312.dll",
                                                "vcruntime140.dll", "nvcuda.dll", "oci.dll"}));
  CHECK(only(check(files), "missing-dll").subject == "oci.dll");
  CHECK(check(files, {}, {.target = {.assumed_dlls = {"oci*", "nvidia"}}}).findings.empty());
}

TEST_CASE("Severity follows reach") {
  const auto with = [](FileContents more) {
    more.emplace("a/_gpu.pyd", extension({"gone.dll"}));
    return found(check(package(extension(), std::move(more))), "missing-dll");
  };
  const Lines error{"error a/_gpu.pyd"};
  const Lines warning{"warning a/_gpu.pyd"};
  CHECK(with({}) == warning);
  CHECK(with({{"a/gpu.py", "from . import _gpu"}}) == error);
  CHECK(with({{"a/gpu.py", "def f():\n  from . import _gpu"}}) == warning);
  CHECK(with({{"a/gpu.py", "try:\n  from . import _gpu\nexcept ImportError:\n  raise RuntimeError('no')"}}) == warning);
  const char* later = "def f():\n  from . import api";
  CHECK(with({{"a/lazy.py", later}, {"a/api.py", "from . import gpu"}, {"a/gpu.py", "from . import _gpu"}}) == warning);
  CHECK(with({{"a/lazy.py", later}, {"a/api/__init__.py", "from .. import _gpu"}}) == error);
  CHECK(with({{"a/tests/test_gpu.py", "from a import _gpu"}}) == warning);
  CHECK(with({{"a/__init__.py", "try:\n  from . import _gpu\nexcept ImportError:\n  pass"}}) == warning);
  CHECK(with({{"a/__init__.py", "try:\n  from . import _gpu\nexcept ImportError:\n  raise RuntimeError('no')"}}) ==
        error);
  CHECK(with({{"a/__init__.py", "try:\n  from . import gpu\nexcept ImportError:\n  pass"},
              {"a/gpu.py", "from . import _gpu"}}) == warning);
}

TEST_CASE("A top-level extension is reached, and so is a DLL that a loop loads") {
  CHECK(found(check({{"_core.pyd", extension({"gone.dll"})}}), "missing-dll") == Lines{"error _core.pyd"});
  const char* loop =
      "import ctypes, glob, os\nfor dll in glob.glob(os.path.join(os.path.dirname(__file__), 'lib', '*.dll')):\n  "
      "ctypes.CDLL(dll)\n";
  CHECK(found(check({{"a/__init__.py", loop}, {"a/lib/b.dll", linking({"gone.dll"})}}), "missing-dll") ==
        Lines{"error a/lib/b.dll"});
}

TEST_CASE("Plug-ins, executables and delay imports get a note") {
  const Analysis analysis = check(package(extension({}, {.imports = {{.dll = "late.dll", .delay = true}}}),
                                          {{"a/plugins/sql.dll", linking({"libpq.dll"})},
                                           {"a/tool.exe", build_pe({.imports = {{"gone.dll"}}, .is_dll = false})}}));
  CHECK(found(analysis, "missing-dll") == Lines{"note a/_core.pyd", "note a/plugins/sql.dll", "note a/tool.exe"});
}

TEST_CASE("A ctypes call counts only if it ends the import") {
  CHECK(found(check(package(extension(), {{"a/__init__.py", "import ctypes\nctypes.CDLL('gone.dll')"}})),
              "missing-dll") == Lines{"error a/__init__.py"});
  const char* guarded = "import ctypes\ntry:\n  ctypes.CDLL('gone.dll')\nexcept OSError:\n  pass";
  CHECK(check(package(extension(), {{"a/__init__.py", guarded}})).findings.empty());
}

TEST_CASE("Only the requirement that brings a DLL excuses it") {
  const auto requiring = [](const char* name) {
    return found(
        check(package(extension({"mkl_core.2.dll"})), {}, {.distributions = {{.name = "a", .requirements = {{name}}}}}),
        "missing-dll");
  };
  CHECK(requiring("mkl") == Lines{"warning a/_core.pyd"});
  CHECK(requiring("requests") == Lines{"error a/_core.pyd"});
}

TEST_CASE("The fix for a missing DLL names the requirements that were not scanned") {
  const FileContents files = package(extension({"gone.dll"}));
  const Inventory requiring{.distributions = {{.name = "a", .requirements = {{"engine"}}}}};
  CHECK_THAT(only(check(files, {}, requiring), "missing-dll").fix, ContainsSubstring("--with. Not scanned: engine."));
  CHECK_THAT(only(check(files), "missing-dll").fix, !ContainsSubstring("--with"));
}

TEST_CASE("A distribution that only resolves imports is not judged") {
  const FileContents files =
      package(extension(), {{"b/__init__.py", "from . import _core"}, {"b/_core.pyd", extension({"gone.dll"})}});
  CHECK(check(files).findings.size() == 1);
  CHECK(check(files, {"a"}, {.distributions = {{.name = "a"}, {.name = "b", .supporting = true}}}).findings.empty());
}

TEST_CASE("Many files with one cause make one finding") {
  FileContents files = package(extension());
  for (const char* name : {"b", "c", "d", "e", "f"})
    files.emplace(std::string("a/") + name + ".pyd", extension({"gone.dll"}));
  const Finding finding = only(check(files), "missing-dll");
  CHECK(finding.path == "a/b.pyd");
  CHECK(finding.other_paths == Lines{"a/c.pyd", "a/d.pyd", "a/e.pyd", "a/f.pyd"});
}

TEST_CASE("All that an optional file lacks is one cause") {
  const std::string needy = extension({"b.dll", "c.dll"});
  CHECK(only(check(package(extension(), {{"a/_video.pyd", needy}})), "missing-dll").subject == "b.dll c.dll");
  CHECK(found(check(package(needy)), "missing-dll").size() == 2);
}

TEST_CASE("unsearched-dll fires until the folder is registered") {
  const std::string registers = "import os\nos.add_dll_directory(os.path.join(os.path.dirname(__file__), 'lib'))\n";
  FileContents files = package(extension({"b.dll"}), {{"a/lib/b.dll", linking({})}});
  const Analysis analysis = check(files);
  CHECK(found(analysis, "unsearched-dll") == Lines{"error a/_core.pyd"});
  CHECK_THAT(only(analysis, "unsearched-dll").message, ContainsSubstring("a/lib"));
  CHECK(found(analysis, "missing-dll").empty());

  SECTION("by the package") {
    files["a/__init__.py"] = registers + "from . import _core";
    CHECK(check(files).findings.empty());
  }
  SECTION("by a module that the package does not import") {
    files["a/__init__.py"] = "";
    files["a/late.py"] = "from . import _core";
    CHECK(found(check(files), "unsearched-dll") == Lines{"error a/_core.pyd"});
    files["a/late.py"] = registers + "from . import _core";
    CHECK(found(check(files), "unsearched-dll").empty());
  }
  SECTION("by the package that a private top-level extension belongs to") {
    files.emplace("_core.pyd", files.extract("a/_core.pyd").mapped());
    files["a/__init__.py"] = registers + "import _core";
    CHECK(check(files).findings.empty());
  }
}

TEST_CASE("An extension that links another may count on an earlier import of it") {
  const Analysis analysis = check(package(extension(), {{"a/late.py", "from . import _late"},
                                                        {"a/_late.pyd", extension({"base.pyd"})},
                                                        {"a/other/base.pyd", extension()}}));
  CHECK(found(analysis, "unsearched-dll") == Lines{"warning a/_late.pyd"});
}

TEST_CASE("missing-symbol is one finding, with readable names") {
  const PeSpec importer{.imports = {{"b.dll", {"f", "?dim@Tensor@at@@QEBA_JXZ", "#9"}}}};
  const Finding finding = only(check(package(extension({}, importer), {{"a/b.dll", linking({})}})), "missing-symbol");
  CHECK(finding.severity == Severity::error);
  CHECK(finding.message == "a/_core.pyd needs 2 symbols that a/b.dll does not export: at::Tensor::dim and ordinal 9");
}

TEST_CASE("A dangling forwarder is harmless until it is imported") {
  const FileContents libraries{{"a/b.dll", build_pe({.exports = {{"f"}, {.name = "g", .forwarder = "c.g"}}})},
                               {"a/c.dll", linking({})}};
  CHECK(check(package(extension({"b.dll"}), libraries)).findings.empty());
  CHECK(found(check(package(extension({}, {.imports = {{"b.dll", {"g"}}}}), libraries)), "missing-symbol") ==
        Lines{"error a/b.dll"});
}

TEST_CASE("needs-redistributable fires for a runtime that neither the package nor Python has") {
  const Analysis analysis = check(package(extension({"MSVCP140.dll"})));
  CHECK(found(analysis, "needs-redistributable") == Lines{"warning a/_core.pyd"});
  CHECK(found(analysis, "missing-dll").empty());
  const std::string runtime = build_pe({.imports = {{.dll = "concrt140.dll", .delay = true}}});
  CHECK(check(package(extension({"MSVCP140.dll"}), {{"a/msvcp140.dll", runtime}})).findings.empty());

  const FileContents exceptions = package(extension({"vcruntime140_1.dll"}));
  CHECK(found(check(exceptions, {}, {.target = {.python = {3, 8}}}), "needs-redistributable").size() == 1);
  CHECK(check(exceptions, {}, {.target = {.python = {3, 9}}}).findings.empty());
}

TEST_CASE("debug-runtime replaces missing-dll, and goes by exact names") {
  const Analysis analysis =
      check(package(extension({"ucrtbased.dll", "msvcp140d.dll"}), {{"a/twin.dll", linking({"ucrtbased.dll"})}}));
  CHECK(found(analysis, "debug-runtime") == Lines{"error a/_core.pyd", "note a/twin.dll"});
  CHECK(found(analysis, "missing-dll").empty());
  CHECK(check(package(extension({"libmmd.dll"}), {{"a/libmmd.dll", linking({})}})).findings.empty());
}

TEST_CASE("libomp140 is a warning if it is bundled, and missing if not") {
  const std::string hashed = "libomp140.x86_64-0123456789abcdef.dll";
  CHECK(found(check(package(extension({hashed}), {{"a/" + hashed, linking({})}})), "debug-runtime") ==
        Lines{"warning a/" + hashed});
  CHECK_THAT(only(check(package(extension({"libomp140.x86_64.dll"}))), "missing-dll").message,
             ContainsSubstring("only Visual Studio"));
}

TEST_CASE("wrong-machine reads the header, and spares launchers and twins") {
  const PeSpec x86{.machine = Machine::x86};
  CHECK(found(check(package(extension({}, x86))), "wrong-machine") == Lines{"error a/_core.pyd"});
  const Analysis linked = check(package(extension({"b.dll"}), {{"a/b.dll", build_pe(x86)}}));
  CHECK(found(linked, "wrong-machine") == Lines{"error a/b.dll"});
  CHECK(found(linked, "missing-dll").empty());
  CHECK(check(package(extension(), {{"a/cli.exe", build_pe({.machine = Machine::arm64, .is_dll = false})},
                                    {"a/helper.dll", build_pe(x86)},
                                    {"a/win32/_hook.pyd", extension({}, x86)}}))
            .findings.empty());
}

TEST_CASE("wrong-python fires on the DLL or the suffix, unless a sibling fits") {
  const Analysis linked = check(package(extension({"python39.dll"})));
  CHECK(found(linked, "wrong-python") == Lines{"error a/_core.pyd"});
  CHECK(found(linked, "missing-dll").empty());

  FileContents files{{"a/__init__.py", "from . import _core"}, {"a/_core.cp39-win_amd64.pyd", extension()}};
  CHECK(found(check(files), "wrong-python") == Lines{"error a/_core.cp39-win_amd64.pyd"});
  files.emplace("a/_core.cp312-win_amd64.pyd", extension({"python312.dll"}));
  CHECK(check(files).findings.empty());
}

TEST_CASE("An abi3 wheel must link python3.dll") {
  const Inventory abi3{
      .distributions = {{.name = "a", .tags = {{"cp312", "abi3", "win_amd64"}}, .wheel = PackageFile{"a.whl", 1}}}};
  CHECK(found(check(package(extension({"python312.dll"})), {}, abi3), "wrong-python") == Lines{"error a/_core.pyd"});
  CHECK(check(package(extension({"python3.dll"})), {}, abi3).findings.empty());
}

TEST_CASE("optional-windows-component spares delay imports") {
  CHECK(found(check(package(extension({"MFPlat.DLL"}))), "optional-windows-component") == Lines{"warning a/_core.pyd"});
  CHECK(check(package(extension({}, {.imports = {{.dll = "mfplat.dll", .delay = true}}}))).findings.empty());
}

TEST_CASE("newer-windows goes by the symbol") {
  const auto importing = [](const char* symbol, WindowsVersion oldest) {
    return found(check(package(extension({}, {.imports = {{"api-ms-win-core-synch-l1-2-0.dll", {symbol}}}})), {},
                       {.target = {.oldest_windows = oldest}}),
                 "newer-windows");
  };
  CHECK(importing("WaitOnAddress", WindowsVersion::win7) == Lines{"warning a/_core.pyd"});
  CHECK(importing("WaitOnAddress", WindowsVersion::win8).empty());
  CHECK(importing("Sleep", WindowsVersion::win7).empty());
}

}  // namespace dllscope::testing
