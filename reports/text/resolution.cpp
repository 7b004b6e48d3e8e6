#include "analyzer/model/enum_names.hpp"
#include "reports/text/common.hpp"

namespace dllscope::reports {

Span describe(const Resolution& resolution) {
  if (!resolution.found()) {
    return {resolution.supplier == Supplier::driver ? "NOT FOUND without its driver" : "NOT FOUND", Tone::error};
  }
  if (resolution.supplier == Supplier::unscanned)
    return {"from " + resolution.requirement + ", not scanned", Tone::warning};
  const std::string_view how =
      resolution.supplier == Supplier::environment
          ? pick_name(resolution.route, {{Route::none, ""},
                                         {Route::full_path, "by full path"},
                                         {Route::already_loaded, "already loaded"},
                                         {Route::api_set, "by API set"},
                                         {Route::known_dll, "a known DLL"},
                                         {Route::private_assembly, "in a private assembly"},
                                         {Route::load_folder, "in the loaded file's folder"},
                                         {Route::application_folder, "beside the interpreter"},
                                         {Route::added_folder, "in an added folder"},
                                         {Route::system_folder, "in System32"},
                                         {Route::working_folder, "in the working folder"},
                                         {Route::path_variable, "on PATH"}})
          : pick_name(resolution.supplier, {{Supplier::environment, ""},
                                            {Supplier::windows, "from Windows"},
                                            {Supplier::python, "from Python"},
                                            {Supplier::redistributable, "from the Visual C++ redistributable"},
                                            {Supplier::driver, "from a driver"},
                                            {Supplier::assumed, "assumed to be there"}});
  return {std::string(how), Tone::faint};
}

}  // namespace dllscope::reports
