#pragma once

#include <algorithm>
#include <cstddef>
#include <unordered_map>
#include <vector>

#include "analyzer/python/syntax/arena.hpp"

namespace dllscope::python {

/// The memory of one evaluation. It is freed as a whole, but a large block that a growing container leaves behind
/// serves the next one of its size.
class Memory {
 public:
  void* allocate(std::size_t size, std::size_t alignment) {
    const auto spare = size >= smallest_spare_block ? spare_blocks_.find(size) : spare_blocks_.end();
    if (spare == spare_blocks_.end() || spare->second.empty()) {
      return arena_.allocate_bytes(std::max<std::size_t>(size, 1), alignment);
    }
    void* const block = spare->second.back();
    spare->second.pop_back();
    return block;
  }

  /// Only a block that is aligned for any object can serve another.
  void deallocate(void* block, std::size_t size, std::size_t alignment) {
    if (size >= smallest_spare_block && alignment >= alignof(double)) spare_blocks_[size].push_back(block);
  }

  [[nodiscard]] std::size_t bytes_used() const { return arena_.bytes_used(); }

 private:
  static constexpr std::size_t smallest_spare_block = 128;

  syntax::Arena arena_;
  std::unordered_map<std::size_t, std::vector<void*>> spare_blocks_;
};

/// Lets a standard container live in a Memory.
template <typename Item>
struct MemoryAllocator {
  using value_type = Item;  // NOLINT(readability-identifier-naming): the standard's name.

  MemoryAllocator(Memory* source) : memory(source) {}
  template <typename Other>
  MemoryAllocator(const MemoryAllocator<Other>& other) : memory(other.memory) {}

  Item* allocate(std::size_t count) {
    return static_cast<Item*>(memory->allocate(count * sizeof(Item), alignof(Item)));
  }
  void deallocate(Item* items, std::size_t count) { memory->deallocate(items, count * sizeof(Item), alignof(Item)); }
  friend bool operator==(MemoryAllocator, MemoryAllocator) = default;

  Memory* memory;
};

template <typename Item>
using HeapVector = std::vector<Item, MemoryAllocator<Item>>;

}  // namespace dllscope::python
