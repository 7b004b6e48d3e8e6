// What the models ask about values, and about how well they are known.

#include <array>
#include <cmath>

#include <nlohmann/json.hpp>

#include "analyzer/base/units.hpp"
#include "analyzer/python/evaluator/imports/world.hpp"
#include "analyzer/python/evaluator/interpreter/exceptions.hpp"
#include "analyzer/python/evaluator/interpreter/expressions.hpp"
#include "analyzer/python/evaluator/interpreter/operators.hpp"
#include "analyzer/python/evaluator/models/builtin_call.hpp"
#include "analyzer/python/evaluator/models/standard_names.hpp"

namespace dllscope::python {
namespace {

using Json = nlohmann::ordered_json;

Value value_of(State& state, const Json& json) {
  state.spend_operations(1);
  if (json.is_null()) return Value::none();
  if (json.is_boolean()) return Value::of_bool(json.get<bool>());
  if (json.is_string()) return state.text(json.get_ref<const std::string&>());
  if (json.is_number()) {
    // An integer beyond 64 bits is read as a float.
    if (std::abs(json.get<double>()) >= 0x1p62) return {};
    return json.is_number_float() ? Value::of_float(json.get<double>()) : Value::of_integer(json.get<std::int64_t>());
  }
  if (state.is_stack_low()) return {};
  const Value container = json.is_array() ? state.heap.sequence(Kind::list) : Value(state.heap.dict());
  for (auto member = json.begin(); member != json.end(); ++member) {
    const Value item = value_of(state, *member);
    if (json.is_array()) container.sequence()->items.push_back(item);
    if (json.is_object()) container.dict()->set_item(state.text(member.key()), item);
  }
  return container;
}

/// A list that holds the value, or an empty one if the text is no JSON.
Value parse_json(Call& call) {
  // What is longer is data, which tells nothing of loading.
  constexpr std::size_t longest_json = 16 * kib;
  constexpr int deepest_json = 100;
  const std::string_view text = call.text(0);
  if (call.gives_unknown || text.size() > longest_json) return {};
  call.state.spend_on_items(text.size());
  // Deep values are dropped as they are read, since copying one would recurse.
  bool is_too_deep = false;
  const auto keeps = [&](int depth, Json::parse_event_t /*event*/, Json& /*parsed*/) {
    is_too_deep = is_too_deep || depth > deepest_json;
    return !is_too_deep;
  };
  const Json json = Json::parse(text, keeps, false);
  if (is_too_deep) return {};
  if (json.is_discarded()) return call.state.heap.sequence(Kind::list);
  return call.state.heap.sequence(Kind::list, std::array{value_of(call.state, json)});
}

Value as_text(Call& call) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  const std::string_view text = call.text(0);
  return Value::of_str(text.substr(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0));
}

Value list_standard_names(Call& call) {
  const Value names = call.state.heap.sequence(Kind::tuple);
  for (const std::string_view name : standard_names(call.text(0), call.state.world.inventory.target.python)) {
    names.sequence()->items.push_back(Value::of_str(name));
  }
  return names;
}

Value first_annotation(Call& call) {
  const Function* function = call[0].function();
  if (function == nullptr || function->parameters().empty()) return {};
  Frame frame{.enclosure = function->enclosure, .locals = call.state.heap.dict(), .caller = call.state.frame};
  const Override in_frame(call.state.frame, &frame);
  return evaluate_expression(call.state, function->parameters()[0][1]);
}

Value give_error(Call& call) {
  const Class* type = call[0].type();
  return type != nullptr && type->is_builtin ? raise_error(call.state, type->name) : Value{};
}

}  // namespace

std::span<const BuiltinFunction> host_values() {
  static constexpr auto table = std::to_array<BuiltinFunction>({
      {"is_known", [](Call& call) { return Value::of_bool(call[0].is_string() || is_definite(call[0])); }},
      {"seems", [](Call& call) { return Value::of_bool(truth_of(call.state, call[0]) > Truth::unknown); }},
      {"expected", [](Call& call) { return call[0].doubted(); }},
      {"error", give_error},
      {"opaque_name", [](Call& call) { return Value::of_str(call[0].is(Kind::opaque) ? call[0].opaque()->name : ""); }},
      {"first_annotation", first_annotation},
      {"as_text", as_text},
      {"parse_json", parse_json},
      {"standard_names", list_standard_names},
  });
  return table;
}

}  // namespace dllscope::python
