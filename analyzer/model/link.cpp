#include "analyzer/model/link.hpp"

#include <fmt/format.h>

#include "analyzer/base/paths.hpp"
#include "analyzer/model/enum_names.hpp"

namespace dllscope {

std::string_view name_of(Certainty certainty) {
  return pick_name(certainty,
                   {{Certainty::certain, "certain"}, {Certainty::likely, "likely"}, {Certainty::possible, "possible"}});
}

std::string_view name_of(EdgeKind kind) {
  using enum EdgeKind;
  return pick_name(kind, {{python_import, "python-import"},
                          {import_table, "import-table"},
                          {forwarder, "forwarder"},
                          {delay_import, "delay-import"},
                          {ctypes, "ctypes"},
                          {runtime_load, "runtime-load"}});
}

std::string_view name_of(Supplier supplier) {
  using enum Supplier;
  return pick_name(supplier, {{environment, "environment"},
                              {windows, "windows"},
                              {python, "python"},
                              {redistributable, "redistributable"},
                              {driver, "driver"},
                              {assumed, "assumed"},
                              {unscanned, "unscanned"},
                              {missing, "missing"}});
}

std::string_view name_of(Route route) {
  using enum Route;
  return pick_name(route, {{none, "none"},
                           {full_path, "full-path"},
                           {already_loaded, "already-loaded"},
                           {api_set, "api-set"},
                           {known_dll, "known-dll"},
                           {private_assembly, "private-assembly"},
                           {load_folder, "load-folder"},
                           {application_folder, "application-folder"},
                           {added_folder, "added-folder"},
                           {system_folder, "system-folder"},
                           {working_folder, "working-folder"},
                           {path_variable, "path-variable"}});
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
