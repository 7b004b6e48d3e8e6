// Each fixture is the module
//
//     import numpy.linalg
//     from ..helpers import first, second
//     from . import first
//
// with one of Cython's string tables. The loops over the tables are written for their first turn alone.
#include <algorithm>
#include <array>
#include <string>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "analyzer/pe/startup/decompress.hpp"
#include "tests/pe/assembler.hpp"

namespace dllscope::testing {
namespace {

using namespace std::string_literals;

const std::array<std::string, 8> texts{"",      "__main__", "__name__",     "__test__",
                                       "first", "helpers",  "numpy.linalg", "second"};
const Lines expected{"numpy.linalg", "..helpers(first,second)", ".(first)"};

std::string from_hex(const std::string& hex) {
  std::string bytes;
  for (std::size_t at = 0; at < hex.size(); at += 2)
    bytes += static_cast<char>(std::stoi(hex.substr(at, 2), nullptr, 16));
  return bytes;
}

// The texts, joined, and packed by each of the compressors.
const std::string plain_blob = "__main____name____test__firsthelpersnumpy.linalgsecond";
const std::string zlib_blob = from_hex(
    "78da8b8fcf4dcccc8b0782bcc4dc54105d925a5c121f9f9659545c92919a53905a549c579a5b50a99793999798935e9c9a9c9f970200553215"
    "f0");
const std::string bzip2_blob = from_hex(
    "425a68393141592653593062f0f20000065380400000010000afe7de202000545034d0c8c988354f6a4d3d134d9478a1148386c4e790f71743"
    "2d185f8ecb96d756a81ecee34fdacd5917346f7c5dc914e14240c18bc3c8");
const std::string zstd_blob = from_hex("28b52ffd0058b10100") + plain_blob;
const std::string lzss_blob = from_hex(
    "ff5f5f6d61696e5f5fbf5f5f6e616d65040174ff6573745f5f666972ff737468656c706572ff736e756d70792e6cff696e616c67736563076f"
    "6e64");

class CythonModule {
 public:
  Assembler code{{"PyImport_ImportModuleLevelObject", "PyImport_GetModule", "PyModuleDef_Init", "PyList_New",
                  "PyObject_Hash", "PyDict_SetItem", "PyUnicode_InternFromString", "PyUnicode_DecodeUTF8",
                  "PyUnicode_InternInPlace", "PyObject_CallOneArg"}};
  std::uint32_t variables = code.variable(std::string(8 * texts.size(), '\0'));

  [[nodiscard]] std::uint32_t variable_of(const std::string& text) const {
    return variables + 8 * static_cast<std::uint32_t>(std::ranges::find(texts, text) - texts.begin());
  }

  /// Stores the result of the last call in the array that rsi points at, and ends the loop's function.
  std::uint32_t end_loop() {
    code.move(rbx, rax).call("PyUnicode_InternInPlace").raw("\x48\x89\x1E");  // mov [rsi], rbx
    return code.call("PyObject_Hash").end();
  }

  std::uint32_t record_loop() { return code.call("PyUnicode_InternFromString").call("PyObject_Hash").end(); }

  std::uint32_t blob_loop(const std::string& blob, bool lengths_on_stack) {
    code.move(rsi, rcx).lea(rcx, code.constant(blob)).call("PyObject_CallOneArg");
    std::string lengths;
    for (const std::string& text : texts) {
      if (lengths_on_stack)
        code.set_on_stack(0x40 + static_cast<std::uint32_t>(lengths.size()), static_cast<std::uint32_t>(text.size()));
      lengths += little_endian(text.size());
    }
    if (lengths_on_stack) {
      code.raw("\x8B\x54\x24\x40");  // mov edx, [rsp + 0x40]
    } else {
      code.load(rdx, code.constant(lengths));
    }
    code.call("PyUnicode_DecodeUTF8");
    return end_loop();
  }

  enum class Helper : std::uint8_t { own, inlined, shared };

  Lines imports(std::uint32_t loop, Helper helper = Helper::own) {
    helper_ = helper;
    own_helper_ = code.store_on_stack(0x20, r8).call("PyImport_ImportModuleLevelObject").end();
    code.lea(rcx, variables).call(loop).raw(std::string(3000, '\x90'));
    // A string that is only used for something else.
    code.load(rdx, variable_of("__test__")).call("PyDict_SetItem");
    import("numpy.linalg", 0, {});
    import("helpers", 2, {"first", "second"});
    import("", 1, {"first"});
    const std::uint32_t definition = code.module_definition(code.end());
    return imports_of(code.build(code.lea(rcx, definition).jump("PyModuleDef_Init").end_leaf()));
  }

 private:
  void import(const std::string& module, int level, const Lines& names) {
    if (helper_ == Helper::own && !names.empty()) code.call("PyList_New");
    for (const std::string& name : names) code.load(rax, variable_of(name)).store_on_stack(0x80, rax);
    code.load(rcx, variable_of(module));
    if (helper_ == Helper::own) {
      code.set(r8, level).call(own_helper_);
    } else if (helper_ == Helper::shared) {
      code.load(rax, code.variable()).store_on_stack(0x20, rax).set_on_stack(0x28, level).call_through(code.variable());
    } else {
      code.move(rbx, rcx).call("PyImport_GetModule").call("PyObject_CallOneArg").move(rcx, rbx);
      code.set_on_stack(0x20, level).call("PyImport_ImportModuleLevelObject");
    }
    code.call("PyDict_SetItem");
  }

