#include "analyzer/python/sources/module_finder.hpp"

#include <string>
#include <vector>

#include <catch2/catch_test_macros.hpp>

#include "tests/support/memory_environment.hpp"

namespace dllscope::python {
namespace {

using Strings = std::vector<std::string>;

input::Environment with_files(const Strings& paths, const Inventory& inventory = {}) {
  testing::FileContents files;
  for (const std::string& path : paths) files[path] = "";
  return testing::memory_environment(files, inventory);
}

/// The path of the module's file, or the folders of a namespace package.
std::string locate(const Strings& paths, std::string_view name, const Strings& folders = {""},
                   const Inventory& inventory = {}) {
  const input::Environment environment = with_files(paths, inventory);
  const std::optional<FoundModule> found = ModuleFinder(environment).find(name, folders);
  if (!found) return "nothing";
  return found->file != no_file ? environment.inventory().files[found->file].path : join(found->folders, " + ");
}

TEST_CASE("In one folder a package comes first, then each suffix in turn, then a bare folder") {
  Strings paths{"m/data.txt",    "m.pyc",         "m.pyw", "m.py", "m.pyd", "m.cp312-win_amd64.pyd",
                "m/__init__.py", "m/__init__.pyd"};
  for (; paths.size() > 1; paths.pop_back()) CHECK(locate(paths, "m") == paths.back());
  CHECK(locate(paths, "m") == "m");
}

TEST_CASE("Only the target's tag makes a file an extension") {
  const Strings paths{
      "m.cp311-win_amd64.pyd", "m.cp312-win32.pyd", "m.abi3.pyd", "m.cp313t-win_amd64.pyd", "m.dll", "m"};
  CHECK(locate(paths, "m") == "nothing");
  CHECK(locate(paths, "m", {""}, {.target = {.machine = Machine::x86}}) == "m.cp312-win32.pyd");
  CHECK(locate(paths, "m", {""}, {.target = {.python = {3, 13}, .free_threaded = true}}) == "m.cp313t-win_amd64.pyd");
}

TEST_CASE("Letter case counts in a module's name, but not in its suffix or folder") {
  CHECK(locate({"Crypto/__init__.py"}, "crypto") == "nothing");
  CHECK(locate({"Queue.py"}, "queue") == "nothing");
  CHECK(locate({"Site/m.PYD"}, "m", {"site"}) == "Site/m.PYD");
  CHECK(locate({"m/__INIT__.PY"}, "m") == "m/__INIT__.PY");
}

TEST_CASE("Bare folders merge, unless any folder has a real module") {
  CHECK(locate({"a/m/x.py", "b/m/y.py"}, "m", {"b", "absent", "a"}) == "b/m + a/m");
  CHECK(locate({"a/m/x.py", "b/m.py", "c/m/__init__.py"}, "m", {"a", "b", "c"}) == "b/m.py");
}

TEST_CASE("A name is never taken for a path") {
  CHECK(locate({"a/m.py", ".py"}, "a/m") == "nothing");
  CHECK(locate({"a/m.py", ".py"}, "") == "nothing");
}

TEST_CASE("A removed file uncovers the next choice") {
  const input::Environment environment = with_files({"m.py", "m.pyd"});
  const std::vector removed{environment.find("m.pyd")};
  CHECK(ModuleFinder(environment).find("m", Strings{""})->kind == ModuleKind::extension);
  CHECK(ModuleFinder(environment, removed).find("m", Strings{""})->kind == ModuleKind::source);
}

TEST_CASE("A listing has each importable name once") {
  const input::Environment environment =
      with_files({"p/__init__.py", "p/__pycache__/b.cpython-312.pyc", "p/b.py", "p/b.pyd", "p/a/__init__.py", "p/c.txt",
                  "p/d-1.dist-info/RECORD", "p/e.libs/x.dll", "q/b.py", "q/f.pyc"});
  Strings listed;
  for (const auto& [name, module] : ModuleFinder(environment).list(Strings{"p", "q"})) {
    listed.push_back(name + " " + environment.inventory().files[module.file].path);
  }
  CHECK(listed == Strings{"a p/a/__init__.py", "b p/b.pyd", "f q/f.pyc"});
}

}  // namespace
}  // namespace dllscope::python
