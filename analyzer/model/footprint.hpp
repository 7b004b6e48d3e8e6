#pragma once

#include <cstdint>
#include <span>

#include "analyzer/model/binary.hpp"
#include "analyzer/model/inventory.hpp"

namespace dllscope {

/// What some binaries weigh when they are mapped. Memory that their code allocates is not in it.
struct Footprint {
  std::size_t files = 0;
  std::uint64_t disk_size = 0;
  std::uint64_t mapped_size = 0;
  std::uint64_t commit_charge = 0;
};

/// The pages that each process pays for: those of writable sections that are not shared, and of the import addresses.
std::uint64_t commit_charge(const Binary& binary);
Footprint footprint_of(std::span<const FileId> files, const Inventory& inventory, const Binaries& binaries);

}  // namespace dllscope
