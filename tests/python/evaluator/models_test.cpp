#include <string>

#include <catch2/catch_test_macros.hpp>

#include "tests/python/evaluator/scene.hpp"

namespace dllscope::python {
namespace {

const Scene libraries{
    {{"p/lib/a.dll", ""}, {"p/lib/b.dll", "a.dll"}, {"p/lib/notes.txt", "1.2\r\n"}, {"p/lib/deep/c.dll", ""}}};

/// What `import p` maps, where the source sees `lib`, the path of the libraries.
Outcome with_libraries(const std::string& source, Scene scene = libraries) {
  scene.files["p/__init__.py"] = "import ctypes, glob, os; lib = os.path.join(__path__[0], 'lib')\n" + source;
  return {scene, "import p"};
}

TEST_CASE("os.path works on Windows paths") {
  CHECK(unproven(R"py(
from os import path
assert path.join("C:\\a", "b/c", "d") == "C:\\a\\b/c\\d" and path.join("C:\\a", "D:\\b") == "D:\\b"
assert path.normpath("C:/a/./b/../c//d") == "C:\\a\\c\\d" and path.normcase("A/B") == "a\\b"
assert path.split("C:\\a\\b.dll") == ("C:\\a", "b.dll") and path.dirname("C:\\a") == "C:\\"
assert path.splitext("a.b\\c.1.dll") == ("a.b\\c.1", ".dll") and path.splitext(".libs") == (".libs", "")
assert path.isabs("C:\\a") and not path.isabs("a") and path.splitdrive("C:\\a") == ("C:", "\\a")
assert path.relpath("C:\\a\\b\\c", "C:\\a") == "b\\c" and path.basename("a/b") == "b"
assert path.abspath(path.join(__file__, "..", "..")) == "C:\\env\\Lib\\site-packages"
)py") == "");
}

TEST_CASE("os and glob see the scanned files, in any letter case") {
  CHECK(unproven(R"py(
import fnmatch, glob, os
lib = os.path.join(os.path.dirname(__file__), "lib")
def names(paths): return sorted(os.path.basename(path) for path in paths)
assert os.path.isdir(lib) and os.path.isfile(lib + "/A.DLL") and not os.path.exists(lib + "\\z.dll")
assert sorted(os.listdir(lib)) == ["a.dll", "b.dll", "deep", "notes.txt"]
assert [entry.name for entry in os.scandir(lib) if entry.is_dir()] == ["deep"]
assert [files for _, _, files in os.walk(lib)] == [["a.dll", "b.dll", "notes.txt"], ["c.dll"]]
assert names(glob.glob(os.path.join(lib, "*.DLL"))) == ["a.dll", "b.dll"]
assert names(glob.glob(lib + "/**/[bc].dll", recursive=True)) == ["b.dll", "c.dll"]
assert fnmatch.filter(["a.dll", "a.so"], "?.dll") == ["a.dll"]
with open(os.path.join(lib, "notes.txt")) as notes:
    assert notes.read() == "1.2\n"
)py",
                 libraries) == "");
}

TEST_CASE("pathlib builds and searches paths") {
  CHECK(unproven(R"py(
import os
from pathlib import Path
lib = Path(__file__).resolve().parent / "lib"
dll = lib.joinpath("a.dll")
assert str(lib) == os.fspath(lib) == f"{lib}" == "C:\\env\\Lib\\site-packages\\p\\lib"
assert (dll.name, dll.stem, dll.suffix, dll.parts[-2]) == ("a.dll", "a", ".dll", "lib")
assert dll.parents[1].name == "p" and dll.with_suffix(".so").name == "a.so" and dll.with_name("b.dll").is_file()
assert dll.relative_to(lib.parent).as_posix() == "lib/a.dll" and dll == lib / "A.DLL"
assert lib.is_dir() and not (lib / "absent").exists() and len(list(lib.iterdir())) == 4
assert [path.name for path in sorted(lib.glob("*.dll"))] == ["a.dll", "b.dll"] and len(list(lib.rglob("*.dll"))) == 3
assert (lib / "notes.txt").read_text().strip() == "1.2"
)py",
                 libraries) == "");
}

TEST_CASE("sys, platform and sysconfig describe the target") {
  CHECK(unproven(R"py(
import os, platform, struct, sys, sysconfig
assert (sys.platform, os.name, platform.system(), platform.machine()) == ("win32", "nt", "Windows", "AMD64")
assert sys.version_info[:2] == (3, 12) and sys.version_info.minor == 12 and sys.maxsize > 2 ** 32
assert struct.calcsize("P") == 8 and platform.architecture()[0] == "64bit"
assert sys.prefix == "C:\\env" != sys.base_prefix and sysconfig.get_path("platlib") == "C:\\env\\Lib\\site-packages"
assert sysconfig.get_config_var("EXT_SUFFIX") == ".cp312-win_amd64.pyd" and sysconfig.get_platform() == "win-amd64"
assert not getattr(sys, "frozen", False) and not hasattr(os, "fork") and hasattr(os, "add_dll_directory")
)py") == "");
  CHECK(unproven("import os, struct\nassert struct.calcsize('P') == 4 and not hasattr(os, 'add_dll_directory')",
                 {.inventory = {.target = {.machine = Machine::x86, .python = {3, 7}}}}) == "");
}

TEST_CASE("The environment holds the user's variables, and what the code sets") {
  CHECK(unproven(R"py(
import os
assert os.environ["qt_api"] == os.getenv("QT_API") == "pyside6"
assert "UNSET" not in os.environ and os.environ.get("UNSET", "0") == "0"
os.environ.setdefault("Mine", "1")
assert os.environ["MINE"] == "1" and os.environ.pop("mine") == "1" and "MINE" not in os.environ
)py",
                 {.inventory = {.target = {.variables = {{"QT_API", "pyside6"}}}}}) == "");
}

TEST_CASE("importlib.metadata knows the installed distributions") {
  Scene scene{
      {{"my_tool-1.2.dist-info/entry_points.txt", "[backends]\nfast = plugin:engine\n"}, {"plugin.py", "engine = 7"}}};
  scene.inventory.distributions = {{.name = "My_Tool", .version = "1.2"}};
  CHECK(unproven(R"py(
from importlib import metadata
assert metadata.version("my-tool") == "1.2"
assert [(point.name, point.load()) for point in metadata.entry_points(group="backends")] == [("fast", 7)]
try:
    found = metadata.version("absent")
except metadata.PackageNotFoundError:
    found = None
assert found is None
)py",
                 scene) == "");
}

