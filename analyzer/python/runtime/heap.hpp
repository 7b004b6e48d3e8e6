#pragma once

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <memory_resource>
#include <span>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "analyzer/python/runtime/objects.hpp"

namespace dllscope::python {

/// The memory of one evaluation. Nothing is collected: it is given back as a whole.
class Heap final : public std::pmr::memory_resource {
 public:
  template <typename Object>
  Object* make(Object object) {
    return new (allocate(sizeof(Object), alignof(Object))) Object(std::move(object));
  }
  template <typename Item>
  std::span<Item> array(std::size_t size, Item filler) {
    auto* items = static_cast<Item*>(allocate(size * sizeof(Item[1]), alignof(Item)));
    std::uninitialized_fill_n(items, size, filler);
    return {items, size};
  }

  /// Copies the text.
  Value text(std::string_view contents, Kind kind = Kind::text);
  Value sequence(Kind kind, std::span<const Value> items = {}, bool open = false);
  Value tuple(std::initializer_list<Value> items) { return sequence(Kind::tuple, items); }
  Dict* dict() { return make(Dict(this, next_serial())); }
  Instance* instance(Class* type) { return make(Instance{.type = type, .attributes = dict()}); }
  Value opaque(std::string_view name, FileId image = no_file) { return {Kind::opaque, make(Opaque{name, image})}; }
  Value method(Value function, Value receiver) { return {Kind::method, make(Method{function, receiver})}; }
  Value iterator(Value source) { return {Kind::generator, make(Generator{.source = source})}; }

  Scope* scope(Scope* parent);
  /// Keeps it for the next call, unless it was captured.
  void recycle(Scope* scope);

  Serial next_serial() { return ++serial_; }
  [[nodiscard]] std::size_t bytes_used() const { return bytes_used_; }

 private:
  void* do_allocate(std::size_t bytes, std::size_t alignment) override;
  void do_deallocate(void* block, std::size_t bytes, std::size_t alignment) override;
  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  std::pmr::monotonic_buffer_resource memory_;
  std::size_t bytes_used_ = 0;
  Serial serial_ = 0;
  std::vector<Scope*> spare_scopes_;
  /// What growing containers have left behind, by size.
  std::unordered_map<std::size_t, std::vector<void*>> spare_blocks_;
};

/// Marks the scope and those around it as outliving their calls.
void capture(Scope* scope);

}  // namespace dllscope::python
