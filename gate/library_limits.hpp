#pragma once

#include <string_view>
#include <vector>

#include "analyzer/model/report.hpp"
#include "gate/policy.hpp"

namespace dllscope::gate {

/// The copies that the limit is about. What only an SBOM declares is none.
std::vector<const Library*> copies_under(const LibraryLimit& limit, const Analysis& analysis);

/// Whether the search could ever give a library of that name: it has a row, or is a crate or a Go module.
bool is_findable(const LibraryLimit& limit);

/// Whether it starts with a number, or with "v" and a number.
bool is_version(std::string_view text);

/// Numbers compare as numbers, and missing ones are 0. Letters behind a number make it later, as in OpenSSL's "1.1.1w".
/// A part behind "-" makes it earlier, and one behind "+" does not count.
bool is_older(std::string_view version, std::string_view than);

}  // namespace dllscope::gate
