// The builtin functions that are not written in library/builtins.py.
#include <algorithm>
#include <array>
#include <string>

#include "analyzer/python/evaluator/interpreter/attributes.hpp"
#include "analyzer/python/evaluator/interpreter/classes.hpp"
#include "analyzer/python/evaluator/interpreter/exceptions.hpp"
#include "analyzer/python/evaluator/interpreter/formatting.hpp"
#include "analyzer/python/evaluator/interpreter/items.hpp"
#include "analyzer/python/evaluator/interpreter/iteration.hpp"
#include "analyzer/python/evaluator/interpreter/operators.hpp"
#include "analyzer/python/evaluator/models/builtin_call.hpp"

namespace dllscope::python {
namespace {

Value optional_attribute(Call& call) {
  const Name name = call.text(1);
  if (call.gives_unknown) return {};
  return catching(call.state, call.state.builtin_class("AttributeError"),
                  [&] { return find_attribute(call.state, call[0], name); });
}

Value read_attribute(Call& call) {
  if (call.size() > 2) return optional_attribute(call).otherwise(call[2]);
  const Name name = call.text(1);
  return call.gives_unknown ? Value{} : get_attribute(call.state, call[0], name);
}

Value has_attribute(Call& call) {
  const Value found = optional_attribute(call);
  if (!found.is(Kind::unknown))
    return Value::of_bool(found.bound()).doubted(found.doubtful() || found.is(Kind::opaque));
  // The attribute may be there, with a value that is unknown.
  const Instance* instance = call[0].instance();
  const Class* type = instance != nullptr ? instance->type : call[0].type();
  const Name name = call.text(1);
  const bool is_there = (instance != nullptr && instance->attributes->get(name).bound()) ||
                        (type != nullptr && type->lookup(name).bound());
  return is_there ? Value::of_bool(true) : Value{};
}

Value write_attribute(Call& call) {
  const Name name = call.text(1);
  if (!call.gives_unknown) {
    set_attribute(call.state, call[0], name, call.optional(2));
  } else if (const Instance* instance = call[0].instance()) {
    instance->attributes->is_partial = true;
  } else if (Class* type = call[0].type(); type != nullptr && !type->is_builtin) {
    type->is_partial = true;
  }
  return Value::none();
}

Value is_callable(Call& call) {
  const Value value = call[0];
  if (!value.known()) return value.is(Kind::opaque) ? Value(Truth::probably) : Value{};
  if (const Instance* instance = value.instance()) {
    return instance->type->is_partial ? Value{} : Value::of_bool(instance->type->lookup("__call__").bound());
  }
  return Value::of_bool(value.function() || value.builtin_function() || value.method() || value.type());
}

Value make_range(Call& call) {
  const std::int64_t start = call.size() > 1 ? call.integer(0) : 0;
  const std::int64_t stop = call.integer(call.size() > 1 ? 1 : 0);
  const std::int64_t step = call.integer_or(1, 2);
  const auto is_modest = [](std::int64_t number) { return number > INT32_MIN && number < INT64_MAX / 4; };
  if (step == 0 || !is_modest(start) || !is_modest(stop) || !is_modest(step)) return {};
  // No import could count this far and end.
  if ((stop - start) / step > INT32_MAX) return call.state.too_large();
  Items items;
  for (std::int64_t number = start; !items.is_partial && (step > 0 ? number < stop : number > stop); number += step) {
    items.is_partial = items.values.size() == limits::range_size;
    if (!items.is_partial) items.values.push_back(Value::of_integer(number));
  }
  call.state.spend_on_items(items.values.size());
  return call.state.heap.sequence(Kind::tuple, items.values, items.is_partial);
}

Value iterator_over(State& state, const Items& items) {
  return state.heap.iterator(state.heap.sequence(Kind::tuple, items.values, items.is_partial));
}

Value enumerate(Call& call) {
  Items items = items_of(call.state, call[0]);
  auto number = static_cast<std::int64_t>(static_cast<std::int32_t>(call.integer_or(0, 1, "start")));
  for (Value& item : items.values) item = call.state.heap.tuple({Value::of_integer(number++), item});
  return iterator_over(call.state, items);
}

Value zip(Call& call) {
  std::vector<Items> columns;
  for (const Value iterable : call.from(0)) columns.push_back(items_of(call.state, iterable));
  Items rows{.is_partial = call.arguments.is_partial};
  const auto shortest = std::ranges::min_element(
      columns, {}, [](const Items& items) { return std::pair(items.values.size(), items.is_partial); });
  if (shortest == columns.end()) return iterator_over(call.state, rows);
  rows.is_partial = rows.is_partial || shortest->is_partial;
  for (std::size_t position = 0; position < shortest->values.size(); ++position) {
    std::vector<Value> row;
    for (const Items& column : columns) row.push_back(column.values[position]);
    rows.values.push_back(call.state.heap.sequence(Kind::tuple, row));
  }
  return iterator_over(call.state, rows);
}

Value reversed(Call& call) {
  Items items = items_of(call.state, call[0]);
  std::ranges::reverse(items.values);
  return iterator_over(call.state, items);
}

Value make_iterator(Call& call) {
  if (call.size() > 1) return {};
  if (call[0].is(Kind::instance)) return call_special(call.state, call[0], "__iter__");
  if (call[0].is(Kind::none) || call[0].is_number()) return raise_error(call.state, "TypeError");
  return call[0].is(Kind::generator) || !call[0].known() ? call[0] : call.state.heap.iterator(call[0]);
}

Value next(Call& call) {
  const Value item = next_item(call.state, call[0]).otherwise(call.optional(1));
  return item.bound() ? item : raise_error(call.state, "StopIteration");
}

template <bool WantsAll>
Value any_or_all(Call& call) {
  Truth decided = Truth::no;
  const IterationEnd ending = iterate(call.state, call[0], [&](Value item) {
    const Truth truth = truth_of(call.state, item);
    decided = std::max(decided, WantsAll ? !truth : truth);
    return decided != Truth::yes;
  });
  if (ending != IterationEnd::complete) decided = std::max(decided, Truth::unknown);
  return Value(WantsAll ? !decided : decided);
}

Value formatted(Call& call, std::string_view conversion, std::string_view format) {
  const std::optional<std::string> text = format_field(call.state, call[0], conversion, format);
  return text ? call.state.text(*text) : Value{};
}

Value character(Call& call) {
  const std::int64_t code = call.integer(0);
  return code >= 0 && code < 0x80 ? call.state.text(std::string(1, static_cast<char>(code))) : Value{};
}

Value code_of(Call& call) {
  const std::string_view letter = call.text(0);
  return letter.size() == 1 ? Value::of_integer(static_cast<unsigned char>(letter[0])) : Value{};
}

}  // namespace

std::span<const BuiltinFunction> builtin_functions() {
  static constexpr auto table = std::to_array<BuiltinFunction>({
      {"len", [](Call& call) { return length_of(call.state, call[0]); }},
      {"isinstance", [](Call& call) { return Value(is_instance(call.state, call[0], call[1])); }},
      {"issubclass", [](Call& call) { return Value(is_subclass(call.state, call[0], call[1])); }},
      {"getattr", read_attribute},
      {"hasattr", has_attribute},
      {"setattr", write_attribute},
      {"delattr", write_attribute},
      {"callable", is_callable},
      {"range", make_range},
      {"enumerate", enumerate},
      {"zip", zip},
      {"reversed", reversed},
      {"iter", make_iterator},
      {"next", next},
      {"any", any_or_all<false>},
      {"all", any_or_all<true>},
      {"repr", [](Call& call) { return formatted(call, "r", ""); }},
      {"format", [](Call& call) { return formatted(call, "", call.has(1) ? call.text(1) : ""); }},
      {"chr", character},
      {"ord", code_of},
  });
  return table;
}

}  // namespace dllscope::python
