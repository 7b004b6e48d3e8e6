#pragma once

#include <string>
#include <vector>

#include "analyzer/input/environment.hpp"
#include "analyzer/model/edits.hpp"

namespace dllscope::python {

struct StartupLine {
  Place where;
  std::string code;
};

/// What the site folders and their .pth files say, with no code run.
struct SiteSetup {
  /// `sys.path` as environment paths: the standard library if the scan holds it, then each site folder and its
  /// additions.
  std::vector<std::string> folders;
  /// The lines that start with `import`.
  std::vector<StartupLine> imports;
  std::vector<Diagnostic> diagnostics;
};

SiteSetup read_site_setup(const input::Environment& environment);

}  // namespace dllscope::python
