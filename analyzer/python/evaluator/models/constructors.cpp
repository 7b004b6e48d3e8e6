// What `int(...)`, `str(...)`, `range(...)` and the other builtin classes make of their arguments.

#include <algorithm>
#include <charconv>
#include <cmath>

#include "analyzer/base/text.hpp"
#include "analyzer/base/utf8.hpp"
#include "analyzer/python/evaluator/interpreter/exceptions.hpp"
#include "analyzer/python/evaluator/interpreter/formatting.hpp"
#include "analyzer/python/evaluator/interpreter/iteration.hpp"
#include "analyzer/python/evaluator/interpreter/operators.hpp"
#include "analyzer/python/evaluator/models/builtin_call.hpp"

namespace dllscope::python {
namespace {

/// Python also reads underscores, and the digits and blanks of other scripts.
bool is_plain_numeral(std::string_view text) {
  return std::ranges::all_of(text, [](char letter) { return letter >= ' ' && letter <= '~' && letter != '_'; });
}

Value parse_integer(State& state, std::string_view digits, std::int64_t base) {
  const bool has_prefix = base != 10 && digits.substr(0, 3).find_first_of("xXoObB") != std::string_view::npos &&
                          digits.substr(0, 2).find('0') != std::string_view::npos;
  if (base < 2 || base > 36 || has_prefix || !is_plain_numeral(digits)) return {};
  if (digits.starts_with('+') && !digits.starts_with("+-")) digits.remove_prefix(1);
  std::int64_t number = 0;
  const auto [stop, error] =
      std::from_chars(digits.data(), digits.data() + digits.size(), number, static_cast<int>(base));
  if (error == std::errc{} && stop == digits.data() + digits.size()) return Value::of_integer(number);
  return error == std::errc::result_out_of_range ? Value{} : raise_error(state, "ValueError");
}

Value to_integer(Call& call) {
  const Value given = unwrapped(call.optional(1).otherwise(Value::of_integer(0)));
  if (given.is(Kind::none)) return raise_error(call.state, "TypeError");
  if (given.is_integral()) return Value::of_integer(given.integer());
  if (given.is(Kind::floating)) {
    const bool fits = std::abs(given.as_float()) < 0x1p62;
    return fits ? Value::of_integer(static_cast<std::int64_t>(given.as_float())) : Value{};
  }
  const std::string_view digits = trim(call.text(1));
  const std::int64_t base = call.integer_or(10, 2, "base");
  return call.is_understood() ? parse_integer(call.state, digits, base) : Value{};
}

Value to_float(Call& call) {
  if (const Value given = unwrapped(call[1]); given.is_number()) return Value::of_float(given.as_float());
  const std::string_view text = trim(call.text(1));
  if (!call.is_understood() || !is_plain_numeral(text)) return {};
  const bool is_no_number = text.empty() || std::ranges::count(text, '.') > 1 ||
                            text.find_first_not_of("0123456789+-.eEinfatyINFATY") != std::string_view::npos;
  return is_no_number ? raise_error(call.state, "ValueError") : parse_float(text);
}

Value to_string(Call& call, Kind kind) {
  const Value given = call.optional(1).otherwise(Value::of_str("", kind));
  if (call.size() > 2 || !call.arguments.keywords.empty()) {
    if (!given.is_string() || given.is(kind)) return {};
    Arguments arguments = call.take_all();
    arguments.positional.erase(arguments.positional.begin(), arguments.positional.begin() + 2);
    return call_method(call.state, given, kind == Kind::str ? "decode" : "encode", std::move(arguments));
  }
  if (given.is(kind)) return given;
  const std::optional<std::string> text = kind == Kind::str ? to_text(call.state, given) : std::nullopt;
  return text ? call.state.text(*text) : Value{};
}

Value to_range(Call& call) {
  const std::int64_t start = call.size() > 2 ? call.integer(1) : 0;
  const std::int64_t stop = call.integer(call.size() > 2 ? 2 : 1);
  const std::int64_t step = call.size() > 3 ? call.integer(3) : 1;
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
  return in_guise(call.state.heap.sequence(Kind::tuple, items.values, items.is_partial), Guise::range);
}

Value to_dict(Call& call) {
  const Value dict = call.state.heap.dict();
  Arguments arguments = call.take_all();
  arguments.positional.erase(arguments.positional.begin());
  return call_method(call.state, dict, "update", std::move(arguments)).known() ? dict : Value{};
}

}  // namespace

Value construct_builtin(Call& call, const Class& type) {
  State& state = call.state;
  switch (type.builtin) {
    case Kind::boolean:
      return Value(truth_of(state, call.optional(1).otherwise(Value::none())));
    case Kind::integer:
      return to_integer(call);
    case Kind::floating:
      return to_float(call);
    case Kind::str:
    case Kind::bytes:
      return to_string(call, type.builtin);
    case Kind::tuple:
    case Kind::list:
    case Kind::set: {
      if (type.derives_from(state.builtin_class("range"))) return to_range(call);
      const Value made = collect(state, type.builtin, call.optional(1).otherwise(Value::of_str("")));
      return type.derives_from(state.builtin_class("frozenset")) ? in_guise(made, Guise::frozenset) : made;
    }
    case Kind::dict:
      return to_dict(call);
    case Kind::method:
      return state.heap.method(call[1], call[2]);
    default:
      return {};
  }
}

}  // namespace dllscope::python
