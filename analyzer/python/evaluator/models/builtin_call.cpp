#include "analyzer/python/evaluator/models/builtin_call.hpp"

#include <algorithm>

namespace dllscope::python {

Value Call::optional(std::size_t position, Name keyword) const {
  if (position < size()) return arguments.positional[position];
  const auto found = std::ranges::find(arguments.keywords, keyword, &std::pair<Name, Value>::first);
  return found != arguments.keywords.end() ? found->second : Value::unbound();
}

bool Call::has(std::size_t position, Name keyword) const {
  return !optional(position, keyword).otherwise(Value::none()).is(Kind::none);
}

std::span<const Value> Call::from(std::size_t position) const {
  return std::span(arguments.positional).subspan(std::min(position, size()));
}

std::string_view Call::text(std::size_t position, Name keyword) {
  const Value value = unwrapped(optional(position, keyword));
  gives_unknown = gives_unknown || !value.is_string();
  if (!value.is_string()) return "";
  state.spend_on_text(value.text().size());
  return value.text();
}

std::string_view Call::path(std::size_t position) {
  if (const Value object = optional(position); object.is(Kind::instance)) {
    arguments.positional[position] = call_special(state, object, "__fspath__").otherwise(object);
  }
  // No Windows path is longer.
  constexpr std::size_t longest_path = 32'767;
  const std::string_view found = text(position);
  gives_unknown = gives_unknown || found.size() > longest_path;
  return gives_unknown ? "" : found;
}

std::int64_t Call::integer(std::size_t position, Name keyword) {
  const Value value = unwrapped(optional(position, keyword));
  gives_unknown = gives_unknown || !value.is_integral();
  return value.is_integral() ? value.integer() : 0;
}

std::int64_t Call::integer_or(std::int64_t fallback, std::size_t position, Name keyword) {
  return has(position, keyword) ? integer(position, keyword) : fallback;
}

Sequence& Call::sequence(std::size_t position) {
  Sequence* found = unwrapped((*this)[position]).sequence();
  gives_unknown = gives_unknown || found == nullptr;
  return found != nullptr ? *found : *state.heap.sequence(Kind::list).sequence();
}

Dict& Call::dict(std::size_t position) {
  Dict* found = unwrapped((*this)[position]).dict_or_set();
  gives_unknown = gives_unknown || found == nullptr;
  return found != nullptr ? *found : *state.heap.dict();
}

Value Call::list_of(const std::vector<std::string>& texts) {
  std::vector<Value> items;
  state.spend(texts.size());
  for (const std::string& item : texts) items.push_back(state.text(item));
  return state.heap.sequence(Kind::list, items);
}

Value call_builtin(State& state, const BuiltinFunction& builtin, Arguments& arguments) {
  Call call(state, arguments);
  const Value result = builtin.run(call);
  if (call.gives_unknown) return {};
  return result.otherwise({}).doubted(std::ranges::any_of(arguments.positional, &Value::doubtful));
}

void define(Dict& names, std::span<const BuiltinFunction> functions) {
  for (const BuiltinFunction& builtin : functions) names.set(builtin.name, {Kind::builtin_function, &builtin});
}

}  // namespace dllscope::python
