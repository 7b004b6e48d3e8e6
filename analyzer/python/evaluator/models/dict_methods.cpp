// The methods of `dict` and `set`.
#include <array>

#include "analyzer/python/evaluator/interpreter/branches.hpp"
#include "analyzer/python/evaluator/interpreter/exceptions.hpp"
#include "analyzer/python/evaluator/interpreter/items.hpp"
#include "analyzer/python/evaluator/interpreter/iteration.hpp"
#include "analyzer/python/evaluator/interpreter/operators.hpp"
#include "analyzer/python/evaluator/models/builtin_call.hpp"

namespace dllscope::python {
namespace {

using syntax::Operator;

Value get(Call& call) {
  const Value found = find_entry(call.state, call.dict(0), call[1]);
  return found.otherwise(call.optional(2).otherwise(Value::none()).doubted(found.doubtful()));
}

Value set_default(Call& call) {
  const Value value = get(call);
  if (!call.dict(0).get_item(stored_key(call.state, call.dict(0), call[1])).bound())
    store_item(call.state, call.dict(0), call[1], value);
  return value;
}

Value discard(Call& call) {
  store_item(call.state, call.dict(0), call[1], Value::unbound());
  return Value::none();
}

Value remove_member(Call& call) {
  const Truth is_member = contains(call.state, call.self(), call[1]);
  discard(call);
  return is_member == Truth::no ? raise_error(call.state, "KeyError") : Value::none();
}

/// Takes out the newest entry, and gives it as a pair.
Value pop_entry(Call& call) {
  Dict& dict = call.dict(0);
  Value entry = Value::unbound();
  Value last_key = Value::unbound();
  call.state.for_each(dict, [&](Value key, Value value) {
    last_key = key;
    entry = value;
  });
  if (!entry.bound()) return dict.is_partial || call.gives_unknown ? Value{} : raise_error(call.state, "KeyError");
  store_item(call.state, dict, last_key, Value::unbound());
  return call.state.heap.tuple({last_key, entry.lazy_binding() ? Value{} : entry}).doubted(dict.is_partial);
}

/// Which of several members Python takes is left to chance.
Value pop_member(Call& call) {
  if (call.dict(0).size() > 1) call.dict(0).is_partial = true;
  const Value entry = pop_entry(call);
  return entry.sequence() != nullptr && !entry.doubtful() ? entry.sequence()->items[0] : Value{};
}

Value dict_pop(Call& call) {
  const Value value = find_entry(call.state, call.dict(0), call[1]).otherwise(call.optional(2));
  discard(call);
  return value.bound() || call.gives_unknown ? value : raise_error(call.state, "KeyError");
}

Value update(Call& call) {
  Dict& dict = call.dict(0);
  if (call.size() > 1) update_dict(call.state, dict, call[1]);
  call.gives_unknown = call.gives_unknown || call.size() > 2;
  for (const auto& [name, value] : call.take_all().keywords) store(call.state, dict, name, value);
  dict.is_partial = dict.is_partial || call.arguments.is_partial;
  return Value::none();
}

/// A view is a list of what is there now.
Value view(Call& call, Callback<Value(Value, Value)> item_for) {
  const Dict& dict = call.dict(0);
  const Value list = call.state.heap.sequence(Kind::list, {}, dict.is_partial);
  call.state.spend_on_items(dict.size() * 2);
  list.sequence()->items.reserve(dict.size());
  call.state.for_each(dict, [&](Value key, Value value) {
    list.sequence()->items.push_back(item_for(key, value.lazy_binding() ? Value{} : value));
  });
  return in_guise(list, Guise::dict_view);
}

Value copy_dict(Call& call) {
  Dict* copy = call.state.heap.dict();
  update_dict(call.state, *copy, &call.dict(0));
  return copy;
}

Value dict_clear(Call& call) {
  Dict& dict = call.dict(0);
  call.state.spend_on_items(dict.size());
  call.state.for_each(dict, [&](Value key, Value /*value*/) { store_item(call.state, dict, key, Value::unbound()); });
  return Value::none();
}

Value add(Call& call) {
  store_item(call.state, call.dict(0), call[1], Value::none());
  return Value::none();
}

template <bool Adds>
Value update_set(Call& call) {
  Dict& set = call.dict(0);
  set.is_partial = set.is_partial || call.arguments.is_partial;
  for (const Value iterable : call.from(1)) {
    const Items items = items_of(call.state, iterable);
    for (const Value item : items.values) store_item(call.state, set, item, Adds ? Value::none() : Value::unbound());
    set.is_partial = set.is_partial || items.is_partial;
  }
  return Value::none();
}

template <Operator Operation>
Value combine(Call& call) {
  Value result = collect(call.state, Kind::set, call.self());
  for (const Value other : call.from(1))
    result = apply_binary(call.state, Operation, result, collect(call.state, Kind::set, other));
  return in_guise(result, guise_of(call.self()));
}

template <Operator Operation>
Value combine_in_place(Call& call) {
  const Items kept = items_of(call.state, combine<Operation>(call));
  Dict& set = call.dict(0);
  dict_clear(call);
  for (const Value item : kept.values) store_item(call.state, set, item, Value::none());
  set.is_partial = set.is_partial || kept.is_partial || call.arguments.is_partial;
  return Value::none();
}

/// For a method that takes a fixed number of arguments, but shares its code with one that takes any.
template <std::size_t Count, Value (*Run)(Call&)>
Value with_exactly(Call& call) {
  return call.size() == Count + 1 ? Run(call) : Value{};
}

Value is_disjoint(Call& call) { return Value(!truth_of(call.state, combine<Operator::bit_and>(call))); }

template <Operator Comparison>
Value compare_with(Call& call) {
  return Value(compare(call.state, Comparison, call.self(), collect(call.state, Kind::set, call[1])));
}

}  // namespace

std::span<const BuiltinFunction> dict_methods() {
  static constexpr auto table = std::to_array<BuiltinFunction>({
      {"__init__", update},
      {"get", get},
      {"setdefault", set_default},
      {"pop", dict_pop},
      {"update", update},
      {"keys", [](Call& call) { return view(call, [](Value key, Value /*value*/) { return key; }); }},
      {"values", [](Call& call) { return view(call, [](Value /*key*/, Value value) { return value; }); }},
      {"items",
       [](Call& call) {
         return view(call, [&](Value key, Value value) { return call.state.heap.tuple({key, value}); });
       }},
      {"copy", copy_dict},
      {"clear", dict_clear},
      {"popitem", pop_entry},
  });
  return table;
}

std::span<const BuiltinFunction> set_methods() {
  static constexpr auto table = std::to_array<BuiltinFunction>({
      {"__init__", update_set<true>},
      {"add", add},
      {"update", update_set<true>},
      {"difference_update", update_set<false>},
      {"discard", discard},
      {"intersection_update", combine_in_place<Operator::bit_and>},
      {"symmetric_difference_update", with_exactly<1, combine_in_place<Operator::bit_xor>>},
      {"remove", remove_member},
      {"pop", pop_member},
      {"clear", dict_clear},
      {"copy", with_exactly<0, combine<Operator::bit_or>>},
      {"union", combine<Operator::bit_or>},
      {"intersection", combine<Operator::bit_and>},
      {"difference", combine<Operator::subtract>},
      {"symmetric_difference", with_exactly<1, combine<Operator::bit_xor>>},
      {"issubset", compare_with<Operator::less_equal>},
      {"issuperset", compare_with<Operator::greater_equal>},
      {"isdisjoint", with_exactly<1, is_disjoint>},
  });
  return table;
}

}  // namespace dllscope::python
