#pragma once

#include <span>
#include <vector>

#include "analyzer/loader/catalog.hpp"
#include "analyzer/model/link.hpp"

// Loads that compiled code makes with LoadLibrary. Each function gives the calls, as links that are not resolved yet.
namespace dllscope::loader {

/// What a library loads during the import that reaches it, by the table. `newly_mapped` are the images which that load
/// maps.
std::vector<Link> calls_at_import(const Catalog& catalog, FileId library, std::span<const FileId> newly_mapped);

/// What a library loads when it is first used, by the table.
std::vector<Link> calls_at_first_use(const Catalog& catalog, FileId library);

/// What the library's own start-up code names.
std::vector<Link> calls_in_startup_code(const Catalog& catalog, FileId library);

/// Throws ReadError if `count` calls are past the limit. Each of n files that fit one row can load all the others.
void refuse_excess_calls(const Catalog& catalog, std::size_t count);

}  // namespace dllscope::loader
