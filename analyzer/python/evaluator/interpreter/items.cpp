#include "analyzer/python/evaluator/interpreter/items.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "analyzer/python/evaluator/interpreter/attributes.hpp"
#include "analyzer/python/evaluator/interpreter/branches.hpp"
#include "analyzer/python/evaluator/interpreter/calls.hpp"
#include "analyzer/python/evaluator/interpreter/exceptions.hpp"
#include "analyzer/python/evaluator/interpreter/iteration.hpp"
#include "analyzer/python/evaluator/interpreter/names.hpp"
#include "analyzer/python/evaluator/interpreter/operators.hpp"
#include "analyzer/python/runtime/letters.hpp"

namespace dllscope::python {
namespace {

/// The positions that a slice selects.
struct Stride {
  std::int64_t start;
  std::int64_t stop;
  std::int64_t step;

  template <typename Visitor>
  void for_each(Visitor visit) const {
    for (std::int64_t at = start; step > 0 ? at < stop : at > stop; at += step) visit(static_cast<std::size_t>(at));
  }
};

std::optional<Stride> stride_of(const Sequence& slice, std::size_t size) {
  const auto is_bound = [](Value bound) { return bound.is_integral() || bound.is(Kind::none); };
  if (!std::ranges::all_of(slice.items, is_bound)) return std::nullopt;
  const auto length = static_cast<std::int64_t>(size);
  const std::int64_t step =
      slice.items[2].is_integral() ? std::clamp(slice.items[2].integer(), -length - 1, length + 1) : 1;
  if (step == 0) return std::nullopt;
  const std::int64_t lowest = step > 0 ? 0 : -1;
  const std::int64_t highest = length + lowest;
  const auto position = [&](Value bound, std::int64_t fallback) {
    if (!bound.is_integral()) return fallback;
    return std::clamp(bound.integer() < 0 ? bound.integer() + length : bound.integer(), lowest, highest);
  };
  return Stride{position(slice.items[0], step > 0 ? lowest : highest),
                position(slice.items[1], step > 0 ? highest : lowest), step};
}

std::optional<std::size_t> position_of(Value index, std::size_t size) {
  const std::int64_t position =
      index.integer() < 0 ? index.integer() + static_cast<std::int64_t>(size) : index.integer();
  if (position < 0 || static_cast<std::size_t>(position) >= size) return std::nullopt;
  return static_cast<std::size_t>(position);
}

Value string_item(State& state, Value string, Value key) {
  const std::string_view text = string.text();
  state.spend_operations(text.size() / 256);
  const std::size_t length = letter_count(text, string.kind());
  const auto letters = [&](std::size_t start, std::size_t count) {
    if (length == text.size()) return Value::of_str(text.substr(start, count), string.kind());
    state.spend_on_text(text.size());
    const std::string_view rest = text.substr(letter_offset(text, Kind::str, start));
    return Value::of_str(rest.substr(0, letter_offset(rest, Kind::str, count)));
  };
  if (key.is_integral()) {
    const std::optional<std::size_t> position = position_of(key, length);
    if (!position) return raise_error(state, "IndexError");
    if (string.is(Kind::bytes)) return Value::of_integer(static_cast<unsigned char>(text[*position]));
    return letters(*position, 1);
  }
  const std::optional<Stride> stride = key.slice() ? stride_of(*key.slice(), length) : std::nullopt;
  if (stride && stride->step == 1) {
    const auto size = static_cast<std::size_t>(std::max<std::int64_t>(stride->stop - stride->start, 0));
    return letters(static_cast<std::size_t>(stride->start), size);
  }
  if (!stride || length != text.size()) return {};
  std::string picked;
  stride->for_each([&](std::size_t position) { picked += text[position]; });
  return state.text(picked, string.kind());
}

Value sequence_item(State& state, Value container, Value key) {
  const Sequence& sequence = *container.sequence();
  if (sequence.guise == Guise::dict_view) return {};
  if (key.is_integral()) {
    const std::optional<std::size_t> position = position_of(key, sequence.items.size());
    if (position) return sequence.items[*position].doubted(sequence.is_partial);
    return sequence.is_partial ? Value{} : raise_error(state, "IndexError");
  }
  const std::optional<Stride> stride = key.slice() ? stride_of(*key.slice(), sequence.items.size()) : std::nullopt;
  if (!stride) return {};
  std::vector<Value> picked;
  stride->for_each([&](std::size_t position) { picked.push_back(sequence.items[position]); });
  state.spend_on_items(picked.size());
  return in_guise(state.heap.sequence(container.kind(), picked, sequence.is_partial), sequence.guise);
}

Value class_item(State& state, Value type, Value key) {
  if (const Value result = call_special(state, type, "__getitem__", {key}); result.bound()) return result;
  // `Base[T]` stands for `Base`, as a base and when called.
  const bool has_hook = type.type()->lookup("__class_getitem__").bound();
  const Value alias = has_hook ? call_method(state, type, "__class_getitem__", {key}) : Value{};
  return alias.known() ? alias : type;
}

void set_list_item(State& state, Sequence& list, Value key, Value value) {
  const auto at = [&](auto position) { return list.items.begin() + static_cast<std::ptrdiff_t>(position); };
  state.spend_on_items(value.bound() && key.is_integral() ? 0 : list.items.size());
  if (key.is_integral()) {
    const std::optional<std::size_t> position = position_of(key, list.items.size());
    if (!position && !list.is_partial) raise_error(state, "IndexError");
    if (position && value.bound()) list.items[*position] = value;
    if (position && !value.bound()) list.items.erase(at(*position));
    return;
  }
  const Items added = value.bound() ? items_of(state, value) : Items{};
  const std::optional<Stride> stride = key.slice() ? stride_of(*key.slice(), list.items.size()) : std::nullopt;
  const bool is_followed =
      stride && stride->step == 1 && list.items.size() + added.values.size() <= limits::sequence_size;
  list.is_partial = list.is_partial || added.is_partial || !is_followed;
  if (!is_followed) return;
  list.items.erase(at(stride->start), at(std::max(stride->start, stride->stop)));
  list.items.insert(at(stride->start), added.values.begin(), added.values.end());
}

/// Whether it can equal a key that `same_value` takes for another.
bool has_own_equality(Value key) {
  if (const Instance* instance = key.instance()) {
    return instance->type->lookup("__eq__").bound() || (instance->payload.is(Kind::set));
  }
  const auto is_set = [](Value item) { return item.is(Kind::set); };
  return is_set(key) || (key.is(Kind::tuple) && key.sequence()->items.size() <= 4 &&
                         std::ranges::any_of(key.sequence()->items, is_set));
}

}  // namespace

Value stored_key(State& state, const Dict& dict, Value key) {
  // Each comparison is a call, and registries hold thousands of keys.
  constexpr std::size_t most_compared = 8;
  if (guise_of(key) == Guise::dict_view) return {};
  if ((key.is(Kind::list) || key.is(Kind::dict)) && !key.doubtful()) return raise_error(state, "TypeError");
  if (!has_own_equality(key) || dict.get_item(key).bound()) return key;
  if (dict.size() > most_compared || state.is_stack_low()) return key.doubted();
  Value found = key;
  state.for_each(dict, [&](Value other, Value /*value*/) {
    const Truth same = other.kind() == key.kind() ? equals(state, other, key) : Truth::no;
    if (same != Truth::no) found = (same > Truth::unknown ? other : found).doubted(same != Truth::yes);
  });
  return found;
}

Value find_entry(State& state, const Dict& dict, Value key) {
  const bool was_doubtful = key.doubtful();
  key = stored_key(state, dict, key);
  const Value found = dict.get_item(key);
  if (found.bound()) return key.is(Kind::str) ? resolve_if_lazy(state, found, key.text()) : found;
  if (!is_definite(key) && (dict.size() != 0 || dict.is_partial)) return {};
  if (dict.filled_by != no_file) return Value::made_by(dict.filled_by);
  return found.doubted(dict.is_partial || key.doubtful() != was_doubtful);
}

Value get_item(State& state, Value container, Value key) {
  Value item;
  if (const Dict* dict = container.dict()) {
    item = find_entry(state, *dict, key);
    if (!item.bound()) item = raise_error(state, "KeyError");
  } else if (container.sequence() != nullptr) {
    item = sequence_item(state, container, unwrapped(key));
  } else if (container.is_string()) {
    item = string_item(state, container, unwrapped(key));
  } else if (container.is(Kind::type)) {
    item = class_item(state, container, key);
  } else if (container.is(Kind::instance)) {
    item = call_special(state, container, "__getitem__", {key}).otherwise({});
  }
  return item.doubted(container.doubtful() || key.doubtful());
}

void set_item(State& state, Value container, Value key, Value value) {
  if (Dict* dict = container.dict()) {
    if (!value.bound() && contains(state, container, key) == Truth::no) raise_error(state, "KeyError");
    store_item(state, *dict, key, value);
  } else if (container.is(Kind::list)) {
    set_list_item(state, writable(state, *container.sequence()), unwrapped(key), value);
  } else if (container.is(Kind::instance)) {
    call_special(state, container, value.bound() ? "__setitem__" : "__delitem__",
                 value.bound() ? Arguments{key, value} : Arguments{key});
  } else if ((container.is(Kind::tuple) || container.is_string()) && !container.doubtful()) {
    raise_error(state, "TypeError");
  }
}

Value length_of(State& state, Value container) {
  const auto counted = [](std::size_t size, bool is_partial) {
    return is_partial ? Value{} : Value::of_integer(static_cast<std::int64_t>(size));
  };
  if (container.is_string()) {
    state.spend_operations(container.text().size() / 256);
    return counted(letter_count(container.text(), container.kind()), false);
  }
  if (const Sequence* sequence = container.sequence()) return counted(sequence->items.size(), sequence->is_partial);
  if (const Dict* dict = container.dict_or_set()) return counted(dict->size(), dict->is_partial);
  const bool may_have_length = container.is(Kind::instance) || container.is(Kind::type);
  return may_have_length ? call_special(state, container, "__len__").otherwise({}) : Value{};
}

bool for_each_entry(State& state, Value mapping, Callback<void(Value, Value)> visit) {
  if (const Dict* dict = unwrapped(mapping).dict()) {
    state.spend_on_items(dict->size() * 4);
    state.for_each(*dict, visit);
    return !dict->is_partial;
  }
  const bool has_keys = mapping.is(Kind::instance) && mapping.instance()->type->lookup("keys").bound();
  bool is_complete = true;
  const IterationEnd ending = iterate(state, has_keys ? call_method(state, mapping, "keys") : mapping, [&](Value item) {
    const Items pair = has_keys ? Items{{item, get_item(state, mapping, item)}} : items_of(state, item);
    if (pair.values.size() == 2) visit(pair.values[0], pair.values[1]);
    is_complete = is_complete && pair.values.size() == 2;
    return true;
  });
  return is_complete && ending == IterationEnd::complete;
}

void update_dict(State& state, Dict& dict, Value mapping) {
  if (for_each_entry(state, mapping, [&](Value key, Value value) { store_item(state, dict, key, value); })) return;
  dict.is_partial = true;
  const Dict* source = mapping.dict();
  if (source != nullptr && source->filled_by != no_file) dict.filled_by = source->filled_by;
}

void extend_list(State& state, Sequence& list, Value iterable) {
  const Items added = items_of(state, iterable);
  Sequence& target = writable(state, list);
  const bool fits = target.items.size() + added.values.size() <= limits::sequence_size;
  if (fits) target.items.insert(target.items.end(), added.values.begin(), added.values.end());
  if (!fits) state.too_large();
  target.is_partial = target.is_partial || added.is_partial || !fits;
}

}  // namespace dllscope::python
