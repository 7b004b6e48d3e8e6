#include "analyzer/python/runtime/heap.hpp"

namespace dllscope::python {

Value Heap::text(std::string_view contents, Kind kind) {
  if (contents.empty()) return Value::of_str("", kind);
  auto* copy = static_cast<char*>(allocate(contents.size(), 1));
  return Value::of_str({copy, contents.copy(copy, contents.size())}, kind);
}

Value Heap::sequence(Kind kind, std::span<const Value> items, bool is_partial) {
  return {kind, make(Sequence{HeapVector<Value>(items.begin(), items.end(), this), next_serial(), is_partial})};
}

Scope* Heap::scope(Scope* parent) {
  if (spare_scopes_.empty()) return make(Scope{Dict(this, next_serial()), parent});
  Scope* spare = spare_scopes_.back();
  spare_scopes_.pop_back();
  spare->names.reset(next_serial());
  spare->parent = parent;
  return spare;
}

void Heap::recycle(Scope* scope) {
  if (!scope->captured) spare_scopes_.push_back(scope);
}

void capture(Scope* scope) {
  for (; scope != nullptr && !scope->captured; scope = scope->parent) scope->captured = true;
}

}  // namespace dllscope::python
