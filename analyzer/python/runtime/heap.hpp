#pragma once

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "analyzer/python/runtime/objects.hpp"

namespace dllscope::python {

/// Makes the objects of one evaluation. Nothing is collected.
class Heap : public Memory {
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
  Value text(std::string_view contents, Kind kind = Kind::str);
  Value sequence(Kind kind, std::span<const Value> items = {}, bool is_partial = false);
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

 private:
  Serial serial_ = 0;
  std::vector<Scope*> spare_scopes_;
};

/// Marks the scope and those around it as outliving their calls.
void capture(Scope* scope);

}  // namespace dllscope::python
