#include "analyzer/model/runtime.hpp"

#include "analyzer/model/enum_names.hpp"

namespace dllscope {

std::string_view name_of(RuntimeKind kind) {
  return pick_name(kind, {"mkl-threading", "openmp", "mkl", "openblas", "tbb", "c++"});
}

std::optional<RuntimeKind> runtime_kind_named(std::string_view name) {
  using enum RuntimeKind;
  for (const RuntimeKind kind : {mkl_threading, openmp, mkl, openblas, tbb, cxx}) {
    if (name_of(kind) == name) return kind;
  }
  return std::nullopt;
}

std::string_view title_of(RuntimeKind kind) {
  return pick_name(kind, {"MKL threading layer", "OpenMP runtime", "MKL", "OpenBLAS", "TBB", "C++ runtime"});
}

}  // namespace dllscope
