#include "analyzer/python/survey.hpp"

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <fmt/format.h>

#include "analyzer/base/errors.hpp"
#include "analyzer/model/enum_names.hpp"
#include "analyzer/python/sources/source_cache.hpp"
#include "tests/support/memory_environment.hpp"

namespace dllscope::python {
namespace {

using Strings = std::vector<std::string>;
using testing::FileContents;

/// A survey in words. Files that hold "MZ" are its binaries.
struct Surveyed {
  Strings imports;
  Strings mentions;
  Strings computed;

  explicit Surveyed(const FileContents& files) {
    const input::Environment environment = testing::memory_environment(files);
    const std::vector<File>& all = environment.inventory().files;
    std::vector<Binary> binaries;
    for (FileId file = 0; file < all.size(); ++file) {
      if (files.at(all[file].path) == "MZ") binaries.emplace_back().file = file;
    }
    const Survey found = survey(environment, Binaries(std::move(binaries)));
    for (const auto& [where, module, context] : found.imports) {
      imports.push_back(fmt::format("{} {}{}", where.line, all[module].path,
                                    pick_name(context, {{ImportContext::unguarded, ""},
                                                        {ImportContext::guarded, " guarded"},
                                                        {ImportContext::deferred, " deferred"}})));
    }
    for (const auto& [where, binary] : found.mentions)
      mentions.push_back(fmt::format("{} {}", where.line, all[binary].path));
    for (const Place& where : found.computed_imports)
      computed.push_back(fmt::format("{}:{}", all[where.file].path, where.line));
  }
};

/// The context of the one import of `m` in the source.
std::string context_of(const std::string& source) {
  const Strings imports = Surveyed({{"a.py", source}, {"m.py", ""}}).imports;
  REQUIRE(imports.size() == 1);
  return imports[0].ends_with("m.py") ? "unguarded" : imports[0].substr(imports[0].rfind(' ') + 1);
}

Strings mentions_by(const std::string& source, const Strings& binaries) {
  FileContents files{{"p/a.py", source}};
  for (const std::string& path : binaries) files[path] = "MZ";
  return Surveyed(files).mentions;
}

TEST_CASE("An import refers to its packages and to the submodules that it takes") {
  FileContents files{{"p/__init__.py", ""}, {"p/q/__init__.py", ""}, {"p/q/_c.pyd", "MZ"}, {"space/m.py", ""}};
  files["a.py"] = "import p.q._c\nfrom p import q, value\nimport os, p.absent\nfrom space import m";
  CHECK(Surveyed(files).imports == Strings{"1 p/__init__.py", "1 p/q/__init__.py", "1 p/q/_c.pyd", "2 p/__init__.py",
                                           "2 p/q/__init__.py", "3 p/__init__.py", "4 space/m.py"});
}

TEST_CASE("A relative import starts from the importer's folder") {
  FileContents files{{"p/__init__.py", ""}, {"p/b.py", ""}, {"p/q/c.py", ""}, {"c.py", ""}};
  files["p/q/__init__.py"] = "from . import c\nfrom ..b import *\nfrom ......b import c";
  CHECK(Surveyed(files).imports == Strings{"1 p/q/c.py", "2 p/__init__.py", "2 p/b.py"});
}

TEST_CASE("A .pth file adds folders and imports") {
  const FileContents files{{"x.pth", "\xEF\xBB\xBFwin\\lib\r\n# other\r\nimport boot\r\n..\\..\r\n"},
                           {"a.py", "import api, hidden"},
                           {"other/hidden.py", ""},
                           {"win/lib/api.pyd", "MZ"},
                           {"win/lib/boot.py", ""}};
  CHECK(Surveyed(files).imports == Strings{"1 win/lib/api.pyd", "3 win/lib/boot.py guarded"});
}

TEST_CASE("An import is unguarded only if its module cannot do without it on Windows") {
  for (const char* source : {
           "class A:\n import m",
           "if sys.platform == 'win32': import m",
           "if os.name in ('nt', 'ce') or other: import m",
           "if sys.platform.startswith('linux') and other: pass\nelif platform.system() != 'Darwin': import m",
           "if not typing.TYPE_CHECKING: import m",
           "x = importlib.import_module('m').x",
       }) {
    CAPTURE(source);
    CHECK(context_of(source) == "unguarded");
  }
  for (const char* source : {
           "if TYPE_CHECKING: import m",
           "if __name__ == '__main__': import m",
           "if 'linux' in sys.platform: import m",
           "if os.name == 'nt': pass\nelse: import m",
           "if os.name == 'nt' and other: import m",
           "if other: pass\nelif os.name == 'nt': import m",
           "try: import m\nexcept ImportError: pass",
           "try: import m\nexcept ImportError: raise Friendly()",
           "try: pass\nexcept ImportError: import m",
           "with suppress(ImportError): import m",
           "for a in b: import m",
           "match a:\n case 1: import m",
           "x = a or __import__('m')",
       }) {
    CAPTURE(source);
    CHECK(context_of(source) == "guarded");
  }
  for (const char* source :
       {"class A:\n def f():\n  if a: import m", "lazy import m", "f = lambda: import_module('m')"}) {
    CAPTURE(source);
    CHECK(context_of(source) == "deferred");
  }
}

TEST_CASE("import_module resolves a literal, and marks the file if its name is computed") {
  const Surveyed found({{"p/a.py", "import_module('.m', __package__)\nimport_module('.m', package='q')"},
                        {"p/b.py", "getLogger(__name__)\ndef f(name):\n return import_module(f'.{name}', __name__)"},
                        {"p/c.py", "names = lazy.attach_stub(__name__, __file__)"},
                        {"p/m.py", ""},
                        {"q/m.py", ""}});
  CHECK(found.imports == Strings{"1 p/m.py", "2 q/m.py"});
  CHECK(found.computed == Strings{"p/b.py:3", "p/c.py:1"});
}

TEST_CASE("A whole name mentions a binary anywhere, but the package's own first") {
  CHECK(mentions_by("# 'x.dll'\ndef f():\n r'bin\\X.DLL'\n 'x.dll'", {"q/x.dll"}) == Strings{"3 q/x.dll"});
  CHECK(mentions_by("'x.dll'", {"p.libs/x-0123abcd.dll", "q/x.dll"}) == Strings{"1 p.libs/x-0123abcd.dll"});
}

TEST_CASE("A stem mentions a binary, but a common word does so only for a loader") {
  const Strings binaries{"p/image.pyd", "p/lib_gbm.dll", "p/libaudio.dll", "q/other_lib.dll"};
  CHECK(mentions_by("'lib_gbm', 'audio', 'image', 'other_lib'", binaries) == Strings{"1 p/lib_gbm.dll"});
  CHECK(mentions_by("CDLL(name)\n'audio', 'image'\n'other_lib'", binaries) ==
        Strings{"2 p/libaudio.dll", "3 q/other_lib.dll"});
  CHECK(mentions_by("load_raw_lib(\n 'p.image')", binaries) == Strings{"2 p/image.pyd"});
}

TEST_CASE("A pattern mentions the binaries of its own package") {
  const Strings binaries{"p/libsound_x64.dll", "p/openblas64.dll", "q/openblas.dll"};
  CHECK(mentions_by("WinDLL(glob('*openblas*dll'))", binaries) == Strings{"1 p/openblas64.dll"});
  CHECK(mentions_by("f'openblas{bits}.dll'\n'libsound_' + machine", binaries) ==
        Strings{"1 p/openblas64.dll", "2 p/libsound_x64.dll"});
  CHECK(mentions_by("CDLL(name), '*', '{}', '%s', 'lib'", binaries).empty());
}

struct BrokenStorage : input::Storage {
  [[nodiscard]] std::unique_ptr<input::ByteSource> open(FileId /*file*/) const override { throw ReadError("denied"); }
};

TEST_CASE("A source that cannot be read is reported") {
  const input::Environment environment({.files = {{.path = "a.py"}}}, std::make_unique<BrokenStorage>());
  CHECK(survey(environment, {}).diagnostics == std::vector<Diagnostic>{{"a.py", "denied"}});
  const SourceCache cache(environment);
  CHECK(cache.get(0)->module == nullptr);
  CHECK(cache.get(0)->read_error == "denied");
}

TEST_CASE("The source cache parses a file once") {
  const input::Environment environment = testing::memory_environment({{"a.py", "import b"}});
  const SourceCache cache(environment);
  const syntax::Module* const first = cache.get(0)->module.get();
  CHECK(first->body().statements.size() == 1);
  CHECK(cache.get(0)->module.get() == first);
}

}  // namespace
}  // namespace dllscope::python