TEST_CASE("importlib.resources and pkgutil look into packages") {
  CHECK(unproven(R"py(
import pkgutil
from importlib import resources
with resources.as_file(resources.files("p") / "data.txt") as path:
    assert str(path) == "C:\\env\\Lib\\site-packages\\p\\data.txt"
assert pkgutil.get_data("p", "data.txt") == b"text"
assert [(name, is_package) for _, name, is_package in pkgutil.iter_modules(__path__)] == [("a", False), ("q", True)]
)py",
                 {{{"p/data.txt", "text"}, {"p/a.pyd", ""}, {"p/q/__init__.py", ""}}}) == "");
}

TEST_CASE("ctypes loads a path with the DLLs beside it, however it is called") {
  for (const char* source :
       {"ctypes.CDLL(lib + '/b.dll')", "ctypes.WinDLL(name=lib + '/b')", "ctypes.cdll.LoadLibrary(lib + '/b.dll')",
        "import pathlib; ctypes.CDLL(pathlib.Path(lib, 'b.dll'))",
        "ctypes.WinDLL('kernel32').LoadLibraryExW(lib + '\\\\b.dll', None, 0x1100)"}) {
    CAPTURE(source);
    const Outcome outcome = with_libraries(source);
    CHECK(outcome.images() == Strings{"p/lib/b.dll", "p/lib/a.dll"});
    CHECK(outcome.edge_to("p/lib/b.dll").kind == EdgeKind::ctypes);
  }
}

TEST_CASE("A bare name is found in added folders, and on PATH only by the old search") {
  const Strings found{"p/lib/a.dll"};
  const std::string extend_path = "os.environ['PATH'] = lib + os.pathsep + os.environ['PATH']\n";
  CHECK(with_libraries("os.add_dll_directory(lib)\nctypes.CDLL('a')").images() == found);
  CHECK(with_libraries("with os.add_dll_directory(lib): pass\nctypes.CDLL('a')").images().empty());
  CHECK(with_libraries(extend_path + "ctypes.CDLL('a')").images().empty());
  CHECK(with_libraries(extend_path + "ctypes.CDLL('a', winmode=0)").images() == found);
  CHECK(with_libraries(extend_path + "from ctypes.util import find_library\nctypes.CDLL(find_library('a'))").images() ==
        found);
}

TEST_CASE("An added folder serves an extension, and is reported") {
  Scene scene = libraries;
  scene.files["p/core.pyd"] = "a.dll";
  const Outcome outcome = with_libraries("os.add_dll_directory(lib)\nfrom . import core", scene);
  CHECK(outcome.images() == Strings{"p/core.pyd", "p/lib/a.dll"});
  CHECK(outcome.edge_to("p/lib/a.dll").resolution.route == Route::added_folder);
  CHECK(outcome.load().search.added_folders == Strings{R"(C:\env\Lib\site-packages\p\lib)"});
}

TEST_CASE("A loop over a folder's DLLs preloads them, but a single load does not") {
  const Outcome loop = with_libraries("for dll in glob.glob(lib + '/*.dll'): ctypes.CDLL(dll)");
  CHECK(loop.images() == Strings{"p/lib/a.dll", "p/lib/b.dll"});
  CHECK(loop.edge_to("p/lib/b.dll").preload);
  CHECK_FALSE(with_libraries("ctypes.CDLL(lib + '/b.dll')").edge_to("p/lib/b.dll").preload);
}

TEST_CASE("cffi's dlopen loads a library") {
  Scene scene = libraries;
  scene.files["_cffi_backend.pyd"] = "";
  CHECK(with_libraries("import _cffi_backend\n_cffi_backend.FFI('m').dlopen(lib + '/a.dll')", scene).images() ==
        Strings{"_cffi_backend.pyd", "p/lib/a.dll"});
}

TEST_CASE("A call into compiled code is noted, and a mere look-up is not") {
  const Outcome outcome = with_libraries("a = ctypes.CDLL(lib + '/a.dll')\na.later.restype = None\na.start()");
  REQUIRE(outcome.load().native_calls.size() == 1);
  CHECK(outcome.load().native_calls[0].function == "start");
  CHECK(outcome.describe(outcome.load().native_calls[0].where) == "p/__init__.py:4");
}

}  // namespace
}  // namespace dllscope::python
