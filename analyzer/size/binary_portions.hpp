#pragma once

#include <cstdint>
#include <vector>

#include "analyzer/model/binary.hpp"
#include "analyzer/model/ledger.hpp"

namespace dllscope::size {

/// Divides a binary by section and kind. The portions add up to `file_size` and to the binary's mapped size, however
/// its tables overlap or overrun.
std::vector<Portion> binary_portions(const Binary& binary, std::uint64_t file_size);

}  // namespace dllscope::size
