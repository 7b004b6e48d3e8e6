#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "analyzer/model/inventory.hpp"

namespace dllscope {

/// Ordered by how much a change of it matters.
enum class RuntimeKind : std::uint8_t { mkl_threading, openmp, mkl, openblas, tbb, cxx };

/// A math or threading library that one binary uses.
struct Runtime {
  FileId file = no_file;
  RuntimeKind kind = RuntimeKind::cxx;
  /// For MKL, "static" or "shared". For its threading, the layer. Otherwise the DLL's name, without a hash.
  std::string name;

  friend auto operator<=>(const Runtime&, const Runtime&) = default;
};

/// "mkl-threading"
std::string_view name_of(RuntimeKind kind);
std::optional<RuntimeKind> runtime_kind_named(std::string_view name);
/// "MKL threading layer"
std::string_view title_of(RuntimeKind kind);

}  // namespace dllscope
