#pragma once

#include <string_view>
#include <vector>

#include "analyzer/identify/signs.hpp"
#include "analyzer/model/library.hpp"

namespace dllscope::identify {

/// The folder into which Cargo unpacks a crate. The groups are its name and version.
inline constexpr std::string_view rust_crate_regex =
    R"(registry[/\\]src[/\\][\w.-]{1,80}[/\\]([\w-]{1,64}?)-(\d{1,9}\.\d{1,9}\.\d{1,9}(?:[-+][\w.+-]{1,64})?)[/\\])";

/// A line of Go's build information: path and version, and those of a replacement if there is one.
inline constexpr std::string_view go_module_regex =
    R"(\ndep\t([!-~]{1,200})\t(v[!-~]{1,100})[\t!-~]{0,64}(?:\n=>\t([!-~]{1,200})\t([!-~]{1,100}))?)";

/// The header of that information has 32 bytes. Since Go 1.18 the release follows it, behind its length.
inline constexpr std::string_view go_release_regex = R"(\xFF Go buildinf:.{19}go(1\.\d{1,3}(?:\.\d{1,3})?))";

/// The Rust crates and Go modules that left traces, each version once. Their `file` is unset.
std::vector<Library> traced_libraries(const Sightings& sightings);

}  // namespace dllscope::identify
