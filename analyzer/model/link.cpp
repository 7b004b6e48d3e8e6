#include "analyzer/model/link.hpp"

#include <fmt/format.h>

#include "analyzer/base/paths.hpp"
#include "analyzer/model/enum_names.hpp"

namespace dllscope {

std::string_view name_of(Certainty certainty) { return pick_name(certainty, {"certain", "likely", "possible"}); }

std::string_view name_of(EdgeKind kind) {
  return pick_name(kind, {"python-import", "import-table", "forwarder", "delay-import", "ctypes", "runtime-load"});
}

std::string_view name_of(Supplier supplier) {
  return pick_name(
      supplier, {"environment", "windows", "python", "redistributable", "driver", "assumed", "unscanned", "missing"});
}

std::string_view name_of(Route route) {
  return pick_name(route, {"none", "full-path", "already-loaded", "api-set", "known-dll", "load-folder",
                           "application-folder", "added-folder", "system-folder", "path-variable"});
}

std::string describe(const LoadFailure& failure, const Inventory& inventory) {
  const Link& link = failure.chain.back();
  const std::string_view dll = file_name(link.name);
  std::string problem = link.resolution.supplier == Supplier::driver ? "comes only with a driver" : "is not found";
  if (failure.error == LoadError::bad_image) problem = "is built for another machine";
  if (failure.error == LoadError::symbol_not_found) problem = fmt::format("lacks {}", link.missing_symbols.front());
  const int code = static_cast<int>(failure.error);
  if (link.importer == no_file) return fmt::format("{} {} (WinError {})", dll, problem, code);
  return fmt::format("{} needs {}, which {} (WinError {})", inventory.short_path(link.importer), dll, problem, code);
}

}  // namespace dllscope
