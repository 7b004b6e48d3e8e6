// The methods that all builtin containers share, and those of `list`.
#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include "analyzer/python/evaluator/interpreter/branches.hpp"
#include "analyzer/python/evaluator/interpreter/exceptions.hpp"
#include "analyzer/python/evaluator/interpreter/items.hpp"
#include "analyzer/python/evaluator/interpreter/iteration.hpp"
#include "analyzer/python/evaluator/interpreter/operators.hpp"
#include "analyzer/python/evaluator/models/builtin_call.hpp"

namespace dllscope::python {
namespace {

/// The receiver's builtin value. These methods would call themselves on any other object.
Value container(const Call& call) { return call.self().is(Kind::instance) ? Value{} : call.self(); }

Value read_item(Call& call) {
  const Dict* dict = container(call).dict();
  if (dict != nullptr && call[0].is(Kind::instance) && !find_entry(call.state, *dict, call[1]).bound()) {
    if (const Value made = call_special(call.state, call[0], "__missing__", {call[1]}); made.bound()) return made;
  }
  return get_item(call.state, container(call), call[1]);
}

Value write_item(Call& call) {
  set_item(call.state, container(call), call[1], call.optional(2));
  return Value::none();
}

/// Unbound if the item is not there.
Value position_of(Call& call) {
  const Items items = items_of(call.state, container(call));
  const Value wanted = call[1];
  if (!call.is_understood()) return {};
  bool is_doubtful = false;
  for (std::size_t position = 0; position < items.values.size(); ++position) {
    const Truth same = equals(call.state, items.values[position], wanted);
    if (same == Truth::unknown) return {};
    is_doubtful = is_doubtful || doubted(same) == same;
    if (same > Truth::unknown) return Value::of_integer(static_cast<std::int64_t>(position)).doubted(is_doubtful);
  }
  return items.is_partial ? Value{} : Value::unbound();
}

Value index(Call& call) {
  const Value position = position_of(call);
  return position.bound() ? position : raise_error(call.state, "ValueError");
}

Value remove(Call& call) {
  const Value position = position_of(call);
  if (!position.bound()) return raise_error(call.state, "ValueError");
  set_item(call.state, container(call), position, Value::unbound());
  return Value::none();
}

Value count_items(Call& call) {
  const Items items = items_of(call.state, container(call));
  const Value wanted = call[1];
  std::int64_t found = 0;
  for (const Value item : items.values) {
    const Truth same = equals(call.state, item, wanted);
    if (doubted(same) == same) return {};
    found += same == Truth::yes ? 1 : 0;
  }
  return items.is_partial ? Value{} : Value::of_integer(found);
}

Value insert_at(Call& call, std::int64_t position, Value item) {
  Sequence& list = writable(call.state, call.sequence(0));
  const auto size = static_cast<std::int64_t>(list.items.size());
  list.is_partial = list.is_partial || !call.is_understood();
  if (list.items.size() >= limits::sequence_size) return call.state.too_large();
  position = std::clamp<std::int64_t>(position < 0 ? position + size : position, 0, size);
  call.state.spend_on_items(static_cast<std::size_t>(size - position));
  list.items.insert(list.items.begin() + position, item.doubted(list.serial < call.state.context.doubts_older_than));
  return Value::none();
}

Value extend(Call& call) {
  Sequence& list = call.sequence(0);
  extend_list(call.state, list, call.arguments.is_partial ? Value{} : call.optional(1).otherwise(Value::of_str("")));
  return Value::none();
}

Value pop(Call& call) {
  const Value position = call.optional(1).otherwise(Value::of_integer(-1));
  const Value item = get_item(call.state, container(call), position);
  if (call.is_understood()) set_item(call.state, container(call), position, Value::unbound());
  return item;
}

/// If two items cannot be ordered, the list becomes partial, which puts the place of each item in doubt.
Value sort(Call& call) {
  State& state = call.state;
  const Items items = items_of(state, container(call));
  std::vector<Value> keys = items.values;
  if (call.has(SIZE_MAX, "key")) {
    for (Value& key : keys) key = python::call(state, call.optional(SIZE_MAX, "key"), {key});
  }
  const Truth descends = truth_of(state, call.optional(SIZE_MAX, "reverse").otherwise(Value::none()));
  bool is_sure = descends != Truth::unknown && call.is_understood();
  const auto precedes = [&](std::size_t left, std::size_t right) {
    state.spend();
    if (descends > Truth::unknown) std::swap(left, right);
    const Truth is_less = compare(state, syntax::Operator::less, keys[left], keys[right]);
    is_sure = is_sure && is_less != Truth::unknown;
    return is_less > Truth::unknown;
  };
  // Merging stays within bounds whatever scanned code answers, which the library's sorts do not promise.
  std::vector<std::size_t> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::vector<std::size_t> merged(order.size());
  for (std::size_t width = 1; width < order.size(); width *= 2, order.swap(merged)) {
    const auto at = [&](std::size_t position) {
      return order.begin() + static_cast<std::ptrdiff_t>(std::min(position, order.size()));
    };
    for (std::size_t start = 0; start < order.size(); start += 2 * width) {
      std::merge(at(start), at(start + width), at(start + width), at(start + (2 * width)), &merged[start], precedes);
    }
  }
  Sequence& list = writable(state, call.sequence(0));
  list.items.clear();
  list.is_partial = list.is_partial || !is_sure;
  for (const std::size_t position : order) list.items.push_back(items.values[position]);
  return Value::none();
}

Value reverse(Call& call) {
  call.state.spend_on_items(call.sequence(0).items.size());
  std::ranges::reverse(writable(call.state, call.sequence(0)).items);
  return Value::none();
}

Value clear(Call& call) {
  writable(call.state, call.sequence(0)).items.clear();
  return Value::none();
}

}  // namespace

std::span<const BuiltinFunction> sequence_methods() {
  static constexpr auto table = std::to_array<BuiltinFunction>({
      {"__getitem__", read_item},
      {"__setitem__", write_item},
      {"__delitem__", write_item},
      {"__contains__", [](Call& call) { return Value(contains(call.state, container(call), call[1])); }},
      {"__len__", [](Call& call) { return length_of(call.state, container(call)); }},
      {"__iter__", [](Call& call) { return call.state.heap.iterator(container(call)); }},
      {"index", index},
      {"count", count_items},
  });
  return table;
}

std::span<const BuiltinFunction> list_methods() {
  static constexpr auto table = std::to_array<BuiltinFunction>({
      {"__init__", extend},
      {"append", [](Call& call) { return insert_at(call, INT64_MAX, call[1]); }},
      {"insert", [](Call& call) { return insert_at(call, call.integer(1), call[2]); }},
      {"extend", extend},
      {"remove", remove},
      {"pop", pop},
      {"sort", sort},
      {"reverse", reverse},
      {"clear", clear},
      {"copy", [](Call& call) { return collect(call.state, Kind::list, container(call)); }},
  });
  return table;
}

}  // namespace dllscope::python
