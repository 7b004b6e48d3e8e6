// Expressions. An operand that Python might skip, as in `ask() and load()`, is still evaluated, at a lower certainty.

#include "analyzer/python/evaluator/interpreter/expressions.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "analyzer/python/evaluator/imports/compiled_code.hpp"
#include "analyzer/python/evaluator/interpreter/attributes.hpp"
#include "analyzer/python/evaluator/interpreter/branches.hpp"
#include "analyzer/python/evaluator/interpreter/formatting.hpp"
#include "analyzer/python/evaluator/interpreter/items.hpp"
#include "analyzer/python/evaluator/interpreter/names.hpp"
#include "analyzer/python/evaluator/interpreter/operators.hpp"
#include "analyzer/python/evaluator/interpreter/unseen_calls.hpp"

namespace dllscope::python {
namespace {

using syntax::Expression;
using syntax::ExpressionKind;

/// The context of an operand that is evaluated only if `reached` holds.
Context context_for(State& state, Truth reached) {
  if (reached == Truth::yes) return state.context;
  const bool is_expected = reached == Truth::probably || (reached == Truth::unknown && state.running.call_depth == 0);
  return lowered(state, is_expected ? Certainty::likely : Certainty::possible);
}

Value evaluate_if(State& state, Truth reached, const Expression& expression) {
  const Override context(state.context, context_for(state, reached));
  return evaluate_expression(state, expression);
}

void explore_operand(State& state, const Expression& operand) {
  if (has_call(operand)) explore(state, [&] { evaluate_expression(state, operand); });
}

/// An operation whose result is unknown may as well have raised.
Value watched(State& state, Value result) {
  if (result.is(Kind::unknown) || (result.is(Kind::opaque) && result.doubtful())) state.note_unseen_raise();
  return result;
}

Value evaluate_logical(State& state, const Expression& expression) {
  const syntax::Expressions operands = expression.operands();
  Truth reached = Truth::yes;
  for (const Expression& operand : operands) {
    const Value value = evaluate_if(state, reached, operand);
    const Truth truth = &operand == &operands.back() ? Truth::unknown : truth_of(state, value);
    const Truth goes_on = expression.is(ExpressionKind::logical_and) ? truth : !truth;
    if (goes_on == Truth::probably_not && &operand != &operands.back()) explore_operand(state, (&operand)[1]);
    if (&operand == &operands.back() || goes_on < Truth::unknown) {
      return reached == Truth::unknown ? Value{}
                                       : value.doubted(reached != Truth::yes || goes_on == Truth::probably_not);
    }
    reached = std::min(reached, goes_on);
  }
  return {};
}

Value evaluate_conditional(State& state, const Expression& expression) {
  const Truth condition = evaluate_condition(state, expression[0]);
  if (condition != Truth::unknown) {
    const bool holds = condition > Truth::unknown;
    const Truth reached = holds ? condition : !condition;
    if (reached != Truth::yes) explore_operand(state, expression[holds ? 2 : 1]);
    return evaluate_if(state, reached, expression[holds ? 1 : 2]).doubted(reached != Truth::yes);
  }
  const Value if_true = evaluate_if(state, Truth::unknown, expression[1]);
  return merge(state, if_true, evaluate_if(state, Truth::probably_not, expression[2]));
}

Value evaluate_binary(State& state, const Expression& expression) {
  Value value = evaluate_expression(state, expression[0]);
  for (const Expression& operand : expression.operands().subspan(1)) {
    value = apply_binary(state, operand.operator_before(), value, evaluate_expression(state, operand));
  }
  return value;
}

Truth evaluate_comparison(State& state, const Expression& expression) {
  Value left = evaluate_expression(state, expression[0]);
  Truth all = Truth::yes;
  for (const Expression& operand : expression.operands().subspan(1)) {
    const Value right = evaluate_expression(state, operand);
    all = std::min(all, compare(state, operand.operator_before(), left, right));
    if (all == Truth::no) break;
    left = right;
  }
  if (all == Truth::unknown) state.note_unseen_raise();
  return all;
}

Value evaluate_formatted(State& state, const Expression& expression) {
  std::string text;
  bool is_known = true;
  bool doubtful = false;
  for (const Expression& part : expression.operands()) {
    std::optional<std::string> piece = std::string(part.text());
    if (part.is(ExpressionKind::field)) {
      const Value value = evaluate_expression(state, part[0]);
      const Value format = part[1] ? evaluate_expression(state, part[1]) : Value::of_str("");
      doubtful = doubtful || value.doubtful();
      piece = is_known && format.is(Kind::str) ? format_field(state, value, part.text(), format.text()) : std::nullopt;
    }
    is_known = is_known && piece;
    if (is_known && text.size() <= limits::text_size) text += *piece;
  }
  return is_known ? state.text(text).doubted(doubtful) : Value{};
}

Value evaluate_display(State& state, const Expression& expression, Kind kind) {
  Items items;
  items.values.reserve(expression.operands().size());
  state.spend_on_items(expression.operands().size());
  for (const Expression& item : expression.operands()) add_items(state, items, item);
  return kind == Kind::set ? make_set(state, items) : state.heap.sequence(kind, items.values, items.is_partial);
}

Value evaluate_dict(State& state, const Expression& expression) {
  Dict* dict = state.heap.dict();
  state.spend_on_items(expression.operands().size());
  for (const Expression& entry : expression.operands()) add_dict_entry(state, *dict, entry);
  return dict;
}

Value evaluate_slice(State& state, const Expression& expression) {
  std::array<Value, 3> bounds;
  for (std::size_t position = 0; position < bounds.size(); ++position) {
    bounds[position] = expression[position] ? evaluate_expression(state, expression[position]) : Value::none();
  }
  return state.heap.sequence(Kind::slice, bounds);
}

/// Calls, and notes where a builtin such as `getattr` or `get` has looked for something by an unknown name.
Value call_noting_search(State& state, Value function, Arguments arguments) {
  const BuiltinFunction* builtin = function.builtin_function();
  const bool searches = builtin != nullptr && (builtin->name == "getattr" || builtin->name == "get");
  if (searches && arguments.positional.size() > 1 && !arguments.positional[1].known()) {
    const Value object = arguments.positional.front();
    state.frame->searched = is_module(state, object) ? Value(object.instance()->attributes) : object;
  }
  return call(state, function, std::move(arguments));
}

Value evaluate_call(State& state, const Expression& expression) {
  const Expression& callee = expression[0];
  const syntax::Expressions given = expression.operands().subspan(1);
  if (!callee.is(ExpressionKind::attribute)) {
    const Value function = evaluate_expression(state, callee);
    return call_noting_search(state, function, evaluate_arguments(state, given));
  }
  const Value receiver = evaluate_expression(state, callee[0]);
  if (!receiver.known()) {
    const FileId image = receiver.is(Kind::opaque) ? receiver.opaque()->image : receiver.maker();
    if (receiver.is(Kind::unknown) && image == no_file) {
      hand_over(state, std::exchange(state.frame->searched, Value::unbound()));
      explore_namesakes(state, callee.name());
    }
    return call_unseen(state, {callee.name().text(), image}, evaluate_arguments(state, given));
  }
  const Value method = find_plain_method(state, receiver, callee.name());
  const Value function = method.bound() ? method : get_attribute(state, receiver, callee.name());
  Arguments arguments = evaluate_arguments(state, given);
  if (method.bound()) arguments.prepend(receiver);
  if (const Value rival = rival_of(state, receiver); rival.is(Kind::type)) {
    explore_member(state, *rival.type(), callee.name());
    const Override context(state.context, hopeful(state));
    return call(state, function, std::move(arguments)).doubted();
  }
  if (!function.is(Kind::unknown)) return call_noting_search(state, function, std::move(arguments));
  if (!is_module(state, receiver)) call_unseen_method(state, receiver, callee.name());
  call_unseen(state, {callee.name().text()}, arguments);
  return {};
}

Value evaluate_subscript(State& state, const Expression& expression) {
  const Value container = evaluate_expression(state, expression[0]);
  const Value key = evaluate_expression(state, expression[1]);
  if (!key.known()) state.frame->searched = container;
  return get_item(state, container, key);
}

Value evaluate_named(State& state, const Expression& expression) {
  const Value value = evaluate_expression(state, expression[0]);
  bind_name(state, state.frame->host != nullptr ? *state.frame->host : *state.frame, expression.name(), value);
  return value;
}

Value evaluate_yield(State& state, const Expression& expression) {
  const Value value = expression[0] ? evaluate_expression(state, expression[0]) : Value::none();
  if (expression.is(ExpressionKind::yield)) {
    yield_item(state, value);
    return Value::none();
  }
  const IterationEnd ending = iterate(state, value, [&](Value item) {
    yield_item(state, item);
    return true;
  });
  // An unbound item tells the consumer that there may be more.
  if (ending == IterationEnd::partial) yield_item(state, Value::unbound());
  return {};
}

}  // namespace

Value evaluate_expression(State& state, const Expression& expression) {
  state.spend_operations(1);
  if (expression.height() > 2 && state.is_stack_low()) return state.give_up("nests too deeply to follow");
  switch (expression.kind()) {
    case ExpressionKind::name:
      return read_name(state, expression.name());
    case ExpressionKind::none:
      return Value::none();
    case ExpressionKind::true_value:
    case ExpressionKind::false_value:
      return Value::of_bool(expression.is(ExpressionKind::true_value));
    case ExpressionKind::ellipsis:
      return {Kind::ellipsis, nullptr};
    case ExpressionKind::integer:
      return expression.integer_value() ? Value::of_integer(*expression.integer_value()) : Value{};
    case ExpressionKind::floating:
      return parse_float(expression.text());
    case ExpressionKind::string:
    case ExpressionKind::bytes:
      return Value::of_str(expression.text(), expression.is(ExpressionKind::bytes) ? Kind::bytes : Kind::str);
    case ExpressionKind::formatted_string:
      return evaluate_formatted(state, expression);
    case ExpressionKind::tuple:
      return evaluate_display(state, expression, Kind::tuple);
    case ExpressionKind::list:
      return evaluate_display(state, expression, Kind::list);
    case ExpressionKind::set:
      return evaluate_display(state, expression, Kind::set);
    case ExpressionKind::dict:
      return evaluate_dict(state, expression);
    case ExpressionKind::list_comprehension:
    case ExpressionKind::set_comprehension:
    case ExpressionKind::dict_comprehension:
    case ExpressionKind::generator:
      return evaluate_comprehension(state, expression);
    case ExpressionKind::attribute:
      return watched(state, get_attribute(state, evaluate_expression(state, expression[0]), expression.name()));
    case ExpressionKind::subscript:
      return watched(state, evaluate_subscript(state, expression));
    case ExpressionKind::slice:
      return evaluate_slice(state, expression);
    case ExpressionKind::call:
      return watched(state, evaluate_call(state, expression));
    case ExpressionKind::negative:
    case ExpressionKind::positive:
    case ExpressionKind::inverted:
      return apply_unary(expression.kind(), evaluate_expression(state, expression[0]));
    case ExpressionKind::logical_not:
    case ExpressionKind::comparison:
      return Value(evaluate_condition(state, expression));
    case ExpressionKind::logical_and:
    case ExpressionKind::logical_or:
      return evaluate_logical(state, expression);
    case ExpressionKind::binary:
      return watched(state, evaluate_binary(state, expression));
    case ExpressionKind::conditional:
      return evaluate_conditional(state, expression);
    case ExpressionKind::named:
      return evaluate_named(state, expression);
    case ExpressionKind::yield:
    case ExpressionKind::yield_from:
      return evaluate_yield(state, expression);
    case ExpressionKind::await:
      evaluate_expression(state, expression[0]);
      return {};
    case ExpressionKind::lambda:
      return make_function(state, nullptr, &expression);
    default:
      return {};
  }
}

Truth evaluate_condition(State& state, const Expression& expression) {
  if (expression.is(ExpressionKind::logical_not)) return !evaluate_condition(state, expression[0]);
  if (expression.is(ExpressionKind::comparison)) return evaluate_comparison(state, expression);
  const bool is_or = expression.is(ExpressionKind::logical_or);
  if (!is_or && !expression.is(ExpressionKind::logical_and)) {
    return truth_of(state, evaluate_expression(state, expression));
  }
  Truth reached = Truth::yes;
  for (const Expression& operand : expression.operands()) {
    const Override context(state.context, context_for(state, reached));
    const Truth truth = evaluate_condition(state, operand);
    reached = std::min(reached, is_or ? !truth : truth);
    if (reached == Truth::no) break;
  }
  return is_or ? !reached : reached;
}

bool has_call(const Expression& expression) {
  return expression.is(ExpressionKind::call) || std::ranges::any_of(expression.operands(), has_call);
}

Arguments evaluate_arguments(State& state, syntax::Expressions expressions) {
  Arguments arguments;
  Items positional;
  positional.values.reserve(expressions.size() + 1);
  for (const Expression& argument : expressions) {
    if (argument.is(ExpressionKind::keyword)) {
      arguments.keywords.emplace_back(argument.name(), evaluate_expression(state, argument[0]));
    } else if (argument.is(ExpressionKind::double_starred)) {
      const bool is_complete =
          for_each_entry(state, evaluate_expression(state, argument[0]), [&](Value key, Value value) {
            if (key.is(Kind::str)) arguments.keywords.emplace_back(key.text(), value);
          });
      arguments.is_partial = arguments.is_partial || !is_complete;
    } else {
      add_items(state, positional, argument);
    }
  }
  arguments.positional = std::move(positional.values);
  arguments.is_partial = arguments.is_partial || positional.is_partial;
  return arguments;
}

void add_items(State& state, Items& items, const Expression& item) {
  if (!item.is(ExpressionKind::starred)) return items.values.push_back(evaluate_expression(state, item));
  const Items more = items_of(state, evaluate_expression(state, item[0]));
  const bool fits = items.values.size() + more.values.size() <= limits::sequence_size;
  if (fits) items.values.insert(items.values.end(), more.values.begin(), more.values.end());
  if (!fits) state.too_large();
  items.is_partial = items.is_partial || more.is_partial || !fits;
}

void add_dict_entry(State& state, Dict& dict, const Expression& entry) {
  const Value first = evaluate_expression(state, entry[0]);
  if (entry.is(ExpressionKind::pair)) return store_item(state, dict, first, evaluate_expression(state, entry[1]));
  update_dict(state, dict, first);
}

}  // namespace dllscope::python
