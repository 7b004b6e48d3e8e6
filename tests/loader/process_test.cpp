#include "analyzer/loader/process.hpp"

#include <map>
#include <string>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "analyzer/base/paths.hpp"
#include "analyzer/pe/read_binaries.hpp"
#include "analyzer/pe/startup/startup_reader.hpp"
#include "tests/support/memory_environment.hpp"
#include "tests/support/pe_builder.hpp"

namespace dllscope::loader {
namespace {

using testing::PeSpec;
using Paths = std::vector<std::string>;

PeSpec linking(const Paths& dlls) {
  PeSpec spec;
  for (const std::string& dll : dlls) spec.imports.push_back({.dll = dll});
  return spec;
}

input::Environment environment_of(const std::map<std::string, PeSpec>& specs, Inventory inventory) {
  testing::FileContents files;
  for (const auto& [path, spec] : specs) files[path] = testing::build_pe(spec);
  return testing::memory_environment(files, std::move(inventory));
}

/// A process over a few binaries.
struct Scene {
  explicit Scene(const std::map<std::string, PeSpec>& specs, Inventory inventory = {})
      : environment(environment_of(specs, std::move(inventory))) {}

  Attempt import(const std::string& path) {
    Attempt attempt = process.attempt_extension(environment.find(path));
    if (!attempt.failure) by_name = process.commit(attempt);
    return attempt;
  }

  [[nodiscard]] Paths mapped(const Attempt& attempt) const {
    Paths paths;
    for (const FileId file : attempt.mapped) paths.push_back(catalog.path(file));
    return paths;
  }

  [[nodiscard]] Paths targets(const std::vector<Link>& links) const {
    Paths paths;
    for (const Link& link : links) {
      if (link.resolution.file != no_file) paths.push_back(catalog.path(link.resolution.file));
    }
    return paths;
  }

