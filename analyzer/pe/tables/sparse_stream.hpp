// Given a file's name, LIEF reads all of it and copies every section: 4 GB of memory for a DLL of 2 GB. So it gets a
// sparse stream instead. Each field that it reads is the file's own, at its own offset, but large copies stay empty.
#pragma once

#include <cstdint>
#include <memory>

#include "analyzer/pe/image.hpp"

namespace LIEF::PE {
class Binary;
class ResourceNode;
}  // namespace LIEF::PE

// LIEF goes on past whatever it cannot read, so a result may lack parts. All throw ReadError if the disk fails.
namespace dllscope::pe {

/// The headers and the section table, which end at the offset `end`. Nothing after it is read.
std::unique_ptr<LIEF::PE::Binary> lief_headers(PagedFile& file, std::uint64_t end);

/// The same, and the import table.
std::unique_ptr<LIEF::PE::Binary> lief_imports(const Image& image);

/// The tree of resources at an address, with the contents of the small ones. Null if there is no tree. The caller
/// must bound its depth.
std::unique_ptr<LIEF::PE::ResourceNode> lief_resources(const Image& image, std::uint64_t address);

}  // namespace dllscope::pe
