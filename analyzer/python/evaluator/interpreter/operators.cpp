#include "analyzer/python/evaluator/interpreter/operators.hpp"

#include <array>
#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <string>

#include "analyzer/python/evaluator/interpreter/attributes.hpp"
#include "analyzer/python/evaluator/interpreter/branches.hpp"
#include "analyzer/python/evaluator/interpreter/calls.hpp"
#include "analyzer/python/evaluator/interpreter/formatting.hpp"
#include "analyzer/python/evaluator/interpreter/items.hpp"
#include "analyzer/python/evaluator/interpreter/iteration.hpp"

namespace dllscope::python {
namespace {

using syntax::Operator;

/// Python's integers have no bound. Ours have 64 bits, and a result that comes near that becomes a float.
bool fits_integer(double result) { return std::abs(result) < 0x1p62; }

Value apply_to_floats(Operator operation, double left, double right) {
  switch (operation) {
    case Operator::add:
      return Value::of_float(left + right);
    case Operator::subtract:
      return Value::of_float(left - right);
    case Operator::multiply:
      return Value::of_float(left * right);
    case Operator::divide:
      return right != 0 ? Value::of_float(left / right) : Value{};
    case Operator::power:
      return Value::of_float(std::pow(left, right));
    default:
      return {};
  }
}

Value raise_to(std::int64_t base, std::int64_t exponent) {
  constexpr std::int64_t highest_exponent = 62;
  if (exponent > highest_exponent) return {};
  std::int64_t power = 1;
  for (; exponent > 0; --exponent) power *= base;
  return Value::of_integer(power);
}

Value apply_to_integers(Operator operation, std::int64_t left, std::int64_t right) {
  const Value estimate = apply_to_floats(operation, static_cast<double>(left), static_cast<double>(right));
  if (operation == Operator::divide || (operation == Operator::power && right < 0)) return estimate;
  if (estimate.known() && !fits_integer(estimate.as_float())) return estimate;
  const bool can_divide = right != 0 && fits_integer(static_cast<double>(left));
  const bool rounds_down = can_divide && left % right != 0 && (left < 0) != (right < 0);
  const bool can_shift = right >= 0 && right < 63;
  switch (operation) {
    case Operator::add:
      return Value::of_integer(left + right);
    case Operator::subtract:
      return Value::of_integer(left - right);
    case Operator::multiply:
      return Value::of_integer(left * right);
    case Operator::power:
      return raise_to(left, right);
    case Operator::floor_divide:
      return can_divide ? Value::of_integer((left / right) - (rounds_down ? 1 : 0)) : Value{};
    case Operator::modulo:
      return can_divide ? Value::of_integer((left % right) + (rounds_down ? right : 0)) : Value{};
    case Operator::shift_left:
      return can_shift ? apply_to_integers(Operator::multiply, left, std::int64_t{1} << right) : Value{};
    case Operator::shift_right:
      return can_shift ? Value::of_integer(left >> right) : Value{};
    case Operator::bit_and:
      return Value::of_integer(left & right);
    case Operator::bit_or:
      return Value::of_integer(left | right);
    case Operator::bit_xor:
      return Value::of_integer(left ^ right);
    default:
      return {};
  }
}

Value repeat(State& state, Value repeated, double times) {
  const Sequence* sequence = repeated.sequence();
  const std::size_t size = sequence != nullptr ? sequence->items.size() : repeated.text().size();
  if (size == 0 || times <= 0)
    return sequence ? state.heap.sequence(repeated.kind()) : Value::of_str("", repeated.kind());
  if (times * static_cast<double>(size) > static_cast<double>(sequence ? limits::sequence_size : limits::text_size))
    return state.too_large();
  const auto count = static_cast<std::size_t>(times);
  if (sequence == nullptr) {
    std::string text;
    for (std::size_t turn = 0; turn < count; ++turn) text += repeated.text();
    return state.text(text, repeated.kind());
  }
  state.spend_on_items(count * size);
  const Value result = state.heap.sequence(repeated.kind(), {}, sequence->is_partial);
  auto& items = result.sequence()->items;
  items.reserve(count * size);
  for (std::size_t turn = 0; turn < count; ++turn)
    items.insert(items.end(), sequence->items.begin(), sequence->items.end());
  return result;
}

Value combine_sets(State& state, Operator operation, const Dict& left, const Dict& right) {
  Items items{.is_partial = left.is_partial || right.is_partial};
  state.spend(left.size() + right.size());
  state.for_each(left, [&](Value key, Value /*value*/) {
    const bool shared = right.get_item(key).bound();
    if (operation == Operator::bit_or || shared == (operation == Operator::bit_and)) items.values.push_back(key);
  });
  if (operation == Operator::bit_or || operation == Operator::bit_xor) {
    state.for_each(right, [&](Value key, Value /*value*/) {
      if (!left.get_item(key).bound()) items.values.push_back(key);
    });
  }
  return make_set(state, items);
}

/// Views of a dictionary's keys are lists here, and Python lets them act as sets.
Value apply_to_collections(State& state, Operator operation, Value left, Value right) {
  if (operation == Operator::bit_or && left.is(Kind::dict)) {
    Dict* merged = state.heap.dict();
    update_dict(state, *merged, left);
    update_dict(state, *merged, right);
    return merged;
  }
  const bool is_set_operation = operation == Operator::subtract || operation >= Operator::bit_and;
  if (!is_set_operation || !right.known() || !(left.is(Kind::set) || left.is(Kind::list))) return {};
  const Value first = collect(state, Kind::set, left);
  return combine_sets(state, operation, *first.dict_or_set(), *collect(state, Kind::set, right).dict_or_set());
}

Value apply_to_builtins(State& state, Operator operation, Value left, Value right) {
  if (left.is_integral() && right.is_integral()) return apply_to_integers(operation, left.integer(), right.integer());
  if (left.is_number() && right.is_number()) return apply_to_floats(operation, left.as_float(), right.as_float());
  if (operation == Operator::multiply) {
    if (left.is_number()) std::swap(left, right);
    return right.is_number() && (left.is_string() || left.sequence()) ? repeat(state, left, right.as_float()) : Value{};
  }
  if (operation == Operator::add && left.is_string() && left.kind() == right.kind()) {
    return state.text(std::string(left.text()).append(right.text()), left.kind());
  }
  if (const Sequence* sequence = left.sequence(); sequence != nullptr && operation == Operator::add) {
    const Value sum = state.heap.sequence(left.kind(), sequence->items, sequence->is_partial);
    state.spend_on_items(sequence->items.size());
    extend_list(state, *sum.sequence(), right);
    return sum;
  }
  // `int | None`, as `isinstance` takes it.
  if (operation == Operator::bit_or && (left.is(Kind::type) || left.is(Kind::tuple)))
    return state.heap.tuple({left, right});
  return apply_to_collections(state, operation, left, right);
}

Value call_operator(State& state, Value receiver, std::string_view prefix, Operator operation, Value operand) {
  constexpr std::array<std::string_view, 14> names{"",    "add", "sub",    "mul",    "matmul", "truediv", "floordiv",
                                                   "mod", "pow", "lshift", "rshift", "and",    "or",      "xor"};
  if (!receiver.is(Kind::instance)) return Value::unbound();
  const std::string name = std::string(prefix).append(names[static_cast<std::size_t>(operation)]).append("__");
  const Value result = call_special(state, receiver, std::string_view(name), {operand});
  return result.is(Kind::not_implemented) ? Value::unbound() : result;
}

}  // namespace

Value apply_unary(syntax::ExpressionKind operation, Value operand) {
  operand = unwrapped(operand);
  if (!operand.is_number()) return {};
  if (operation == syntax::ExpressionKind::positive) return operand;
  if (operand.is(Kind::floating)) return Value::of_float(-operand.as_float());
  return apply_to_integers(Operator::subtract, operation == syntax::ExpressionKind::inverted ? -1 : 0,
                           operand.integer());
}

Value apply_binary(State& state, Operator operation, Value left, Value right) {
  const bool doubtful = left.doubtful() || right.doubtful();
  if (operation == Operator::modulo && left.is_string())
    return format_with_percent(state, left, right).doubted(doubtful);
  Value result = call_operator(state, left, "__", operation, right);
  if (!result.bound() && left.known()) result = call_operator(state, right, "__r", operation, left);
  if (!result.bound()) result = apply_to_builtins(state, operation, unwrapped(left), unwrapped(right));
  return result.doubted(doubtful);
}

Value apply_in_place(State& state, Operator operation, Value left, Value right) {
  if (const Value result = call_operator(state, left, "__i", operation, right); result.bound()) return result;
  const Value target = unwrapped(left);
  if (operation == Operator::add && target.is(Kind::list)) {
    extend_list(state, *target.sequence(), right);
    return left;
  }
  if (operation == Operator::bit_or && target.dict_or_set() != nullptr) {
    call_method(state, target, "update", {right});
    return left;
  }
  return apply_binary(state, operation, left, right);
}

Value parse_float(std::string_view text) {
  // strtod also takes blanks, a plus sign and hexadecimal digits, which are left unknown here.
  const std::string digits(text);
  if (digits.empty() || digits.front() == '+' || digits.find_first_of(" \t\n\v\f\rxX") != std::string::npos) return {};
  char* end = nullptr;
  errno = 0;
  const double number = std::strtod(digits.c_str(), &end);
  return errno == 0 && end == digits.c_str() + digits.size() ? Value::of_float(number) : Value{};
}

}  // namespace dllscope::python
