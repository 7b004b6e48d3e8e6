#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "analyzer/input/environment.hpp"
#include "analyzer/model/binary.hpp"
#include "analyzer/model/diagnostic.hpp"
#include "analyzer/model/ledger.hpp"

namespace dllscope::size {

/// Gives every byte outside supporting files its kind, and leaves the reach empty. Reads only the start of files that
/// are named like libraries or program databases. One that cannot be read adds to `diagnostics`, and counts as `other`.
Ledger make_ledger(const input::Environment& environment, const Binaries& binaries,
                   std::vector<Diagnostic>& diagnostics);

/// The kind of a file that is no binary. Throws ReadError.
ContentKind content_kind(const input::Environment& environment, FileId file);

/// Divides a binary by section and kind. The portions add up to `file_size` and to the binary's mapped size, however
/// its tables overlap or overrun.
std::vector<Portion> binary_portions(const Binary& binary, std::uint64_t file_size);

/// The ranges of the file that hold another kind of bytes than their section. They do not overlap.
std::vector<std::pair<Extent, ContentKind>> table_ranges(const Binary& binary, std::uint64_t file_size);

/// An archive tells only the compressed size of a whole file, so its portions share that by their size on disk.
void share_download(const File& file, std::span<Portion> portions);

}  // namespace dllscope::size
