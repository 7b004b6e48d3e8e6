#include <string>
#include <utility>

#include <catch2/catch_test_macros.hpp>

#include "tests/python/evaluator/scene.hpp"

namespace dllscope::python {
namespace {

Outcome importing(std::string source, Scene scene = {}) {
  scene.files.insert({{"m.py", std::move(source)}, {"a.pyd", ""}, {"broken.pyd", "x.dll"}, {"x.dll", "gone.dll"}});
  return {scene, "import m"};
}

TEST_CASE("A missing module fails the import, and the rest of the path is still seen") {
  const Outcome outcome = importing("\nimport absent\nimport a");
  CHECK(outcome.failures() == Strings{"m.py:2: ModuleNotFoundError: No module named 'absent'"});
  CHECK(outcome.load().fatal_failure() != nullptr);
  CHECK(outcome.images() == Strings{"a.pyd"});
}

TEST_CASE("A handler takes the failure if its class fits") {
  const Outcome caught = importing("try: import absent\nexcept (OSError, ImportError): import a");
  CHECK(caught.failures() == Strings{"m.py:1: ModuleNotFoundError: No module named 'absent' (caught)"});
  CHECK(caught.images() == Strings{"a.pyd"});
  const Outcome passed = importing("try: import absent\nexcept OSError: import a");
  CHECK(passed.load().fatal_failure() != nullptr);
  CHECK(passed.images().empty());
}

TEST_CASE("A handler does not run when the import succeeds") {
  const Outcome outcome = importing("try: import a\nexcept ImportError: import broken");
  CHECK(outcome.images() == Strings{"a.pyd"});
  CHECK(outcome.edge_to("a.pyd").guarded);
  CHECK_FALSE(importing("import a").edge_to("a.pyd").guarded);
}

TEST_CASE("Modules that need Unix, or another version of Python, are missing") {
  CHECK(images_of("try: import fcntl\nexcept ImportError: import a") == Strings{"a.pyd"});
  CHECK(images_of("try: import distutils\nexcept ImportError: import a") == Strings{"a.pyd"});
  CHECK(images_of("try: import tomllib\nexcept ImportError: import a").empty());
}

TEST_CASE("A name that a module lacks raises ImportError") {
  CHECK(images_of("try: from old import new\nexcept ImportError: import a", {{{"old.py", ""}}}) == Strings{"a.pyd"});
}

TEST_CASE("A failed load names the chain down to the missing DLL") {
  const Outcome outcome = importing("import broken");
  const ImportFailure* failure = outcome.load().fatal_failure();
  REQUIRE(failure != nullptr);
  CHECK(outcome.describe(failure->where) == "m.py:1");
  REQUIRE(failure->load.has_value());
  REQUIRE(failure->load->chain.size() == 3);
  CHECK(failure->load->chain[1].name == "x.dll");
  CHECK(failure->load->chain[2].name == "gone.dll");
}

TEST_CASE("A failed load that is caught leaves nothing mapped") {
  CHECK(importing("try: import broken\nexcept ImportError: import a").images() == Strings{"a.pyd"});
  CHECK(importing("import ctypes\ntry: ctypes.CDLL(__file__ + '/../x.dll')\nexcept OSError: import a").images() ==
        Strings{"a.pyd"});
}

TEST_CASE("A failure that is raised again, in any wrapping, keeps its cause") {
  for (const char* handler : {"raise", "raise ImportError('see the manual') from error", "raise RuntimeError(error)"}) {
    CAPTURE(handler);
    const Outcome outcome = importing(std::string("try: import broken\nexcept ImportError as error: ") + handler);
    REQUIRE(outcome.load().fatal_failure() != nullptr);
    CHECK(outcome.load().fatal_failure()->load.has_value());
  }
}

TEST_CASE("A failure ends each module up to its handler, and they leave sys.modules") {
  const Scene scene{{{"inner.py", "import b\nimport absent\nimport c"}}};
  CHECK(images_of("import sys\ntry: import inner\nexcept ImportError: pass\nif 'inner' not in sys.modules: import a",
                  scene) == Strings{"b.pyd", "a.pyd"});
}

TEST_CASE("A raise that is surely reached fails the import, and a doubtful one does not") {
  CHECK(importing("import os\nif os.name != 'posix': raise ImportError('Unix only')").failures() ==
        Strings{"m.py:2: ImportError: Unix only (likely)"});
  CHECK(importing("import a\nif not a.is_sane(): raise ImportError('bad build')").failures().empty());
}

TEST_CASE("A module of a requirement that was not scanned is unknown, not missing") {
  const Scene scene{
      .inventory = {.kind = InputKind::wheels, .distributions = {{.name = "m", .requirements = {{"numpy"}}}}}};
  const Outcome outcome = importing("import numpy.linalg\nimport a", scene);
  CHECK(outcome.failures().empty());
  CHECK(outcome.load().unscanned_modules == Strings{"numpy"});
  CHECK(outcome.images() == Strings{"a.pyd"});
}

TEST_CASE("Compiled code fails without a module of its own package, but may do without another's") {
  const auto fails_importing = [](const std::string& module) {
    const Scene scene{.files = {{"p/__init__.py", "from . import core"}, {"p/core.pyd", ""}, {"p/there.py", ""}},
                      .compiled_imports = {{"core", {{.module = module}}}}};
    return Outcome(scene, "import p").load().fatal_failure() != nullptr;
  };
  CHECK(fails_importing("p.lost"));
  CHECK(fails_importing("_cffi_backend"));
  CHECK_FALSE(fails_importing("p.there"));
  CHECK_FALSE(fails_importing("pandas"));
}

TEST_CASE("A loader that was not scanned loads the library whose path it is given") {
  const Scene scene{
      .files = {{"m.py",
                 "import host, pathlib\nhost.ops.load_library(pathlib.Path(__file__).parent / 'lib/b.dll')\nimport a"},
                {"a.pyd", "b.dll"},
                {"lib/b.dll", ""}},
      .inventory = {.kind = InputKind::wheels, .distributions = {{.name = "m", .requirements = {{"host"}}}}}};
  const Outcome outcome(scene, "import m");
  CHECK(outcome.failures().empty());
  CHECK(outcome.images() == Strings{"lib/b.dll", "a.pyd"});
}

TEST_CASE("What cannot be read is a diagnostic, and the rest still runs") {
  const Outcome outcome = importing("print 'x'\nimport a, compiled", {{{"compiled.pyc", ""}}});
  CHECK(outcome.images() == Strings{"a.pyd"});
  CHECK(outcome.diagnostics() == Strings{"compiled.pyc: it does not start as bytecode does",
                                         "m.py: line 1: expected the end of the line, found a string"});
}

TEST_CASE("A jump with nothing to leave is a diagnostic") {
  for (const std::string opening : {"if time.time():", "for b in time.time():", "class C:"}) {
    const Outcome outcome = importing("import time\n" + opening + "\n  c = 1; return\nimport a");
    CHECK(outcome.images() == Strings{"a.pyd"});
    CHECK(outcome.diagnostics() == Strings{"m.py: line 3: 'return' stands outside a function"});
  }
  CHECK(importing("pass\nbreak").diagnostics() == Strings{"m.py: line 2: 'break' or 'continue' stands outside a loop"});
}

// In these, nothing is known of what `time` returns.

TEST_CASE("An unknown condition makes an import likely near the module's top, and possible deeper") {
  CHECK(images_of("import time\nif time.time(): import a\nimport b") == Strings{"a.pyd (likely)", "b.pyd"});
  CHECK(images_of("import time\ndef f():\n if time.time(): import a\nf()") == Strings{"a.pyd (likely)"});
  CHECK(images_of("import time\ndef f():\n if time.time(): import a\n(lambda: f())()") == Strings{"a.pyd (possible)"});
  CHECK(importing("import time\nif time.time(): import a").edge_to("a.pyd").reason.find("m.py:2") != std::string::npos);
}

TEST_CASE("Of two alternatives, one is counted") {
  CHECK(images_of("import time\nif time.time(): import a\nelse: import b") ==
        Strings{"a.pyd (likely)", "b.pyd (possible)"});
}

TEST_CASE("The processor is taken to have AVX2 and no more") {
  const Scene scene{{{"numpy/core/_multiarray_umath.pyd", ""}}};
  CHECK(images_of(R"py(
from numpy.core._multiarray_umath import __cpu_features__ as features
if features["AVX512F"]: import a
elif features["AVX2"]: import b
)py",
                  scene) == Strings{"numpy/core/_multiarray_umath.pyd", "b.pyd (likely)", "a.pyd (possible)"});
}

TEST_CASE("A later certain import makes all that a module loaded certain") {
  const Scene scene{{{"inner.py", "import a"}}};
  CHECK(images_of("import time\nif time.time(): import inner", scene) == Strings{"a.pyd (likely)"});
  CHECK(images_of("import time\nif time.time(): import inner\nimport inner", scene) == Strings{"a.pyd"});
}

TEST_CASE("A value on which the arms of an unknown condition differ is in doubt") {
  CHECK(images_of("import time\nif time.time(): x = 1\nelse: x = 2\nif x == 1: import a") == Strings{"a.pyd (likely)"});
}

TEST_CASE("A return that may be taken puts what follows in doubt") {
  CHECK(images_of("import time\ndef f():\n if time.time(): return\n import a\nf()\nimport b") ==
        Strings{"a.pyd (likely)", "b.pyd"});
}

TEST_CASE("What is only possible weighs nothing, and cannot fail the import") {
  const Outcome outcome = importing("import time\ndef f(): import a, absent\ndef g():\n if time.time(): f()\ng()");
  CHECK(outcome.images() == Strings{"a.pyd (possible)"});
  CHECK(outcome.load().size == 0);
  CHECK(outcome.load().fatal_failure() == nullptr);
}

}  // namespace
}  // namespace dllscope::python
