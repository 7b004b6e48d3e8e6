#include "analyzer/python/evaluator/models/builtin_call.hpp"

#include <algorithm>
#include <bit>

namespace dllscope::python {

namespace {

constexpr std::size_t last_bit = 63;

std::uint64_t bit_for(std::size_t position) { return std::uint64_t{1} << std::min(position, last_bit); }

}  // namespace

Value Call::optional(std::size_t position, Name keyword) const {
  if (position < size()) {
    read_positions_ |= bit_for(position);
    return arguments.positional[position];
  }
  const auto found = std::ranges::find(arguments.keywords, keyword, &std::pair<Name, Value>::first);
  if (found == arguments.keywords.end()) return Value::unbound();
  read_keywords_ |= bit_for(static_cast<std::size_t>(found - arguments.keywords.begin()));
  return found->second;
}

Value Call::operator[](std::size_t position) const {
  gives_unknown = gives_unknown || position >= size();
  return optional(position).otherwise({});
}

const Arguments& Call::take_all() {
  takes_all_ = true;
  return arguments;
}

bool Call::is_understood() const {
  const auto covers = [](std::uint64_t bits, std::size_t count) {
    return static_cast<std::size_t>(std::countr_one(bits)) >= std::min(count, last_bit + 1);
  };
  return !gives_unknown && (takes_all_ || (!arguments.is_partial && covers(read_positions_, size()) &&
                                           covers(read_keywords_, arguments.keywords.size())));
}

bool Call::has(std::size_t position, Name keyword) const {
  return !optional(position, keyword).otherwise(Value::none()).is(Kind::none);
}

std::span<const Value> Call::from(std::size_t position) const {
  read_positions_ |= ~(bit_for(position) - 1);
  return std::span(arguments.positional).subspan(std::min(position, size()));
}

std::string_view Call::text(std::size_t position, Name keyword) {
  const Value value = unwrapped(optional(position, keyword));
  gives_unknown = gives_unknown || !value.is_string();
  if (!value.is_string()) return "";
  state.spend_on_text(value.text().size());
  return value.text();
}

std::string_view Call::text_like_self(std::size_t position, Name keyword) {
  gives_unknown = gives_unknown || unwrapped(optional(position, keyword)).kind() != self().kind();
  return text(position, keyword);
}

Value Call::string_like_self(std::string_view contents) {
  return state.text(contents, self().is(Kind::bytes) ? Kind::bytes : Kind::str);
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
  if (!call.is_understood()) return {};
  const bool has_doubtful_keyword =
      std::ranges::any_of(arguments.keywords, [](const auto& keyword) { return keyword.second.doubtful(); });
  return result.otherwise({}).doubted(has_doubtful_keyword ||
                                      std::ranges::any_of(arguments.positional, &Value::doubtful));
}

void define(Dict& names, std::span<const BuiltinFunction> functions) {
  for (const BuiltinFunction& builtin : functions) names.set(builtin.name, {Kind::builtin_function, &builtin});
}

}  // namespace dllscope::python
