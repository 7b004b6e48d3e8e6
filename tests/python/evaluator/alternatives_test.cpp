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
if a.is_new():
    try:
        import b
        done = True
    except ImportError: pass
if not done: import c
)";
  CHECK(images_of(source) == Strings{"a.pyd", "b.pyd (likely)", "c.pyd (possible)"});
}

TEST_CASE("The processor has AVX2 and lacks AVX-512") {
  const Strings expected{"a.pyd", "c.pyd (likely)", "b.pyd (possible)"};
  CHECK(images_of("import a\nif a.have_avx512(): import b\nelif a.have_avx2(): import c") == expected);
  CHECK(images_of("import a\nif a.supports(a.AVX512F): import b\nelif a.supports('avx2'): import c") == expected);
}

TEST_CASE("An undecided condition inside another is only possible") {
  const std::string start = "import a\ndef load(): import b\nfor option in a.options():";
  CHECK(images_of(start + " load()") == Strings{"a.pyd", "b.pyd (likely)"});
  CHECK(images_of(start + "\n if option == '-m': load()") == Strings{"a.pyd", "b.pyd (possible)"});
}

TEST_CASE("A helper that is no longer followed is followed again on the way to a library") {
  const std::string source = R"(
import ctypes, os
def folder():
    for n in range(50): pass
    return [os.path.dirname(__file__)]
for n in range(100): folder()
def locate(name): return os.path.join(folder()[0], name)
ctypes.CDLL(locate('x.dll'))
)";
  CHECK(images_of(source, {{{"x.dll", ""}}}) == Strings{"x.dll"});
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
  CHECK(images_of("import os\nif hasattr(os, 'startfile'): import a") == Strings{"a.pyd"});
}

TEST_CASE("What both arms of an undecided condition load is counted") {
  const auto loading = [](const std::string& other) {
    const std::string source =
        "import a, ctypes, os\ndef load(name): ctypes.CDLL(os.path.join(os.path.dirname(__file__), name))\n"
        "def f():\n if a.fast(): load('x.dll')\n else: load('" +
        other + "')\nf()";
    return images_of(source, {{{"x.dll", ""}, {"y.dll", ""}}});
  };
  CHECK(loading("x.dll") == Strings{"a.pyd", "x.dll (likely)"});
  CHECK(loading("y.dll") == Strings{"a.pyd", "x.dll (possible)", "y.dll (possible)"});
}

TEST_CASE("An unknown object that is asked to open a library probably does") {
  const std::string path = "(os.path.join(os.path.dirname(__file__), 'b.pyd'))";
  CHECK(images_of("import a, os\na.make().dlopen" + path) == Strings{"a.pyd", "b.pyd (likely)"});
  CHECK(images_of("import a, os\na.make().describe" + path) == Strings{"a.pyd"});
}

TEST_CASE("A proxy that stands for a package still has its submodules") {
  const std::string proxy = R"(
import sys
class Proxy:
    def __init__(self, module): self._module = module
    def __getattr__(self, name): return getattr(self._module, name)
sys.modules[__name__] = Proxy(sys.modules[__name__])
)";
  CHECK(Outcome({{{"p/__init__.py", proxy}, {"p/a.pyd", ""}}}, "from p import a").images() == Strings{"p/a.pyd"});
}

TEST_CASE("A fallback that lies beside an extension is not taken for its source") {
  CHECK(images_of("import a", {{{"a.py", "import b"}}}) == Strings{"a.pyd"});
}

TEST_CASE("A compiled import of unknown level prefers the extension's own package") {
  Scene scene{{{"p/__init__.py", ""}, {"p/main.pyd", ""}, {"p/json.pyd", ""}}};
  scene.compiled_imports["main"] = {{.module = "json", .level = -1}};
  CHECK(Outcome(scene, "import p.main").images() == Strings{"p/main.pyd", "p/json.pyd (likely)"});
}

}  // namespace
}  // namespace dllscope::python
