#pragma once

#include <string>

#include "analyzer/model/report.hpp"

namespace dllscope::reports {

/// An SBOM in CycloneDX 1.6 of the libraries that the binaries show. It has no time and no serial number, so that the
/// same input gives the same bytes.
std::string render_cyclonedx(const Analysis& analysis);

}  // namespace dllscope::reports
