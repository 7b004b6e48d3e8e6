#include <string>
#include <utility>

#include <catch2/catch_test_macros.hpp>

#include "tests/python/evaluator/scene.hpp"

namespace dllscope::python {
namespace {

TEST_CASE("Once a build is chosen, its fallback is not counted") {
  const std::string source = R"(
import a
done = False
if a.has_avx2():
    try:
        import b
        done = True
    except ImportError: pass
if not done: import c
)";
  CHECK(images_of(source) == Strings{"a.pyd", "b.pyd (likely)", "c.pyd (possible)"});
}

TEST_CASE("An undecided arm that imports what is absent is not taken") {
  const std::string source = R"(
import a
if a.kind == 1: import absent
elif a.kind == 2: import b
else: raise ImportError
)";
  const Outcome outcome({{{"m.py", source}, {"a.pyd", ""}, {"b.pyd", ""}}}, "import m");
  CHECK(outcome.images() == Strings{"a.pyd", "b.pyd (likely)"});
  CHECK(outcome.failures().empty());
}

TEST_CASE("A name that a module has not bound yet fails the import in a cycle") {
  const Scene scene{{{"p/__init__.py", "try: import p.first\nexcept ImportError: import b\nlate = 1"},
                     {"p/first.py", "from p import late\nimport a"},
                     {"a.pyd", ""},
                     {"b.pyd", ""}}};
  CHECK(Outcome(scene, "import p").images() == Strings{"b.pyd"});
}

TEST_CASE("A function that an unknown decorator replaced is not run with the wrong arguments") {
  CHECK(images_of("import a\n@a.wrap\ndef held(function, value): import b\n@held\ndef plot(): pass") ==
        Strings{"a.pyd"});
}

TEST_CASE("The namespace lines that setuptools writes into .pth files make their package") {
  const std::string line =
      "import sys, os, types; p = os.path.join(sys._getframe(1).f_locals['sitedir'], 'space');"
      "m = sys.modules.setdefault('space', types.ModuleType('space')); m.__dict__.setdefault('__path__', []).append(p)";
  const Outcome outcome({{{"space-nspkg.pth", line}, {"space/part.pyd", ""}}}, "import space.part");
  CHECK(outcome.images() == Strings{"space/part.pyd"});
  CHECK(outcome.failures().empty());
}

TEST_CASE("A module that may be installed outside the scan is not missing") {
  const auto fails_beside = [](const std::string& name, const std::string& text) {
    return Outcome({{{"m.py", "import mine"}, {name, text}}}, "import m").load().fatal_failure() != nullptr;
  };
  CHECK_FALSE(fails_beside("__editable__.mine-1.0.pth", "import os"));
  CHECK_FALSE(fails_beside("easy-install.pth", R"(D:\projects\mine)"));
  CHECK(fails_beside("__editable__.other-1.0.pth", "import os"));
}

TEST_CASE("A requirement that was not scanned is found under the usual forms of its name") {
  Scene scene{{{"m/__init__.py", "try: import dateutil\nexcept ImportError: import a"}, {"a.pyd", ""}}};
  scene.inventory.distributions = {{.name = "m", .requirements = {{.name = "python-dateutil"}}}};
  const Outcome outcome(scene, "import m");
  CHECK(outcome.images().empty());
  CHECK(outcome.load().unscanned_modules == Strings{"dateutil"});
}

TEST_CASE("A venv has its configuration file, even if only wheels were scanned") {
  const std::string source = "import os, sys\nif os.path.isfile(os.path.join(sys.prefix, 'pyvenv.cfg')): import a";
  CHECK(images_of(source) == Strings{"a.pyd"});
  Scene conda;
  conda.inventory.target.layout = Layout::conda;
  CHECK(images_of(source, conda).empty());
}

TEST_CASE("`sys` and `os` have only the names that they have on Windows") {
  CHECK(images_of("import os, sys\nif hasattr(os, 'nice') or hasattr(sys, '_my_mark'): import a").empty());
  CHECK(images_of("import os\nif hasattr(os, 'startfile'): import a") == Strings{"a.pyd (likely)"});
}

TEST_CASE("A compiled import of unknown level prefers the extension's own package") {
  Scene scene{{{"p/__init__.py", ""}, {"p/main.pyd", ""}, {"p/json.pyd", ""}}};
  scene.compiled_imports["main"] = {{.module = "json", .level = -1}};
  CHECK(Outcome(scene, "import p.main").images() == Strings{"p/main.pyd", "p/json.pyd (likely)"});
}

}  // namespace
}  // namespace dllscope::python
