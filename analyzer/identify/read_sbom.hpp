#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "analyzer/base/units.hpp"

namespace dllscope::identify {

// An SBOM past one of these is refused, with a message that names the limit.
inline constexpr std::uint64_t largest_sbom = 16 * mib;
inline constexpr std::size_t most_sbom_components = 20'000;
inline constexpr int deepest_sbom = 64;
inline constexpr std::size_t longest_sbom_field = 2048;

/// A component that an SBOM lists. All but the name may be empty.
struct Component {
  std::string name;
  std::string version;
  std::string purl;
  std::string cpe;
};

/// The components of a CycloneDX or SPDX 2 document in JSON, without the product that it describes and without those
/// that it calls excluded. Throws ReadError.
std::vector<Component> read_sbom(std::string_view text);

}  // namespace dllscope::identify
