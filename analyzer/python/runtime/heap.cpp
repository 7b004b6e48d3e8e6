#include "analyzer/python/runtime/heap.hpp"

namespace dllscope::python {

namespace {

constexpr std::size_t smallest_spare_block = 128;

}  // namespace

Value Heap::text(std::string_view contents, Kind kind) {
  if (contents.empty()) return Value::of_text("", kind);
  auto* copy = static_cast<char*>(allocate(contents.size(), 1));
  return Value::of_text({copy, contents.copy(copy, contents.size())}, kind);
}

Value Heap::sequence(Kind kind, std::span<const Value> items, bool open) {
  return {kind, make(Sequence{std::pmr::vector<Value>(items.begin(), items.end(), this), next_serial(), open})};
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

void* Heap::do_allocate(std::size_t bytes, std::size_t alignment) {
  const auto spare = bytes >= smallest_spare_block ? spare_blocks_.find(bytes) : spare_blocks_.end();
  if (spare != spare_blocks_.end() && !spare->second.empty()) {
    void* block = spare->second.back();
    spare->second.pop_back();
    return block;
  }
  bytes_used_ += bytes;
  return memory_.allocate(std::max<std::size_t>(bytes, 1), alignment);
}

void Heap::do_deallocate(void* block, std::size_t bytes, std::size_t alignment) {
  if (bytes >= smallest_spare_block && alignment == alignof(Value)) spare_blocks_[bytes].push_back(block);
}

void capture(Scope* scope) {
  for (; scope != nullptr && !scope->captured; scope = scope->parent) scope->captured = true;
}

}  // namespace dllscope::python
