#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "tests/rules/checking.hpp"

namespace dllscope::testing {

using Catch::Matchers::ContainsSubstring;

namespace {

std::string cxx_runtime(const std::string& version) {
  return build_pe({.exports = {{"f"}, {"_Mtx_lock"}, {"_Mtx_init_in_situ"}}, .file_version = version});
}

/// `a` ships a C++ runtime, and `b` takes these symbols from whichever is loaded.
FileContents two_packages(const std::string& runtime_version, std::uint8_t linker, const Lines& symbols) {
  return package(extension({"msvcp140.dll"}),
                 {{"a/msvcp140.dll", cxx_runtime(runtime_version)},
                  {"b/__init__.py", "from . import _core"},
                  {"b/_core.pyd", extension({}, {.imports = {{"MSVCP140.dll", symbols}}, .linker_minor = linker})}});
}

std::string with_static_mkl(const std::string& layer, const Lines& dlls = {}) {
  return extension(dlls, {.data = std::string("Win %.2fGHz %s") + '\0' + layer + '\0'});
}

}  // namespace

TEST_CASE("old-cxx-runtime hangs on the order of imports") {
  const FileContents files = two_packages("14.26.28720.3", 44, {"_Mtx_lock"});
  const Finding finding = only(check(files, {"a, b"}), "old-cxx-runtime");
  CHECK(finding.severity == Severity::error);
  CHECK_THAT(finding.message, ContainsSubstring("a/msvcp140.dll, which is version 14.26"));
  CHECK_THAT(finding.symptom, ContainsSubstring("1114"));
  CHECK(found(check(files, {"b, a"}), "old-cxx-runtime").empty());
  CHECK(found(check(files), "old-cxx-runtime") == Lines{"warning b/_core.pyd"});
}

TEST_CASE("old-cxx-runtime needs the version, the linker and the symbols together") {
  for (const FileContents& files :
       {two_packages("14.40.33810.0", 44, {"_Mtx_lock"}), two_packages("14.26.28720.3", 20, {"_Mtx_lock"}),
        two_packages("14.26.28720.3", 44, {"_Mtx_lock", "_Mtx_init_in_situ"}),
        two_packages("14.26.28720.3", 44, {"f"})}) {
    CHECK(found(check(files, {"a, b"}), "old-cxx-runtime").empty());
  }
}

TEST_CASE("openmp-split goes by the DLLs' names") {
  CHECK(found(check(package(extension({"VCOMP140.DLL", "libomp140.x86_64.dll"}))), "openmp-split") ==
        Lines{"error a/_core.pyd"});
  const PeSpec one_runtime{.imports = {{"libiomp5md.dll", {"_vcomp_fork", "omp_get_thread_num"}}}};
  CHECK(found(check(package(extension({}, one_runtime))), "openmp-split").empty());
}

TEST_CASE("openmp-conflict counts Intel's and LLVM's runtimes in one process") {
  const auto beside_intel = [](const std::string& name, std::string runtime) {
    return found(check(package(extension({"libiomp5md.dll", "b.dll"}), {{"a/libiomp5md.dll", linking({})},
                                                                        {"a/b.dll", linking({name})},
                                                                        {"a/" + name, std::move(runtime)}})),
                 "openmp-conflict");
  };
  CHECK(beside_intel("libomp-0123456789abcdef.dll", linking({})) == Lines{"warning a/libomp-0123456789abcdef.dll"});
  CHECK(beside_intel("vcomp140.dll", linking({})).empty());
  CHECK(beside_intel("libomp.dll", build_pe({.exports = {{.name = "f", .forwarder = "libiomp5md.f"}}})).empty());
}

TEST_CASE("unused-openmp takes a delay import as use, but no preload") {
  const FileContents runtimes{
      {"a/libiomp5md.dll", linking({})},
      {"a/vcomp140.dll", linking({})},
      {"a/__init__.py", "import ctypes, os\nctypes.CDLL(os.path.join(__path__[0], 'libiomp5md.dll'))"}};
  CHECK(found(check(package(extension(), runtimes)), "unused-openmp") ==
        Lines{"warning a/libiomp5md.dll", "note a/vcomp140.dll"});
  const PeSpec user{.imports = {{"vcomp140.dll"}, {.dll = "libiomp5md.dll", .delay = true}}};
  CHECK(found(check(package(extension({}, user), runtimes)), "unused-openmp").empty());
}

TEST_CASE("mkl-sequential is an error only beside an idle libiomp5md.dll") {
  const FileContents runtime{{"a/libiomp5md.dll", linking({})}};
  CHECK(found(check(package(with_static_mkl("sequential"))), "mkl-sequential") == Lines{"note a/_core.pyd"});
  CHECK(found(check(package(with_static_mkl("sequential"), runtime)), "mkl-sequential") == Lines{"error a/_core.pyd"});
  CHECK(found(check(package(with_static_mkl("sequential", {"libiomp5md.dll"}), runtime)), "mkl-sequential") ==
        Lines{"note a/_core.pyd"});
  CHECK(found(check(package(with_static_mkl("intel_thread"), runtime)), "mkl-sequential").empty());
  CHECK(found(check(package(extension({}, {.data = "sequential"}))), "mkl-sequential").empty());
}

TEST_CASE("The report names each binary's runtimes") {
  const Analysis analysis = check(package(with_static_mkl(
      "intel_thread", {"libiomp5md.dll", "msvcp140-0123456789abcdef.dll", "tbb12.dll", "libopenblas.dll"})));
  Lines runtimes;
  for (const Runtime& runtime : analysis.runtimes)
    runtimes.push_back(std::string(name_of(runtime.kind)) + " " + runtime.name);
  CHECK(runtimes == Lines{"mkl-threading intel_thread", "openmp libiomp5md.dll", "mkl static",
                          "openblas libopenblas.dll", "tbb tbb12.dll", "c++ msvcp140.dll"});
}

TEST_CASE("dll-name-clash is an error once an importer lacks symbols in the copy that wins") {
  FileContents files =
      package(extension({"geos.dll"}), {{"a/geos.dll", linking({})},
                                        {"b/__init__.py", "from . import _core"},
                                        {"b/_core.pyd", extension({}, {.imports = {{"geos.dll", {"g"}}}})},
                                        {"b/geos.dll", build_pe({.exports = {{"f"}, {"g"}}, .code = "\x90\xC3"})}});
  CHECK(only(check(files), "dll-name-clash").severity == Severity::warning);
  CHECK(only(check(files, {"b, a"}), "dll-name-clash").severity == Severity::warning);
  CHECK(only(check(files, {"a, b"}), "dll-name-clash").severity == Severity::error);

  files["a/_core.pyd"] = files["b/_core.pyd"] = extension();
  CHECK(found(check(files), "dll-name-clash").empty());
}

TEST_CASE("incomplete-family takes cuDNN's parts from its strings") {
  FileContents files = package(extension({"cudnn64_9.dll"}),
                               {{"a/cudnn64_9.dll", build_pe({.data = std::string("cudnn_ops64_9.dll") + '\0'})}});
  CHECK_THAT(only(check(files), "incomplete-family").message, ContainsSubstring("cudnn_ops64_9.dll"));
  files.emplace("a/cudnn_ops64_9.dll", linking({}));
  CHECK(found(check(files), "incomplete-family").empty());

  files.emplace("a/mkl_rt.2.dll", linking({}));
  CHECK(found(check(files), "incomplete-family") == Lines{"warning a/mkl_rt.2.dll"});
  files.emplace("a/mkl_core.2.dll", linking({}));
  CHECK(found(check(files), "incomplete-family").empty());
}

}  // namespace dllscope::testing
