#include <cstdint>
#include <string>
#include <vector>

#include <catch2/catch_test_macros.hpp>

#include "tests/python/evaluator/scene.hpp"

namespace dllscope::python {
namespace {

const Scene edited_scene{{{"m.py", R"py(import ctypes, glob, os
import a
import b
ctypes.CDLL(os.path.join(os.path.dirname(__file__), "one.dll"))
for dll in glob.glob(os.path.dirname(__file__) + "/lib/*.dll"): ctypes.CDLL(dll)
class Derived(b.Base): pass
def later(): return a.f()
)py"},
                          {"a.pyd", "of_a.dll"},
                          {"b.pyd", ""},
                          {"of_a.dll", ""},
                          {"one.dll", ""},
                          {"lib/x.dll", ""},
                          {"lib/y.dll", ""}}};

Edits deferring(std::uint32_t line) { return {.deferred = {{id_of(edited_scene, "m.py"), line}}}; }

/// The images that are mapped without the edits, but not with them.
Strings saved_by(const Edits& edits) {
  Strings images = Outcome(edited_scene, "import m").images();
  for (const std::string& kept : Outcome(edited_scene, "import m", edits).images()) std::erase(images, kept);
  return images;
}

TEST_CASE("A deferred statement takes its binaries off the path") {
  CHECK(saved_by(deferring(2)) == Strings{"a.pyd", "of_a.dll"});
  CHECK(saved_by(deferring(4)) == Strings{"one.dll"});
}

TEST_CASE("Code that still runs and needs a deferred name is reported") {
  CHECK(Outcome(edited_scene, "import m", deferring(2)).load().deferred_uses.empty());
  const Outcome outcome(edited_scene, "import m", deferring(3));
  REQUIRE(outcome.load().deferred_uses.size() == 1);
  CHECK(outcome.load().deferred_uses[0].name == "b");
  CHECK(outcome.describe(outcome.load().deferred_uses[0].where) == "m.py:6");
}

TEST_CASE("A preload loop passes over a dropped DLL") {
  CHECK(saved_by({.dropped_preloads = {id_of(edited_scene, "lib/x.dll")}}) == Strings{"lib/x.dll"});
}

TEST_CASE("A delayed DLL moves to first use") {
  const Edits edits{.delayed = {{.dll = "of_a.dll"}}};
  CHECK(saved_by(edits) == Strings{"of_a.dll"});
  const Outcome outcome(edited_scene, "import m", edits);
  REQUIRE(outcome.load().first_use.size() == 1);
  CHECK(outcome.load().first_use[0].name == "of_a.dll");
}

TEST_CASE("A removed file is not listed, and fails what needs it") {
  const auto without = [](const std::string& path) {
    return Outcome(edited_scene, "import m", {.removed = {id_of(edited_scene, path)}});
  };
  CHECK(without("lib/x.dll").failures().empty());
  CHECK(without("b.pyd").failures() == Strings{"m.py:3: ModuleNotFoundError: No module named 'b'"});
  CHECK(without("of_a.dll").load().fatal_failure() != nullptr);
}

}  // namespace
}  // namespace dllscope::python
