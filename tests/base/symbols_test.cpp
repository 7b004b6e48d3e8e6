#include "analyzer/base/symbols.hpp"

#include <array>
#include <string>
#include <utility>

#include <catch2/catch_test_macros.hpp>

namespace dllscope {
namespace {

constexpr auto examples = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"?dim@Tensor@at@@QEBA_JXZ", "at::Tensor::dim"},
    {"?f@@YAXXZ", "f"},
    {"??0Error@c10@@QEAA@XZ", "c10::Error::Error"},
    {"??1?$vector@HV?$allocator@H@std@@@std@@QEAA@XZ", "std::vector<...>::~vector"},
    {"??_7Error@c10@@6B@", "c10::Error::`vftable'"},
    {"??4Tensor@at@@QEAAAEAV01@AEBV01@@Z", "at::Tensor::operator="},
    {"??$data_ptr@M@TensorBase@at@@QEBAPEAMXZ", "at::TensorBase::data_ptr<...>"},
    {"?get@?$holder@$$A6AXH@Z$02@n@@QEAAXXZ", "n::holder<...>::get"},
    {"?call@n@detail@1@YAXXZ", "n::detail::n::call"},
    {"_ZNK2at6Tensor3dimEv", "at::Tensor::dim"},
    {"_Z1fv", "f"},
    {"_ZN3c105ErrorD2Ev", "c10::Error::~Error"},
    {"_ZNSt6vectorIN1n1EESaIS1_EE9push_backERKS1_", "std::vector<...>::push_back"},
    {"_ZNSt5arrayIiLm3EEixEm", "std::array<...>::operator[]"},
    {"_ZTVN3c105ErrorE", "vtable for c10::Error"},
    {"??2@YAPEAX_K@Z", "operator new"},
    {"??BTensor@at@@QEBA_NXZ", "at::Tensor::operator bool"},
    {"?add@at@@YAXAEBVTensor@1@0000000000000000000@Z", "at::add"},
    {"_ZN1n4nameB5cxx11Ev", "n::name[abi:cxx11]"},
});

}  // namespace

TEST_CASE("A C++ symbol reads as its qualified name") {
  for (const auto& [symbol, name] : examples) CHECK(readable_symbol(symbol) == name);
}

TEST_CASE("A symbol that is not understood stays as it is") {
  std::string deep = "?f@?$a@";
  for (int level = 0; level < 100'000; ++level) deep += "V?$a@";
  for (const std::string& symbol : {std::string("PyInit_x"), std::string("?"), std::string("?f@9@"),
                                    std::string("_Z99x"), std::string("_ZN99999999999999999999999x"), deep}) {
    CHECK(readable_symbol(symbol) == symbol);
  }
}

TEST_CASE("A short symbol whose back-references double its name at each level stays as it is") {
  std::string microsoft = "Vx@@";
  for (int level = 0; level < 60; ++level) microsoft = "V?$a@" + microsoft + "V1@@@";
  microsoft = "?f@?$a@" + microsoft + "@@YAXXZ";
  CHECK(readable_symbol(microsoft) == microsoft);

  // Each function type takes the one before it twice.
  std::string itanium = "_ZTIFv1xFvS_S_E";
  for (const char earlier : std::string_view("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ")) {
    itanium += {'F', 'v', 'S', earlier, '_', 'S', earlier, '_', 'E'};
  }
  itanium += 'E';
  CHECK(readable_symbol(itanium) == itanium);
}

TEST_CASE("A symbol that is cut short stays as it is") {
  for (const std::string_view symbol : {"?dim@Tensor@at@@QEBA_JXZ", "_ZTVN3c105ErrorE"}) {
    for (std::size_t size = 0; size < symbol.size(); ++size) {
      CHECK(readable_symbol(symbol.substr(0, size)) == symbol.substr(0, size));
    }
  }
}

}  // namespace dllscope
