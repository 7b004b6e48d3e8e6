#include "analyzer/model/runtime.hpp"

#include "analyzer/model/enum_names.hpp"

namespace dllscope {

std::string_view name_of(RuntimeKind kind) {
  using enum RuntimeKind;
  return pick_name(kind, {{mkl_threading, "mkl-threading"},
                          {openmp, "openmp"},
                          {mkl, "mkl"},
                          {openblas, "openblas"},
                          {tbb, "tbb"},
                          {cxx, "c++"}});
}

std::optional<RuntimeKind> runtime_kind_named(std::string_view name) {
  using enum RuntimeKind;
  for (const RuntimeKind kind : {mkl_threading, openmp, mkl, openblas, tbb, cxx}) {
    if (name_of(kind) == name) return kind;
  }
  return std::nullopt;
}

std::string_view title_of(RuntimeKind kind) {
  using enum RuntimeKind;
  return pick_name(kind, {{mkl_threading, "MKL threading layer"},
                          {openmp, "OpenMP runtime"},
                          {mkl, "MKL"},
                          {openblas, "OpenBLAS"},
                          {tbb, "TBB"},
                          {cxx, "C++ runtime"}});
}

}  // namespace dllscope
