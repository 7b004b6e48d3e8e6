#include "reports/text/resolution.hpp"

#include "analyzer/model/enum_names.hpp"

namespace dllscope::reports {

Span describe(const Resolution& resolution) {
  if (!resolution.found()) {
    return {resolution.supplier == Supplier::driver ? "NOT FOUND without its driver" : "NOT FOUND", Tone::error};
  }
  if (resolution.supplier == Supplier::unscanned)
    return {"from " + resolution.requirement + ", not scanned", Tone::warning};
  const std::string_view how =
      resolution.supplier == Supplier::environment
          ? pick_name(resolution.route,
                      {"", "by full path", "already loaded", "by API set", "a known DLL", "in the loaded file's folder",
                       "beside the interpreter", "in an added folder", "in System32", "on PATH"})
          : pick_name(resolution.supplier, {"", "from Windows", "from Python", "from the Visual C++ redistributable",
                                            "from a driver", "assumed to be there"});
  return {std::string(how), Tone::faint};
}

}  // namespace dllscope::reports
