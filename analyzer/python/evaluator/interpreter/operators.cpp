#include "analyzer/python/evaluator/interpreter/operators.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <optional>
#include <string>

#include "analyzer/python/evaluator/interpreter/attributes.hpp"
#include "analyzer/python/evaluator/interpreter/branches.hpp"
#include "analyzer/python/evaluator/interpreter/calls.hpp"
#include "analyzer/python/evaluator/interpreter/exceptions.hpp"
#include "analyzer/python/evaluator/interpreter/formatting.hpp"
#include "analyzer/python/evaluator/interpreter/items.hpp"
#include "analyzer/python/evaluator/interpreter/iteration.hpp"

namespace dllscope::python {
namespace {

using syntax::Operator;

Value finite(double result) { return std::isfinite(result) ? Value::of_float(result) : Value{}; }

Value apply_to_floats(Operator operation, double left, double right) {
  switch (operation) {
    case Operator::add:
      return finite(left + right);
    case Operator::subtract:
      return finite(left - right);
    case Operator::multiply:
      return finite(left * right);
    case Operator::divide:
      return right != 0 ? finite(left / right) : Value{};
    case Operator::power:
      return finite(std::pow(left, right));
    default:
      return {};
  }
}

// Python's integers have no bound. Ours have 64 bits, and a result beyond them is unknown.

Value add_integers(std::int64_t left, std::int64_t right) {
  const bool fits = right >= 0 ? left <= INT64_MAX - right : left >= INT64_MIN - right;
  return fits ? Value::of_integer(left + right) : Value{};
}

Value multiply_integers(std::int64_t left, std::int64_t right) {
  if (left == INT64_MIN || right == INT64_MIN) return {};
  return left == 0 || std::abs(right) <= INT64_MAX / std::abs(left) ? Value::of_integer(left * right) : Value{};
}

Value raise_to(std::int64_t base, std::int64_t exponent) {
  constexpr std::int64_t highest_exponent = 62;
  Value power = exponent <= highest_exponent ? Value::of_integer(1) : Value{};
  for (; exponent > 0 && power.known(); --exponent) power = multiply_integers(power.integer(), base);
  return power;
}

Value apply_to_integers(Operator operation, std::int64_t left, std::int64_t right) {
  if (operation == Operator::divide || (operation == Operator::power && right < 0)) {
    const auto first = static_cast<double>(left);
    const auto second = static_cast<double>(right);
    return std::max(std::abs(first), std::abs(second)) < 0x1p53 ? apply_to_floats(operation, first, second) : Value{};
  }
  const bool can_divide = right != 0 && left != INT64_MIN;
  const bool rounds_down = can_divide && left % right != 0 && (left < 0) != (right < 0);
  const bool can_shift = right >= 0 && right < 63;
  switch (operation) {
    case Operator::add:
      return add_integers(left, right);
    case Operator::subtract:
      return right != INT64_MIN ? add_integers(left, -right) : Value{};
    case Operator::multiply:
      return multiply_integers(left, right);
    case Operator::power:
      return raise_to(left, right);
    case Operator::floor_divide:
      return can_divide ? Value::of_integer((left / right) - (rounds_down ? 1 : 0)) : Value{};
    case Operator::modulo:
      return can_divide ? Value::of_integer((left % right) + (rounds_down ? right : 0)) : Value{};
    case Operator::shift_left:
      return can_shift ? multiply_integers(left, std::int64_t{1} << right) : Value{};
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

Value apply_to_numbers(State& state, Operator operation, Value left, Value right) {
  const bool divides =
      operation == Operator::divide || operation == Operator::floor_divide || operation == Operator::modulo;
  if (divides && right.as_float() == 0) return right.doubtful() ? Value{} : raise_error(state, "ZeroDivisionError");
  if (!left.is_integral() || !right.is_integral()) return apply_to_floats(operation, left.as_float(), right.as_float());
  const Value result = apply_to_integers(operation, left.integer(), right.integer());
  const bool is_logical = left.is(Kind::boolean) && right.is(Kind::boolean) && operation >= Operator::bit_and;
  return is_logical ? Value::of_bool(result.integer() != 0) : result;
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
    const bool shared = right.get_item(stored_key(state, right, key)).bound();
    if (operation == Operator::bit_or || shared == (operation == Operator::bit_and)) items.values.push_back(key);
  });
  if (operation == Operator::bit_or || operation == Operator::bit_xor) {
    state.for_each(right, [&](Value key, Value /*value*/) {
      if (!left.get_item(stored_key(state, left, key)).bound()) items.values.push_back(key);
    });
  }
  return make_set(state, items);
}

bool acts_as_set(Value value) { return value.is(Kind::set) || guise_of(value) == Guise::dict_view; }

Value apply_to_collections(State& state, Operator operation, Value left, Value right) {
  if (operation == Operator::bit_or && left.is(Kind::dict) && (right.is(Kind::dict) || !right.known())) {
    Dict* merged = state.heap.dict();
    update_dict(state, *merged, left);
    update_dict(state, *merged, right);
    return merged;
  }
  const bool is_set_operation = operation == Operator::subtract || operation >= Operator::bit_and;
  // A view takes any iterable.
  const bool is_defined = guise_of(left) == Guise::dict_view ? right.known() : acts_as_set(left) && acts_as_set(right);
  if (!is_set_operation || !is_defined) return {};
  const Dict& first = *collect(state, Kind::set, left).dict_or_set();
  const Dict& second = *collect(state, Kind::set, right).dict_or_set();
  const Value result = combine_sets(state, operation, first, second);
  const bool is_frozen = guise_of(left) == Guise::frozenset && right.is(Kind::set);
  return in_guise(result, is_frozen ? Guise::frozenset : Guise::none)
      .doubted(second.is_partial && (operation == Operator::subtract || operation == Operator::bit_xor));
}

Value concatenate(State& state, Value left, Value right) {
  if (left.is_string() && left.kind() == right.kind()) {
    return state.text(std::string(left.text()).append(right.text()), left.kind());
  }
  const Sequence* sequence = left.sequence();
  const bool is_alike = !right.known() || (right.kind() == left.kind() && guise_of(right) == Guise::none);
  if (sequence == nullptr || sequence->guise != Guise::none || !is_alike) return {};
  const Value sum = state.heap.sequence(left.kind(), sequence->items, sequence->is_partial);
  state.spend_on_items(sequence->items.size());
  extend_list(state, *sum.sequence(), right);
  return sum;
}

/// `int | None`, as the tuple that `isinstance` takes it for. Unknown if the left side is no class or union.
Value unite_classes(State& state, Value left, Value right) {
  const Sequence* several = left.is(Kind::tuple) ? left.sequence() : nullptr;
  if (!left.is(Kind::type) && (several == nullptr || several->items.empty() || !several->items[0].is(Kind::type)))
    return {};
  const Value other = right.is(Kind::none) ? Value(state.class_for(Kind::none)) : right;
  return concatenate(state, several != nullptr ? left : state.heap.tuple({left}), state.heap.tuple({other}));
}

Value apply_to_builtins(State& state, Operator operation, Value left, Value right) {
  if (left.is_number() && right.is_number()) return apply_to_numbers(state, operation, left, right);
  if (operation == Operator::add) return concatenate(state, left, right);
  if (operation == Operator::multiply) {
    if (left.is_number()) std::swap(left, right);
    const bool repeats = left.is_string() || (left.sequence() && guise_of(left) == Guise::none);
    return repeats && right.is_integral() ? repeat(state, left, right.as_float()) : Value{};
  }
  if (operation == Operator::bit_or && (left.is(Kind::type) || left.is(Kind::tuple)))
    return unite_classes(state, left, right);
  return apply_to_collections(state, operation, left, right);
}

/// The method by which a set or a dictionary takes an operator in place. Empty if there is none.
Name updating_method(Value target, Operator operation) {
  if (operation == Operator::bit_or && target.is(Kind::dict)) return "update";
  if (!target.is(Kind::set) || guise_of(target) != Guise::none) return {};
  switch (operation) {
    case Operator::bit_or:
      return "update";
    case Operator::bit_and:
      return "intersection_update";
    case Operator::bit_xor:
      return "symmetric_difference_update";
    case Operator::subtract:
      return "difference_update";
    default:
      return {};
  }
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
  if (const Instance* instance = operand.instance()) {
    const auto defines = [&](Name method) { return instance->type->lookup(method).bound(); };
    if (defines("__neg__") || defines("__pos__") || defines("__invert__")) return {};
  }
  operand = unwrapped(operand);
  const bool inverts = operation == syntax::ExpressionKind::inverted;
  const int sign = operation == syntax::ExpressionKind::positive ? 1 : -1;
  Value result;
  if (operand.is(Kind::floating) && !inverts) result = Value::of_float(sign * operand.as_float());
  if (operand.is_integral())
    result = inverts ? Value::of_integer(~operand.integer()) : multiply_integers(sign, operand.integer());
  return result.doubted(operand.doubtful());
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
  const bool is_list = target.is(Kind::list) && guise_of(target) == Guise::none;
  if (operation == Operator::multiply && is_list) {
    const Value whole = state.heap.sequence(Kind::slice, std::array{Value::none(), Value::none(), Value::none()});
    set_item(state, target, whole, apply_binary(state, operation, target, right));
    return left;
  }
  if (operation == Operator::add && is_list) {
    extend_list(state, *target.sequence(), right);
    return left;
  }
  if (const Name method = updating_method(target, operation); !method.empty()) {
    call_method(state, target, method, {right});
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
