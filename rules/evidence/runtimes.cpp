#include "rules/evidence/runtimes.hpp"

#include <array>
#include <set>

#include "analyzer/base/paths.hpp"
#include "rules/evidence/roles.hpp"

namespace dllscope::rules {
namespace {

struct Sign {
  Role role;
  RuntimeKind kind;
  /// Empty for the DLL's own name.
  std::string_view name;
};

constexpr std::array signs{
    Sign{Role::mkl, RuntimeKind::mkl, "shared"},
    Sign{Role::mkl_sequential, RuntimeKind::mkl_threading, "sequential"},
    Sign{Role::mkl_intel_thread, RuntimeKind::mkl_threading, "intel_thread"},
    Sign{Role::mkl_tbb_thread, RuntimeKind::mkl_threading, "tbb_thread"},
    Sign{Role::openmp, RuntimeKind::openmp, ""},
    Sign{Role::openblas, RuntimeKind::openblas, ""},
    Sign{Role::tbb, RuntimeKind::tbb, ""},
    Sign{Role::cxx_runtime, RuntimeKind::cxx, ""},
};

}  // namespace

std::vector<Runtime> find_runtimes(const Inventory& inventory, const Binaries& binaries) {
  std::set<Runtime> runtimes;
  for (const Binary& binary : binaries) {
    for (const Import& import : binary.imports) {
      const std::string dll = plain_dll_name(import.name);
      for (const Sign& sign : signs) {
        if (!plain_name_has_role(dll, sign.role)) continue;
        runtimes.insert({binary.file, sign.kind, sign.name.empty() ? dll : std::string(sign.name)});
      }
    }
    // MKL's own threading DLLs carry the marker too.
    if (binary.markers && binary.markers->variants.contains("mkl") &&
        !has_role(inventory.files[binary.file].path, Role::mkl)) {
      runtimes.insert({binary.file, RuntimeKind::mkl, "static"});
      runtimes.insert({binary.file, RuntimeKind::mkl_threading, binary.markers->variants.at("mkl")});
    }
  }
  return {runtimes.begin(), runtimes.end()};
}

}  // namespace dllscope::rules
