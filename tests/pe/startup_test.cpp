#include <algorithm>
#include <random>
#include <string>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "tests/pe/assembler.hpp"
#include "tests/pe/reading.hpp"

namespace dllscope::testing {
namespace {

using namespace std::string_literals;

const std::string import_module = "PyImport_ImportModule";
/// Makes a function too large to be taken for a helper or a stub.
const std::string bulk(3000, '\x90');

/// `!` marks a name that is passed directly.
Lines loads_of(const std::string& binary) {
  const StartupOf startup({{"a.dll", binary}});
  Lines lines;
  for (const StartupLoad& load : startup.facts->loads(0))
    lines.push_back((load.kind == StartupLoad::Kind::passed ? "!" : "") + load.name);
  return lines;
}

/// An entry point that runs a table of initialisers, as the C runtime's does.
std::uint32_t entry_with_initialiser(Assembler& code, std::uint32_t initialiser) {
  const std::uint32_t table = code.constant(std::string(8, '\0') + Assembler::pointer(initialiser));
  return code.lea(rdx, table + 16).lea(rcx, table).call("_initterm").end();
}

TEST_CASE("imports come in the order in which they run, each once, and only if PyInit reaches them") {
  Assembler code({import_module});
  const std::uint32_t method = code.import("only_when_called").end();
  const std::uint32_t helper = code.import("second").end();
  code.import("first").call(helper).lea(rax, method).raw(bulk).import("third").import("first");
  CHECK(imports_of(code.build(code.end())) == Lines{"first", "second", "third"});
}

TEST_CASE("a capsule's import drops the attribute") {
  Assembler code({"PyCapsule_Import"});
  CHECK(imports_of(code.build(code.lea(rcx, code.text("a.279f__mypyc.init")).call("PyCapsule_Import").end())) ==
        Lines{"a.279f__mypyc"});
}

TEST_CASE("a string that is near an import, but not its argument, is none") {
  Assembler code({import_module, "PyErr_SetString"});
  code.lea(rcx, code.text("message")).call("PyErr_SetString").lea(rdx, code.text("other")).call(import_module);
  CHECK(imports_of(code.build(code.end())).empty());
}

TEST_CASE("exec slots are followed") {
  Assembler code({import_module, "PyModuleDef_Init"});
  const std::uint32_t exec = code.import("from_exec").end();
  const std::uint32_t init = code.lea(rcx, code.module_definition(exec)).jump("PyModuleDef_Init").end_leaf();
  CHECK(imports_of(code.build(init)) == Lines{"from_exec"});
}

TEST_CASE("a body that an exec slot passes on is followed") {
  Assembler code({import_module});
  const std::uint32_t body = code.import("from_body").end();
  const std::uint32_t catch_panics = code.raw("\xFF\xD2").end();  // call rdx
  const std::uint32_t exec = code.lea(rdx, body).call(catch_panics).end();
  CHECK(imports_of(code.build(code.lea(rcx, code.module_definition(exec)).end())) == Lines{"from_body"});
}

TEST_CASE("a body that PyInit passes to a binding library is followed") {
  Assembler code({import_module}, {{"boost_python.dll", {"init_module"}}});
  const std::uint32_t body = code.import("from_body").end();
  CHECK(imports_of(code.build(code.lea(rdx, body).jump("init_module").end_leaf())) == Lines{"from_body"});
}

TEST_CASE("an initialiser beside the module's definition is followed") {
  Assembler code({import_module});
  const std::string body = Assembler::pointer(code.import("from_rust").end());
  const std::uint32_t definition =
      code.variable(little_endian(1, 40) + Assembler::pointer(code.text("m")) + std::string(56, '\0') + body);
  const std::uint32_t make_module = code.lea(rcx, definition).end();
  CHECK(imports_of(code.build(make_module)) == Lines{"from_rust"});
  CHECK(imports_of(code.build(code.lea(rcx, make_module).end())) == Lines{"from_rust"});
}

TEST_CASE("names pass through helpers, stubs and registers") {
  Assembler code({import_module, "Py_Other"});
  const std::uint32_t stub = code.jump(import_module).end_leaf();
  const std::uint32_t inner = code.move(rbx, rdx).call("Py_Other").move(rcx, rbx).call(stub).end();
  const std::uint32_t outer = code.move(rdx, r8).call(inner).end();
  code.lea(r8, code.text("through_helpers")).call(outer);
  code.load(rdi, code.slot(import_module)).lea(rsi, code.text("in_registers")).raw(bulk).call("Py_Other").raw(bulk);
  code.move(rcx, rsi).raw("\xFF\xD7");  // call rdi
  CHECK(imports_of(code.build(code.end())) == Lines{"through_helpers", "in_registers"});
}

TEST_CASE("a name survives an error path that returns") {
  Assembler code({import_module});
  code.lea(rbx, code.text("after_branch")).raw("\x75\x02\x5B\xC3");  // jne past; pop rbx; ret
  CHECK(imports_of(code.build(code.move(rcx, rbx).call(import_module).end())) == Lines{"after_branch"});
}

TEST_CASE("a Python string is traced to its text, with or without a length") {
  Assembler code({"PyImport_Import", "PyUnicode_FromString", "PyUnicode_FromStringAndSize"});
  const std::uint32_t make_string = code.call("PyUnicode_FromStringAndSize").end();
  const std::uint32_t import_slice =
      code.move(rcx, rdx).move(rdx, r8).call(make_string).move(rcx, rax).call("PyImport_Import").end();
  code.lea(rcx, code.text("plain")).call("PyUnicode_FromString").move(rcx, rax).call("PyImport_Import");
  code.lea(rdx, code.text("decimalDecimal")).set(r8, 7).call(import_slice);
  CHECK(imports_of(code.build(code.end())) == Lines{"plain", "decimal"});
}

TEST_CASE("a function goes on through chained rows of the exception table") {
  Assembler code({import_module});
  const std::uint32_t init = code.raw("\x90").split().import("chained").end();
  code.import("next_function").end();
  CHECK(imports_of(code.build(init)) == Lines{"chained"});
}

TEST_CASE("the walk enters the nearest linked DLL of that name") {
  const auto library = [](const std::string& own_import) {
    Assembler code({import_module}, {}, "load_module");
    return code.build(code.move(rbx, rcx).import(own_import).move(rcx, rbx).call(import_module).end());
  };
  Assembler code({}, {{"Runtime.dll", {"load_module"}}});
  const std::string extension = code.build(code.lea(rcx, code.text("passed")).call("load_module").end());
  CHECK(imports_of(extension, {{"another/runtime.dll", library("far")},
                               {"package/lib/runtime.dll", library("near")}}) == Lines{"passed", "near"});
  CHECK(imports_of(extension).empty());
}

TEST_CASE("sip's table of imports is read only for a module that uses sip") {
  const std::string runtime = GENERATE("PyQt5.sip", "gossip");
  Assembler code({import_module});
  const auto record = [&](const std::string& name) {
    return Assembler::pointer(code.text(name)) + std::string(24, '\0');
  };
  const std::string first = record("PyQt5.QtCore");
  const std::uint32_t table = code.variable(first + record("PyQt5.QtGui") + std::string(32, '\0'));
  code.import(runtime).lea(rcx, code.variable(std::string(32, '\0') + Assembler::pointer(table)));
  CHECK(imports_of(code.build(code.end())) ==
        (runtime == "gossip" ? Lines{runtime} : Lines{runtime, "PyQt5.QtCore", "PyQt5.QtGui"}));
}

TEST_CASE("ARM64EC code gives untraced names, if it can import at all") {
  PeSpec spec{.imports = {{"python312.dll", {import_module}}},
              .exports = {{"PyInit_m"}},
              .machine = Machine::x64,
              .data = "numpy.core\0not a name\0a..b\0"s,
              .hybrid = true};
  const Lines names = imports_of(build_pe(spec));
  CHECK(std::ranges::count(names, "?~numpy.core") == 1);
  CHECK(std::ranges::all_of(names, [](const std::string& name) {
    return name.starts_with('?') && name.find(' ') == std::string::npos && name != "?~a..b";
  }));
  spec.imports[0].symbols = {"PyLong_FromLong"};
  CHECK(imports_of(build_pe(spec)).empty());
}

TEST_CASE("recursion and a chain of many calls end") {
  Assembler code({import_module});
  std::uint32_t function = code.call(pe_page).import("deep").end();
  for (int depth = 0; depth < 300; ++depth) function = code.call(function).call(pe_page).end();
  CHECK(imports_of(code.build(function)) == Lines{"deep"});
}

TEST_CASE("random code gives names from the file or nothing") {
  Assembler code({import_module});
  const std::string sound = code.build(code.import("name").raw(bulk).import("name").end());
  const std::size_t start = field_at(sound, section_header(0) + 20);
  std::mt19937 random(1);
  for (int round = 0; round < 100; ++round) {
    std::string file = sound;
    for (std::size_t offset = 20; offset < bulk.size(); ++offset) file[start + offset] = static_cast<char>(random());
    REQUIRE(imports_of(file) == Lines{"name"});
  }
}

TEST_CASE("DLL names count where start-up code leads to LoadLibrary") {
  Assembler code({}, {{"kernel32.dll", {"LoadLibraryW", "GetModuleHandleA"}}}, "work");
  const std::uint32_t on_first_use = code.lea(rcx, code.text("later.dll")).call("LoadLibraryW").end();
  const std::uint32_t bystander = code.lea(rcx, code.text("mentioned.dll")).end();
  const std::uint32_t loader = code.call("LoadLibraryW").end();
  code.lea(rcx, code.constant(utf16("direct.dll"))).call("LoadLibraryW").call(bystander);
  code.lea(rcx, code.text("asked_for.dll")).call("GetModuleHandleA");
  code.lea(rdx, code.text("%s\\beside.dll")).call(loader);
  CHECK(loads_of(code.build(on_first_use, code.end())) == Lines{"!direct.dll", "beside.dll"});
}

TEST_CASE("initialisers of global objects and PyInit can load DLLs") {
  Assembler code({}, {{"kernel32.dll", {"LoadLibraryW"}}, {"ucrtbase.dll", {"_initterm"}}});
  const std::uint32_t initialiser = code.lea(rcx, code.text("early.dll")).call("LoadLibraryW").end();
  const std::uint32_t init = code.lea(rdx, code.text("providers.dll")).end();
  CHECK(loads_of(code.build(init, entry_with_initialiser(code, initialiser))) == Lines{"!early.dll", "providers.dll"});
}

TEST_CASE("a binary that cannot call LoadLibrary loads nothing") {
  Assembler code({import_module});
  CHECK(loads_of(code.build(code.lea(rcx, code.text("a_name.dll")).end())).empty());
}

TEST_CASE("the DLLs that start-up code calls are told from those that it only links") {
  Assembler code({},
                 {{"Init.dll", {"a"}}, {"global.dll", {"b"}}, {"idle.dll", {"c"}}, {"ucrtbase.dll", {"_initterm"}}});
  code.call("c").end();
  const std::uint32_t initialiser = code.call("b").end();
  const std::uint32_t init = code.call("a").end();
  const StartupOf startup({{"m.pyd", code.build(init, entry_with_initialiser(code, initialiser))}});
  CHECK(startup.facts->called_dlls(0) == Lines{"global.dll", "init.dll", "ucrtbase.dll"});
}

}  // namespace
}  // namespace dllscope::testing
