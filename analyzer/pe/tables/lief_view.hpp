#pragma once

#include <memory>

#include "analyzer/pe/image.hpp"
#include "analyzer/pe/tables/headers.hpp"

namespace LIEF::PE {
class Binary;
}

// LIEF copies every section and follows every directory of what it is given: 4 GB of memory for a DLL of 2 GB. So it
// is shown a view of the file that holds only what is asked of it. Both functions throw ReadError.
namespace dllscope::pe {

/// The headers and the section table, without the sections' contents.
std::unique_ptr<LIEF::PE::Binary> parse_headers(const Headers& headers);

/// The import table and the delay import table. Their names are placeholders: LIEF would read the real ones a byte at
/// a time, cut them at 4,095 bytes, and drop those that are not ASCII.
std::unique_ptr<LIEF::PE::Binary> parse_import_tables(const Headers& headers, const Image& image);

/// An address from an import table. Visual C++ 6 wrote delay imports with the image base added.
std::uint64_t relative_address(const Binary& binary, std::uint64_t address);

inline constexpr std::size_t import_descriptor_size = 20;
inline constexpr std::size_t delay_descriptor_size = 32;

}  // namespace dllscope::pe
