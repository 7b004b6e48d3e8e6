#include <catch2/catch_test_macros.hpp>

#include "tests/lazy/plan_scene.hpp"

namespace dllscope::lazy {
namespace {

using enum ActionKind;

/// A package whose extension cannot be deferred, so that only its links can change.
testing::FileContents linking(std::vector<testing::ImportSpec> imports, testing::FileContents files,
                              const std::string& preamble = "") {
  files["p/__init__.py"] =
      "import ctypes, glob, os\nhere = os.path.dirname(__file__)\n" + preamble + "from ._e import *\n";
  files["p/_e.pyd"] = extension("_e", std::move(imports));
  return files;
}

TEST_CASE("every importer of a DLL is relinked in one action") {
  const PlanScene scene(
      linking({{"big.dll", {"f", "g"}}, {"core.dll", {"v"}}}, {{"p/big.dll", library(9, {{"dep.dll", {"v"}}})},
                                                               {"p/core.dll", library(1, {{"big.dll"}})},
                                                               {"p/dep.dll", library(2)}}));
  const Action& action = scene.freeing("p/big.dll", delay_load);
  CHECK(scene.places_of(action) == Words{"p/_e.pyd", "p/core.dll"});
  CHECK(scene.paths(action.unloads) == Words{"p/big.dll", "p/dep.dll"});
  CHECK(action.importers[0].functions == 2);
  CHECK(action.importers[1].functions == 1);
  CHECK(has_hazard(action, "may-be-called"));
  CHECK(scene.plan.total_saved() == action.saves);
}

TEST_CASE("the linker flag names the DLL as it was before the wheel's repair") {
  const std::string repaired = "big-0123456789abcdef0123456789abcdef.dll";
  const PlanScene scene(linking({{repaired}}, {{"p/" + repaired, library(9)}}));
  CHECK(scene.freeing("p/" + repaired, delay_load).advice.starts_with("Link _e.pyd with /DELAYLOAD:big.dll and"));
}

TEST_CASE("a data import blocks it, also through a forwarder") {
  const PlanScene scene(
      linking({{"big.dll", {"f", "v"}}, {"front.dll", {"w"}}},
              {{"p/big.dll", library(9)},
               {"p/front.dll", testing::build_pe({.exports = {{.name = "w", .forwarder = "back.v"}}})},
               {"p/back.dll", library(1)}}));
  const Action& action = scene.freeing("p/big.dll", delay_load);
  CHECK(kinds_of(action.blockers) == Words{"data-import"});
  CHECK(action.importers[0].data == 1);
  CHECK_FALSE(action.step);
  CHECK(kinds_of(scene.freeing("p/front.dll", delay_load).blockers) == Words{"data-import"});
  CHECK(scene.plan.total_saved() == 0);
}

TEST_CASE("the helper finds a DLL on PATH, and not in an added folder") {
  const auto action_after = [](const std::string& preamble) {
    return PlanScene(linking({{"big.dll"}}, {{"p/big.dll", library(9)}}, preamble)).freeing("p/big.dll", delay_load);
  };
  const Action added = action_after("os.add_dll_directory(here)\n");
  CHECK_FALSE(added.helper_finds);
  CHECK(has_hazard(added, "helper-cannot-find"));
  CHECK(action_after("os.environ['PATH'] = here + ';' + os.environ['PATH']\n").helper_finds);
}

TEST_CASE("a preload loop must change too, and a single preload blocks it") {
  const testing::FileContents big{{"p/big.dll", library(9)}};
  const PlanScene looped(linking({{"big.dll"}}, big, "for dll in glob.glob(here + '/*.dll'):\n    ctypes.CDLL(dll)\n"));
  const Action& action = looped.freeing("p/big.dll", delay_load);
  CHECK(looped.places_of(action) == Words{"p/_e.pyd", "p/__init__.py:4"});
  CHECK(has_hazard(action, "preload"));
  CHECK(action.step);
  const PlanScene single(linking({{"big.dll"}}, big, "ctypes.CDLL(here + '/big.dll')\n"));
  CHECK(kinds_of(single.freeing("p/big.dll", delay_load).blockers) == Words{"preload"});
}

TEST_CASE("a DLL that is linked for one function and calls a registrar is blocked") {
  const std::string registrar = "?RegisterOperator@core@@YAXXZ";
  const PlanScene scene(linking({{"gpu.dll"}, {"core.dll", {registrar}}},
                                {{"p/gpu.dll", library(9, {{"core.dll", {registrar}}})},
                                 {"p/core.dll", testing::build_pe({.exports = {{registrar}}})}}));
  CHECK(kinds_of(scene.freeing("p/gpu.dll", delay_load).blockers) == Words{"self-registration"});
}

TEST_CASE("what is known of a library blocks it") {
  const PlanScene scene(
      {{"p/__init__.py", "from ._multiarray_umath import *\n"},
       {"p/_multiarray_umath.pyd", extension("_multiarray_umath", {{"libopenblas-1.dll"}, {"msvcp140-1.dll"}})},
       {"p/libopenblas-1.dll", library(9)},
       {"p/msvcp140-1.dll", library(1)}});
  CHECK(kinds_of(scene.freeing("p/libopenblas-1.dll", delay_load).blockers) == Words{"called-at-import"});
  CHECK(kinds_of(scene.freeing("p/msvcp140-1.dll", delay_load).blockers) == Words{"runtime"});
}

TEST_CASE("a call at start-up blocks a DLL, and a larger one behind it") {
  const PlanScene scene(linking({{"front.dll"}}, {{"p/front.dll", library(2, {{"big.dll"}, {"small.dll"}})},
                                                  {"p/big.dll", library(9)},
                                                  {"p/small.dll", library(1)}}),
                        Depth::measure, {"front.dll"});
  CHECK(kinds_of(scene.freeing("p/front.dll", delay_load).blockers) == Words{"called-at-import"});
  CHECK(kinds_of(scene.freeing("p/big.dll", delay_load).blockers) == Words{"called-at-import"});
  CHECK(scene.freeing("p/small.dll", delay_load).step);
}

TEST_CASE("a shared DLL is counted once, with the last step that needed it") {
  const PlanScene scene(linking({{"a.dll"}, {"b.dll"}}, {{"p/a.dll", library(5, {{"shared.dll"}})},
                                                         {"p/b.dll", library(3, {{"shared.dll"}})},
                                                         {"p/shared.dll", library(9)}}));
  const Action& first = scene.plan.actions[0];
  const Action& second = scene.plan.actions[1];
  CHECK(scene.paths(first.step->unloads) == Words{"p/a.dll"});
  CHECK(scene.paths(second.unloads) == Words{"p/b.dll"});
  CHECK(scene.paths(second.step->unloads) == Words{"p/b.dll", "p/shared.dll"});
  CHECK(second.step->running_total == first.step->saves + second.step->saves);
  CHECK_FALSE(scene.freeing("p/shared.dll", delay_load).step);
  CHECK(scene.plan.remaining.size() == 1);
}

TEST_CASE("estimates have no steps") {
  const PlanScene scene(linking({{"big.dll"}}, {{"p/big.dll", library(9)}}), Depth::estimate);
  CHECK(scene.freeing("p/big.dll", delay_load).saves == library(9).size());
  CHECK(scene.plan.total_saved() == 0);
}

}  // namespace
}  // namespace dllscope::lazy
