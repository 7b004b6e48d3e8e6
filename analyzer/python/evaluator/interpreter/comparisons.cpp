#include <algorithm>
#include <cmath>
#include <compare>

#include "analyzer/python/evaluator/imports/world.hpp"
#include "analyzer/python/evaluator/interpreter/attributes.hpp"
#include "analyzer/python/evaluator/interpreter/calls.hpp"
#include "analyzer/python/evaluator/interpreter/exceptions.hpp"
#include "analyzer/python/evaluator/interpreter/items.hpp"
#include "analyzer/python/evaluator/interpreter/iteration.hpp"
#include "analyzer/python/evaluator/interpreter/operators.hpp"
#include "analyzer/python/evaluator/models/library.hpp"

namespace dllscope::python {
namespace {

using syntax::Operator;

Truth truth_of_size(std::size_t size, bool is_partial) {
  if (!is_partial) return truth_if(size != 0);
  return size != 0 ? Truth::probably : Truth::unknown;
}

Truth truth_of_instance(State& state, Value value) {
  Value answer = call_special(state, value, "__bool__");
  if (!answer.bound()) answer = call_special(state, value, "__len__");
  if (!answer.bound()) answer = unwrapped(value);
  if (answer.is(Kind::instance)) return Truth::yes;
  const Truth truth = truth_of(state, answer);
  return truth == Truth::unknown && value.instance()->type->is_partial ? Truth::probably : truth;
}

Truth plain_truth(State& state, Value value) {
  // A name of the standard library is a function, a class, or a feature that Windows mostly has.
  if (value.is(Kind::opaque) && value.opaque()->image == no_file) return Truth::probably;
  if (!value.known() || !value.bound()) return Truth::unknown;
  if (value.is(Kind::none)) return Truth::no;
  if (value.is_number()) return truth_if(value.as_float() != 0);
  if (value.is_string()) return truth_if(!value.text().empty());
  if (const Sequence* sequence = value.sequence()) return truth_of_size(sequence->items.size(), sequence->is_partial);
  if (const Dict* dict = value.dict_or_set()) return truth_of_size(dict->size(), dict->is_partial);
  return value.is(Kind::instance) ? truth_of_instance(state, value) : Truth::yes;
}

Truth is_identical(Value left, Value right) {
  if (left.is(Kind::unknown) || right.is(Kind::unknown)) return Truth::unknown;
  if (left.is(Kind::opaque) || right.is(Kind::opaque)) {
    if (left.address() == right.address()) return Truth::yes;
    const bool may_be_same = left.kind() == right.kind() || left.is(Kind::boolean) || right.is(Kind::boolean);
    return may_be_same ? Truth::unknown : Truth::no;
  }
  if (left.kind() != right.kind()) return Truth::no;
  return truth_if(left.kind() <= Kind::bytes ? same_value(left, right) : left.address() == right.address());
}

Truth holds_for(Operator comparison, std::partial_ordering order) {
  switch (comparison) {
    case Operator::less:
      return truth_if(std::is_lt(order));
    case Operator::less_equal:
      return truth_if(std::is_lteq(order));
    case Operator::greater:
      return truth_if(std::is_gt(order));
    case Operator::greater_equal:
      return truth_if(std::is_gteq(order));
    default:
      return truth_if(std::is_eq(order));
  }
}

Truth compare_sequences(State& state, Operator comparison, const Sequence& left, const Sequence& right) {
  if (left.is_partial || right.is_partial || state.is_stack_low() || state.is_out_of_allowance()) return Truth::unknown;
  if (comparison == Operator::equal && left.items.size() != right.items.size()) return Truth::no;
  bool is_doubtful = false;
  const auto answer = [&](Truth truth) { return is_doubtful ? doubted(truth) : truth; };
  for (std::size_t position = 0; position < std::min(left.items.size(), right.items.size()); ++position) {
    state.spend();
    const Value first = left.items[position];
    const Value second = right.items[position];
    const Truth same = equals(state, first, second);
    if (same == Truth::unknown) return same;
    if (same < Truth::unknown)
      return comparison == Operator::equal ? same : answer(compare(state, comparison, first, second));
    is_doubtful = is_doubtful || same == Truth::probably;
  }
  return answer(holds_for(comparison, left.items.size() <=> right.items.size()));
}

Truth is_within(State& state, const Dict& part, const Dict& whole) {
  if (part.is_partial || whole.is_partial || state.is_stack_low()) return Truth::unknown;
  Truth all = Truth::yes;
  state.spend(part.size());
  state.for_each(part, [&](Value key, Value value) {
    const Value own_key = stored_key(state, whole, key);
    const Value other = whole.get_item(own_key);
    all = std::min(all, other.bound()        ? equals(state, value, other)
                        : own_key.doubtful() ? Truth::probably_not
                                             : Truth::no);
  });
  return all;
}

Truth compare_tables(State& state, Operator comparison, const Dict& left, const Dict& right) {
  const bool is_reversed = comparison == Operator::greater || comparison == Operator::greater_equal;
  const Truth within = is_reversed ? is_within(state, right, left) : is_within(state, left, right);
  return within == Truth::unknown ? within : std::min(within, holds_for(comparison, left.size() <=> right.size()));
}

bool acts_as_plain_set(Value value) {
  return value.is(Kind::set) ? guise_of(value) == Guise::none : guise_of(value) == Guise::dict_view;
}

/// Unbound if neither operand has an answer.
Value ask_operands(State& state, Operator comparison, Value left, Value right) {
  // By comparison, from `equal` on: the method, and that of the other operand.
  constexpr std::array<std::array<Name, 2>, 6> methods{{{"__eq__", "__eq__"},
                                                        {"__ne__", "__ne__"},
                                                        {"__lt__", "__gt__"},
                                                        {"__le__", "__ge__"},
                                                        {"__gt__", "__lt__"},
                                                        {"__ge__", "__le__"}}};
  for (const Name method : methods[static_cast<std::size_t>(comparison) - static_cast<std::size_t>(Operator::equal)]) {
    if (left.is(Kind::instance)) {
      const Value answer = call_special(state, left, method, {right});
      if (answer.bound() && !answer.is(Kind::not_implemented)) return answer;
    }
    std::swap(left, right);
  }
  return Value::unbound();
}

Truth compare_values(State& state, Operator comparison, Value left, Value right) {
  if (left.is(Kind::instance) || right.is(Kind::instance)) {
    if (const Value answer = ask_operands(state, comparison, left, right); answer.bound())
      return truth_of(state, answer);
    left = unwrapped(left);
    right = unwrapped(right);
  }
  if (!left.known() || !right.known()) return Truth::unknown;
  if (left.is_integral() && right.is_integral()) return holds_for(comparison, left.integer() <=> right.integer());
  if (left.is_number() && right.is_number()) {
    // A large integer is rounded as it becomes a float.
    const bool may_be_rounded =
        left.kind() != right.kind() && left.as_float() == right.as_float() && std::abs(left.as_float()) >= 0x1p53;
    return may_be_rounded ? Truth::unknown : holds_for(comparison, left.as_float() <=> right.as_float());
  }
  const bool is_mismatch = left.kind() != right.kind() && std::max(left.kind(), right.kind()) <= Kind::tuple;
  if (comparison != Operator::equal && is_mismatch && !left.doubtful() && !right.doubtful())
    raise_error(state, "TypeError");
  if (guise_of(left) == Guise::dict_view || guise_of(right) == Guise::dict_view) return Truth::unknown;
  const bool has_order = left.is_string() || left.is(Kind::set) ||
                         (left.sequence() && guise_of(left) == Guise::none && guise_of(right) == Guise::none);
  if (comparison != Operator::equal && !has_order) return Truth::unknown;
  if (left.sequence() && guise_of(left) != guise_of(right)) return Truth::no;
  if (left.is(Kind::method) && right.is(Kind::method)) {
    return std::min(is_identical(left.method()->function, right.method()->function),
                    is_identical(left.method()->receiver, right.method()->receiver));
  }
  if (left.kind() == right.kind()) {
    if (left.is_string()) {
      state.spend_on_text(std::min(left.text().size(), right.text().size()));
      return holds_for(comparison, left.text() <=> right.text());
    }
    if (left.sequence()) return compare_sequences(state, comparison, *left.sequence(), *right.sequence());
    if (left.dict_or_set()) return compare_tables(state, comparison, *left.dict_or_set(), *right.dict_or_set());
  }
  return comparison == Operator::equal ? is_identical(left, right) : Truth::unknown;
}

}  // namespace

Truth truth_of(State& state, Value value) {
  const Truth truth = plain_truth(state, value);
  return value.doubtful() ? doubted(truth) : truth;
}

Truth contains(State& state, Value container, Value item) {
  if (container.is(Kind::instance) || container.is(Kind::type)) {
    const Value answer = call_special(state, container, "__contains__", {item});
    if (answer.bound()) return truth_of(state, answer);
  }
  item = container.is_string() ? unwrapped(item) : item;
  if (container.is_string()) {
    state.spend_on_text(container.text().size() * (1 + (item.is_string() ? item.text().size() / 16 : 0)));
    return item.kind() == container.kind() ? truth_if(container.text().find(item.text()) != std::string_view::npos)
                                           : Truth::unknown;
  }
  if (const Dict* dict = container.dict_or_set()) {
    // A set looks for a set as if that were frozen. A dictionary refuses it.
    if (container.is(Kind::dict) && acts_as_plain_set(item)) return Truth::unknown;
    item = stored_key(state, *dict, item);
    const Value found = dict->get_item(item);
    if (found.bound()) return found.doubtful() && found.known() ? Truth::probably : Truth::yes;
    if (dict == state.world.modules && item.is(Kind::str)) {
      if (const Truth loaded = is_loaded_unseen(state, item.text()); loaded != Truth::no) return loaded;
    }
    if (!is_definite(item) && (dict->size() != 0 || dict->is_partial)) return Truth::unknown;
    return dict->is_partial || found.doubtful() || item.doubtful() ? Truth::probably_not : Truth::no;
  }
  Truth any = Truth::no;
  const IterationEnd ending = iterate(state, container, [&](Value candidate) {
    any = std::max(any, equals(state, candidate, item));
    return any != Truth::yes;
  });
  return ending == IterationEnd::partial ? std::max(any, Truth::unknown) : any;
}

Truth compare(State& state, Operator comparison, Value left, Value right) {
  Truth truth = Truth::unknown;
  if (comparison == Operator::is || comparison == Operator::is_not) {
    truth = is_identical(left, right);
  } else if (comparison == Operator::in || comparison == Operator::not_in) {
    truth = contains(state, right, left);
  } else if (comparison == Operator::not_equal && left.is(Kind::instance) &&
             left.instance()->type->lookup("__ne__").bound()) {
    const Value answer = ask_operands(state, comparison, left, right);
    truth = answer.bound() ? !truth_of(state, answer) : is_identical(left, right);
  } else {
    truth = compare_values(state, comparison == Operator::not_equal ? Operator::equal : comparison, left, right);
  }
  if (comparison == Operator::is_not || comparison == Operator::not_in || comparison == Operator::not_equal) {
    truth = !truth;
  }
  return left.doubtful() || right.doubtful() ? doubted(truth) : truth;
}

}  // namespace dllscope::python