  Helper helper_ = Helper::own;
  std::uint32_t own_helper_ = 0;
};

TEST_CASE("Cython 0.29 keeps records among the variables or the constants") {
  CythonModule module;
  std::string records;
  for (const std::string& text : texts) {
    records += Assembler::pointer(module.variable_of(text)) + Assembler::pointer(module.code.text(text)) +
               little_endian(text.size() + 1, 24);
  }
  GENERATE(true, false) ? module.code.variable(records) : module.code.constant(records);
  CHECK(module.imports(module.record_loop()) == expected);
}

TEST_CASE("Cython 3.0 builds its records on the stack") {
  CythonModule module;
  Assembler& code = module.code;
  const std::uint32_t loop = module.record_loop();
  const std::uint32_t probe = code.raw("\xC3").end_leaf();
  const std::uint32_t state = code.variable(Assembler::pointer(module.variables));
  code.set(rax, 0x2000).call(probe).raw("\x48\x2B\xE0").load(rcx, state);  // sub rsp, rax
  for (std::uint32_t position = 0; position < texts.size(); ++position) {
    code.raw("\x48\x8D\x41")
        .raw(little_endian(8 * position, 1))
        .store_on_stack(0x40 + 40 * position, rax);  // lea rax, [rcx + n]
    code.lea(rax, code.text(texts[position])).store_on_stack(0x48 + 40 * position, rax);
    code.set_on_stack(0x50 + 40 * position, static_cast<std::uint32_t>(texts[position].size() + 1));
  }
  CHECK(module.imports(code.call(loop).end()) == expected);
}

TEST_CASE("Cython 3.1 keeps records in the order of the variables") {
  CythonModule module;
  std::string records;
  for (const std::string& text : texts)
    records += Assembler::pointer(module.code.text(text)) + little_endian(text.size() + 1, 8);
  module.code.move(rsi, rcx)
      .load(rcx, module.code.constant(records + std::string(16, '\0')))
      .call("PyUnicode_InternFromString");
  CHECK(module.imports(module.end_loop()) == expected);
}

TEST_CASE("Cython 3.2 keeps one blob, packed in any of five ways") {
  CythonModule module;
  const std::string blob = GENERATE_REF(plain_blob, zlib_blob, bzip2_blob, zstd_blob, lzss_blob);
  CHECK(module.imports(module.blob_loop(blob, GENERATE(true, false))) == expected);
}

TEST_CASE("C strings are no blob, though one of them starts where __name__ would") {
  CythonModule module;
  const Lines imports = module.imports(module.blob_loop(std::string(plain_blob).replace(7, 1, 1, '\0'), false));
  CHECK(imports != expected);
}

TEST_CASE("Cython's import helper may be inlined, or shared with other modules") {
  CythonModule module;
  const auto helper = GENERATE(CythonModule::Helper::inlined, CythonModule::Helper::shared);
  CHECK(module.imports(module.blob_loop(plain_blob, false), helper) == expected);
}

TEST_CASE("a string table that is not understood gives untraced names") {
  CythonModule module;
  module.code.text("numpy.linalg");
  const Lines names = module.imports(module.record_loop());
  CHECK(std::ranges::count(names, "?~numpy.linalg") == 1);
  CHECK(std::ranges::count(names, "numpy.linalg") == 0);
}

TEST_CASE("LZSS has three forms of match, and stops at one that reaches before the start") {
  std::string literals;
  std::string packed;
  for (int byte = 0; byte < 1024; ++byte) {
    if (byte % 8 == 0) packed += '\xFF';
    literals += static_cast<char>(byte % 251);
    packed += literals.back();
  }
  // Gaps of 5, of 128 + 1 + 256 and of 128 + 2 + 640 bytes, then one that is too wide.
  packed += "\x00"s + "\x05\x01" + "\x81\x42" + "\x82\x85\x03" + "\xFF\xFF\xFF";
  std::string unpacked = literals;
  for (const auto& [gap, length] : {std::pair{5, 4}, {385, 5}, {770, 6}})
    unpacked += unpacked.substr(unpacked.size() - gap - length, length);
  CHECK(pe::decompress_lzss(packed, 100'000) == unpacked);
}

TEST_CASE("a blob is unpacked no further than asked") {
  for (const std::string& blob : {zlib_blob, bzip2_blob, zstd_blob}) {
    CHECK(pe::decompress_standard(blob + "whatever follows", 1000) == plain_blob);
    CHECK(pe::decompress_standard(blob, 8) == "__main__");
    CHECK(pe::decompress_standard(blob.substr(0, 4), 1000).size() < 4);
  }
}

}  // namespace
}  // namespace dllscope::testing
