#pragma once

#include <cstddef>
#include <memory>
#include <memory_resource>
#include <span>
#include <string_view>
#include <type_traits>

namespace dllscope::python::syntax {

/// Holds the nodes of one module, and frees them all at once.
class Arena {
 public:
  template <typename Item>
  Item& make() {
    return *std::construct_at(allocate<Item>(1));
  }

  template <typename Item>
  std::span<const Item> copy(std::span<const Item> items) {
    if (items.empty()) return {};
    Item* const copies = allocate<Item>(items.size());
    std::uninitialized_copy(items.begin(), items.end(), copies);
    return {copies, items.size()};
  }

  std::string_view copy_text(std::string_view text) { return {copy<char>(text).data(), text.size()}; }

  [[nodiscard]] std::size_t bytes_used() const { return bytes_used_; }

 private:
  template <typename Item>
  Item* allocate(std::size_t count) {
    static_assert(std::is_trivially_destructible_v<Item>);
    bytes_used_ += count * sizeof(Item);
    return std::pmr::polymorphic_allocator<Item>(&memory_).allocate(count);
  }

  std::pmr::monotonic_buffer_resource memory_;
  std::size_t bytes_used_ = 0;
};

}  // namespace dllscope::python::syntax
