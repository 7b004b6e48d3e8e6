#include "analyzer/model/runtime.hpp"

#include "analyzer/model/enum_names.hpp"

namespace dllscope {

std::string_view name_of(RuntimeKind kind) {
  return pick_name(kind, {"mkl-threading", "openmp", "mkl", "openblas", "tbb", "c++"});
}

std::string_view title_of(RuntimeKind kind) {
  return pick_name(kind, {"MKL threading layer", "OpenMP runtime", "MKL", "OpenBLAS", "TBB", "C++ runtime"});
}

}  // namespace dllscope