  input::Environment environment;
  Binaries binaries = pe::read_binaries(environment);
  std::unique_ptr<StartupFacts> startup = pe::make_startup_reader(environment, binaries);
  Catalog catalog{environment.inventory(), binaries, *startup};
  Edits edits;
  Process process{catalog, edits};
  std::vector<Link> by_name;
};

Inventory with_target(Target target) { return {.target = std::move(target)}; }

}  // namespace

TEST_CASE("an extension finds DLLs beside it, in any letter case, depth first") {
  Scene scene(
      {{"p/e.pyd", linking({"A.DLL", "c.dll"})}, {"p/a.dll", linking({"b.dll"})}, {"p/b.dll", {}}, {"p/c.dll", {}}});
  CHECK(scene.mapped(scene.import("p/e.pyd")) == Paths{"p/e.pyd", "p/a.dll", "p/b.dll", "p/c.dll"});
}

TEST_CASE("a dependency's own folder is not searched, and the failure shows the way there") {
  Scene scene({{"p/e.pyd", linking({"a.dll"})}, {"libs/a.dll", linking({"b.dll"})}, {"libs/sub/b.dll", {}}});
  scene.process.add_dll_directory(to_windows_path("libs"));
  const Attempt attempt = scene.import("p/e.pyd");
  REQUIRE(attempt.failure);
  REQUIRE(attempt.failure->chain.size() == 3);
  CHECK(attempt.failure->chain.back().resolution.tried == Paths{"p", "<Python>", "libs", "<System32>"});
  CHECK(describe(*attempt.failure, scene.environment.inventory()) ==
        "libs/a.dll needs b.dll, which is not found (WinError 126)");
  CHECK_FALSE(scene.process.is_mapped(scene.environment.find("libs/a.dll")));
}

TEST_CASE("the newest added folder wins, until it is removed") {
  Scene scene({{"e.pyd", linking({"a.dll"})}, {"old/a.dll", {}}, {"new/a.dll", {}}});
  scene.process.add_dll_directory(to_windows_path("old"));
  scene.process.add_dll_directory(to_windows_path("new"));
  const FileId extension = scene.environment.find("e.pyd");
  CHECK(scene.mapped(scene.process.attempt_extension(extension)).back() == "new/a.dll");
  scene.process.remove_dll_directory(to_windows_path("new"));
  CHECK(scene.mapped(scene.process.attempt_extension(extension)).back() == "old/a.dll");
}

TEST_CASE("the first DLL of a name serves later importers, but a full path maps a second copy") {
  Scene scene({{"p/e.pyd", linking({"z.dll"})}, {"p/z.dll", {}}, {"q/e.pyd", linking({"z.dll"})}, {"q/z.dll", {}}});
  scene.import("p/e.pyd");
  const Attempt second = scene.import("q/e.pyd");
  CHECK(scene.targets(second.links) == Paths{"q/e.pyd", "p/z.dll"});
  CHECK(second.links.back().resolution.route == Route::already_loaded);
  CHECK(scene.mapped(scene.process.attempt(to_windows_path("q/z.dll"), load_flags::none)) == Paths{"q/z.dll"});
}

TEST_CASE("suppliers from outside are told apart") {
  Scene scene({{"e.pyd", linking({"api-ms-win-crt-heap-l1-1-0.dll", "d3d11.dll", "python312.dll", "msvcp140.dll",
                                  "nvcuda.dll", "python39.dll", "msvcp140d.dll"})}});
  std::vector<Supplier> suppliers;
  for (const Link& link : scene.import("e.pyd").links) suppliers.push_back(link.resolution.supplier);
  using enum Supplier;
  CHECK(suppliers == std::vector{environment, windows, windows, python, redistributable, driver, missing, missing});
}

TEST_CASE("known DLLs and Python's runtime beat a bundled copy, and other system DLLs do not") {
  Scene scene({{"e.pyd", linking({"ucrtbase.dll", "vcruntime140.dll", "icuuc.dll", "msvcp140.dll"})},
               {"ucrtbase.dll", {}},
               {"vcruntime140.dll", {}},
               {"icuuc.dll", {}},
               {"msvcp140.dll", {}}});
  CHECK(scene.mapped(scene.import("e.pyd")) == Paths{"e.pyd", "icuuc.dll", "msvcp140.dll"});
}

TEST_CASE("a driver's DLL fails the load unless the machine is said to have it") {
  const std::map<std::string, PeSpec> files = {{"e.pyd", linking({"nvcuda.dll", "OpenCL.dll"})}};
  CHECK(Scene(files).import("e.pyd").failure);
  CHECK(Scene(files, with_target({.assumed_dlls = {"nvcuda"}})).import("e.pyd").failure);
  CHECK_FALSE(Scene(files, with_target({.assumed_dlls = {"NVIDIA"}})).import("e.pyd").failure);
  CHECK_FALSE(Scene(files, with_target({.assumed_dlls = {"nv*.dll", "opencl.dll"}})).import("e.pyd").failure);
}

TEST_CASE("only a related requirement that was not scanned excuses a DLL") {
  const auto outcome = [](const std::string& dll, const std::string& requirement) {
    Inventory inventory{.distributions = {{.name = "p", .requirements = {{.name = requirement}}}}};
    return Scene({{"p/e.pyd", linking({dll})}}, inventory).import("p/e.pyd").links.back().resolution.supplier;
  };
  CHECK(outcome("mkl_core.2.dll", "mkl") == Supplier::unscanned);
  CHECK(outcome("libwidget_core-2.dll", "widget") == Supplier::unscanned);
  CHECK(outcome("widgetry.dll", "widget") == Supplier::missing);
  CHECK(outcome("mkl_core.2.dll", "filelock") == Supplier::missing);
}

TEST_CASE("PATH serves extensions before Python 3.8 only") {
  const std::map<std::string, PeSpec> files = {{"e.pyd", linking({"a.dll"})}, {"bin/a.dll", {}}};
  const Paths path = {to_windows_path("bin")};
  CHECK_FALSE(Scene(files, with_target({.python = {3, 7}, .path_folders = path})).import("e.pyd").failure);
  CHECK(Scene(files, with_target({.python = {3, 8}, .path_folders = path})).import("e.pyd").failure);
}

TEST_CASE("conda's interpreter maps its own files and registers Library/bin") {
  PeSpec program = linking({"python312.dll"});
  program.is_dll = false;
  Scene scene({{"python.exe", program},
               {"python312.dll", {}},
               {"python3.dll", {}},
               {"p/e.pyd", linking({"python312.dll", "a.dll"})},
               {"Library/bin/a.dll", {}}},
              with_target({.layout = Layout::conda}));
  CHECK(scene.mapped(scene.process.interpreter()) == Paths{"python.exe", "python312.dll"});
  CHECK(scene.mapped(scene.import("p/e.pyd")) == Paths{"p/e.pyd", "Library/bin/a.dll"});
  CHECK(scene.targets(scene.by_name) == Paths{"python3.dll"});
}

TEST_CASE("a forwarder maps its target only for a symbol that is imported") {
  const PeSpec front{.exports = {{.name = "f", .forwarder = "real.2.dll.#1"}, {.name = "g", .forwarder = "gone.g"}}};
  Scene scene({{"e.pyd", linking({"front.dll"})}, {"front.dll", front}, {"real.2.dll", {}}});
  const Attempt attempt = scene.import("e.pyd");
  CHECK_FALSE(attempt.failure);
  CHECK(scene.mapped(attempt) == Paths{"e.pyd", "front.dll", "real.2.dll"});
  CHECK(attempt.links.back().kind == EdgeKind::forwarder);
}

TEST_CASE("a missing symbol and a forwarder cycle are error 127") {
  const PeSpec user{.imports = {{.dll = "a.dll", .symbols = {"f", "F", "#9"}}}};
  const Attempt lacking = Scene({{"e.pyd", user}, {"a.dll", {}}}).import("e.pyd");
  REQUIRE(lacking.failure);
  CHECK(lacking.failure->error == LoadError::symbol_not_found);
  CHECK(lacking.failure->chain.back().missing_symbols == Paths{"F", "#9"});

  const Attempt cycle = Scene({{"e.pyd", linking({"a.dll"})},
                               {"a.dll", {.exports = {{.name = "f", .forwarder = "b.f"}}}},
                               {"b.dll", {.exports = {{.name = "f", .forwarder = "a.f"}}}}})
                            .import("e.pyd");
  REQUIRE(cycle.failure);
  CHECK(cycle.failure->error == LoadError::symbol_not_found);
}

TEST_CASE("DLLs that import each other load once") {
  Scene scene({{"e.pyd", linking({"a.dll"})}, {"a.dll", linking({"b.dll"})}, {"b.dll", linking({"a.dll", "e.pyd"})}});
  CHECK(scene.mapped(scene.import("e.pyd")) == Paths{"e.pyd", "a.dll", "b.dll"});
}

TEST_CASE("a DLL for another machine is passed over, and is error 193 if nothing else fits") {
  Scene scene({{"e.pyd", linking({"a.dll"})}, {"a.dll", {.machine = Machine::x86}}, {"x64/a.dll", {}}});
  const Attempt alone = scene.import("e.pyd");
  REQUIRE(alone.failure);
  CHECK(alone.failure->error == LoadError::bad_image);
  scene.process.add_dll_directory(to_windows_path("x64"));
  CHECK(scene.mapped(scene.import("e.pyd")).back() == "x64/a.dll");
}

TEST_CASE("a name gains .dll only if it has no dot") {
  const Scene scene({{"a.dll", {}}, {"b.1.dll", {}}});
  CHECK_FALSE(scene.process.attempt(to_windows_path("a"), load_flags::none).failure);
  CHECK(scene.process.attempt(to_windows_path("a."), load_flags::none).failure);
  CHECK(scene.process.attempt(to_windows_path("b.1"), load_flags::none).failure);
}

TEST_CASE("an image's dependent load flags override the caller's") {
  PeSpec strict = linking({"a.dll"});
  strict.dependent_load_flags = load_flags::search_system32;
  CHECK(Scene({{"e.pyd", strict}, {"a.dll", {}}}).import("e.pyd").failure);
}

TEST_CASE("the delay-load helper searches PATH, and added folders only after SetDefaultDllDirectories") {
  Scene scene({{"p/e.pyd", {.imports = {{.dll = "a.dll", .delay = true}}}}, {"p/a.dll", {}}});
  scene.process.add_dll_directory(to_windows_path("p"));
  CHECK(scene.mapped(scene.import("p/e.pyd")) == Paths{"p/e.pyd"});
  CHECK(scene.targets(scene.process.first_use()).empty());

  Process with_path = scene.process;
  with_path.set_path_variable(to_windows_path("p") + ";" + with_path.path_variable());
  CHECK(scene.targets(with_path.first_use()) == Paths{"p/a.dll"});
  scene.process.set_default_dll_directories(load_flags::search_default_dirs);
  CHECK(scene.targets(scene.process.first_use()) == Paths{"p/a.dll"});
}

TEST_CASE("edits delay a link or remove a file") {
  Scene scene({{"e.pyd", linking({"A.dll"})}, {"a.dll", {}}});
  SECTION("delayed") {
    scene.edits.delayed = {{.dll = "a.dll"}};
    CHECK(scene.mapped(scene.import("e.pyd")) == Paths{"e.pyd"});
  }
  SECTION("removed") {
    scene.edits.removed = {scene.environment.find("a.dll")};
    CHECK(scene.import("e.pyd").failure);
  }
}

TEST_CASE("the table of loads by name tells the import from first use") {
  Scene scene({{"other.pyd", linking({"mkl_rt.2.dll"})},
               {"_multiarray_umath.pyd", linking({"mkl_rt.2.dll"})},
               {"mkl_rt.2.dll", {}},
               {"mkl_core.2.dll", {}},
               {"mkl_avx2.2.dll", {}},
               {"mkl_avx512.2.dll", {}}});
  scene.import("other.pyd");
  CHECK(scene.by_name.empty());
  const std::vector<Link> later = scene.process.first_use();
  CHECK(scene.targets(later) == Paths{"mkl_core.2.dll", "mkl_avx2.2.dll", "mkl_avx512.2.dll"});
  CHECK(later.back().certainty == Certainty::possible);
  CHECK(later.back().reason == "loaded by name, depending on the CPU");

  scene.import("_multiarray_umath.pyd");
  CHECK(scene.targets(scene.by_name) == Paths{"mkl_core.2.dll", "mkl_avx2.2.dll"});
  CHECK(scene.by_name.front().certainty == Certainty::likely);
}

TEST_CASE("a load by name that cannot succeed is passed over") {
  Scene scene({{"e.pyd", linking({"ur_win_proxy_loader.dll"})},
               {"ur_win_proxy_loader.dll", {}},
               {"ur_adapter_level_zero.dll", {}},
               {"ur_adapter_opencl.dll", linking({"OpenCL.dll"})}});
  CHECK_FALSE(scene.import("e.pyd").failure);
  CHECK(scene.targets(scene.by_name) == Paths{"ur_adapter_level_zero.dll"});
}

TEST_CASE("a missing DLL lists only the first of very many folders") {
  Scene scene({{"e.pyd", linking({"lost.dll"})}});
  for (int folder = 0; folder < 1000; ++folder) scene.process.add_dll_directory("D:" + std::to_string(folder));
  const Paths tried = scene.import("e.pyd").links.back().resolution.tried;
  CHECK(tried.size() == 65);
  CHECK(tried.back() == "<further folders>");
}

TEST_CASE("hundreds of DLLs that each load all the others by name are refused with the limit") {
  std::map<std::string, PeSpec> specs{{"e.pyd", linking({"mkl_blacs_0lp64.dll"})}};
  for (int dll = 0; dll < 320; ++dll) specs["mkl_blacs_" + std::to_string(dll) + "lp64.dll"];
  Scene scene(specs);
  scene.import("e.pyd");
  CHECK_THROWS_WITH(scene.process.first_use(), Catch::Matchers::ContainsSubstring("100,000 loads by name"));
}

TEST_CASE("an unscanned companion may bring any DLL, but only for its own distribution") {
  Scene scene({{"a/e.pyd", linking({"engine.dll"})}, {"b/e.pyd", linking({"engine.dll"})}},
              {.distributions = {{.name = "a", .requirements = {{.name = "a-core"}}}, {.name = "b"}}});
  const Attempt own = scene.import("a/e.pyd");
  CHECK_FALSE(own.failure);
  CHECK(own.links.back().resolution.requirement == "a-core");
  CHECK(scene.import("b/e.pyd").failure);
}

}  // namespace dllscope::loader
