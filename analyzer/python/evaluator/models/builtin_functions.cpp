// The builtin functions that are not written in library/builtins.py.
#include <algorithm>
#include <array>
#include <string>

#include "analyzer/python/evaluator/interpreter/attributes.hpp"
#include "analyzer/python/evaluator/interpreter/branches.hpp"
#include "analyzer/python/evaluator/interpreter/classes.hpp"
#include "analyzer/python/evaluator/interpreter/exceptions.hpp"
#include "analyzer/python/evaluator/interpreter/formatting.hpp"
#include "analyzer/python/evaluator/interpreter/items.hpp"
#include "analyzer/python/evaluator/interpreter/iteration.hpp"
#include "analyzer/python/evaluator/interpreter/operators.hpp"
#include "analyzer/python/evaluator/models/builtin_call.hpp"
#include "analyzer/python/evaluator/models/library.hpp"

namespace dllscope::python {
namespace {

Value optional_attribute(Call& call) {
  const Name name = call.text(1);
  if (call.gives_unknown) return {};
  return catching(call.state, call.state.builtin_class("AttributeError"),
                  [&] { return find_attribute(call.state, call[0], name); });
}

Value read_attribute(Call& call) {
  if (call.size() > 2) {
    const Value found = optional_attribute(call);
    return found.otherwise(call[2].doubted(found.doubtful()));
  }
  const Name name = call.text(1);
  return call.gives_unknown ? Value{} : get_attribute(call.state, call[0], name);
}

bool is_standard_name(Call& call) {
  const Instance* module = call[0].instance();
  return module != nullptr && module_has_standard_name(call.state, *module->attributes, call.text(1)) == Truth::yes;
}

/// What the table of names says of a builtin class, or of one of its values.
Truth has_builtin_attribute(Call& call) {
  const Value object = call[0];
  const Class* type = object.is(Kind::type) ? object.type() : class_of(call.state, object);
  if (type == nullptr) return Truth::unknown;
  const Truth truth = builtin_has_name(call.state, *type, call.text(1));
  // A class also has the attributes of `type`.
  const bool may_be_of_type = object.is(Kind::type) && (call.text(1).starts_with("__") || call.text(1) == "mro");
  return may_be_of_type ? std::max(truth, Truth::unknown) : truth;
}

Value has_attribute(Call& call) {
  if (const Truth truth = has_builtin_attribute(call); truth != Truth::unknown) return Value(truth);
  const Value found = optional_attribute(call);
  if (!found.is(Kind::unknown))
    return Value::of_bool(found.bound())
        .doubted(found.doubtful() || (found.is(Kind::opaque) && !is_standard_name(call)));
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
    doubt_settings(call.state, *instance->attributes);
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

Value iterator_over(State& state, const Items& items) {
  return state.heap.iterator(state.heap.sequence(Kind::tuple, items.values, items.is_partial));
}

bool runs_code(Value iterable) {
  const Generator* generator = iterable.generator();
  return generator != nullptr && (generator->function != nullptr || generator->expression != nullptr);
}

Value enumerate(Call& call) {
  const Value iterable = call.optional(0, "iterable").otherwise({});
  std::int64_t number = call.integer_or(0, 1, "start");
  if (number > INT32_MAX) return {};
  if (runs_code(iterable)) {
    return python::call(call.state, call.state.builtins->get("_enumerate_lazily"),
                        {iterable, Value::of_integer(number)});
  }
  Items items = items_of(call.state, iterable);
  for (Value& item : items.values) item = call.state.heap.tuple({Value::of_integer(number++), item});
  return iterator_over(call.state, items);
}

/// All items of each iterable at once, where Python would take one of each in turn.
std::vector<Items> zipped_columns(Call& call) {
  const std::span<const Value> iterables = call.from(0);
  std::vector<Items> columns;
  for (const Value iterable : iterables) {
    const bool may_run_too_far = iterables.size() > 1 && runs_code(iterable);
    const Override context(call.state.context,
                           may_run_too_far ? lowered(call.state, Certainty::likely) : call.state.context);
    const auto is_same = [&](Value other) { return other.generator() == iterable.generator(); };
    call.state.spend_on_items(iterables.size());
    if (iterable.is(Kind::generator) && std::ranges::count_if(iterables, is_same) > 1) call.gives_unknown = true;
    columns.push_back(items_of(call.state, iterable));
  }
  return columns;
}

Value zip(Call& call) {
  const std::vector<Items> columns = zipped_columns(call);
  const bool is_strict =
      call.has(SIZE_MAX, "strict") && truth_of(call.state, call.optional(SIZE_MAX, "strict")) != Truth::no;
  const auto length = [](const Items& items) { return std::pair(items.values.size(), items.is_partial); };
  const auto [shortest, longest] = std::ranges::minmax_element(columns, {}, length);
  if (shortest == columns.end()) return iterator_over(call.state, {});
  if (is_strict && !shortest->is_partial && shortest->values.size() != longest->values.size()) return {};
  Items rows{.is_partial = shortest->is_partial};
  for (std::size_t position = 0; position < shortest->values.size(); ++position) {
    std::vector<Value> row;
    for (const Items& column : columns) row.push_back(column.values[position]);
    rows.values.push_back(call.state.heap.sequence(Kind::tuple, row));
  }
  return iterator_over(call.state, rows);
}

Value reversed(Call& call) {
  if (call[0].is(Kind::set) || call[0].is(Kind::generator)) return {};
  if (call[0].is(Kind::instance)) {
    if (const Value own = call_special(call.state, call[0], "__reversed__"); own.bound()) return own;
  }
  Items items = items_of(call.state, call[0]);
  std::ranges::reverse(items.values);
  // An item that was not seen would come first.
  for (Value& item : items.values) item = item.doubted(items.is_partial);
  return iterator_over(call.state, items);
}

Value make_iterator(Call& call) {
  if (call.size() > 1) return {};
  if (call[0].is(Kind::instance)) return call_special(call.state, call[0], "__iter__");
  if (call[0].is(Kind::none) || call[0].is_number()) return raise_error(call.state, "TypeError");
  return call[0].is(Kind::generator) || !call[0].known() ? call[0] : call.state.heap.iterator(call[0]);
}

Value next(Call& call) {
  if (!call[0].is(Kind::generator) && !call[0].is(Kind::instance)) return {};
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
