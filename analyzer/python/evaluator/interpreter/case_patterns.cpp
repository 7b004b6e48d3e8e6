// The patterns of a `match` statement. The parser gives each as the expression that it looks like.

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "analyzer/python/evaluator/interpreter/attributes.hpp"
#include "analyzer/python/evaluator/interpreter/classes.hpp"
#include "analyzer/python/evaluator/interpreter/expressions.hpp"
#include "analyzer/python/evaluator/interpreter/names.hpp"
#include "analyzer/python/evaluator/interpreter/operators.hpp"
#include "analyzer/python/evaluator/interpreter/statements.hpp"

namespace dllscope::python {
namespace {

using syntax::Expression;
using syntax::ExpressionKind;

/// One item for each pattern: the one that is starred gets a list. Empty if the number does not fit.
std::optional<std::vector<Value>> items_for_patterns(State& state, syntax::Expressions patterns,
                                                     std::vector<Value> items) {
  const auto star = std::ranges::find(patterns, ExpressionKind::starred, &Expression::kind);
  if (star != patterns.end() && items.size() + 1 >= patterns.size()) {
    const auto first = items.begin() + (star - patterns.begin());
    const auto last = items.end() - (patterns.end() - star - 1);
    const Value rest = state.heap.sequence(Kind::list, std::span(first, last));
    items.insert(items.erase(first, last), rest);
  }
  return items.size() == patterns.size() ? std::optional(std::move(items)) : std::nullopt;
}

Truth match_sequence(State& state, syntax::Expressions patterns, Value subject) {
  const Sequence* sequence = unwrapped(subject).sequence();
  if (sequence == nullptr && subject.known()) return Truth::no;
  const bool is_exact = sequence != nullptr && !sequence->is_partial;
  const std::optional<std::vector<Value>> items =
      is_exact ? items_for_patterns(state, patterns, items_of(state, unwrapped(subject)).values)
               : std::vector<Value>(patterns.size());
  if (!items) return Truth::no;
  Truth all = is_exact ? Truth::yes : Truth::unknown;
  for (std::size_t position = 0; position < patterns.size(); ++position) {
    const Expression& pattern = patterns[position];
    all = std::min(
        all, match_pattern(state, pattern.is(ExpressionKind::starred) ? pattern[0] : pattern, (*items)[position]));
  }
  return all;
}

Truth match_mapping(State& state, syntax::Expressions entries, Value subject) {
  const Dict* dict = unwrapped(subject).dict();
  const Class* type = subject.is(Kind::instance) ? subject.instance()->type : nullptr;
  const bool may_be_mapping = type != nullptr && (type->is_partial || type->lookup("__getitem__").bound());
  if (dict == nullptr && subject.known() && !may_be_mapping) return Truth::no;
  Truth all = dict != nullptr && !dict->is_partial ? Truth::yes : Truth::unknown;
  for (const Expression& entry : entries) {
    const bool has_key = entry.is(ExpressionKind::pair);
    const Value key = has_key ? evaluate_expression(state, entry[0]) : Value{};
    const Value item = dict != nullptr && is_definite(key) ? dict->get_item(key) : Value{};
    if (dict != nullptr && !dict->is_partial && !item.bound()) return Truth::no;
    all = std::min(all, match_pattern(state, entry[has_key ? 1 : 0], item.otherwise({})));
  }
  return all;
}

Truth match_class(State& state, const Expression& pattern, Value subject) {
  Truth all = is_instance(state, subject, evaluate_expression(state, pattern[0]));
  for (const Expression& part : pattern.operands().subspan(1)) {
    if (all == Truth::no) break;
    const bool is_named = part.is(ExpressionKind::keyword);
    const Value member = is_named                     ? get_attribute(state, subject, part.name())
                         : subject.is(Kind::instance) ? Value{}
                                                      : subject;
    all = std::min(all, match_pattern(state, is_named ? part[0] : part, member));
  }
  return all;
}

}  // namespace

Truth match_pattern(State& state, const Expression& pattern, Value subject) {
  switch (pattern.kind()) {
    case ExpressionKind::name:
      assign(state, pattern, subject);
      return Truth::yes;
    case ExpressionKind::named:
      bind_name(state, *state.frame, pattern.name(), subject);
      return match_pattern(state, pattern[0], subject);
    case ExpressionKind::binary: {
      Truth any = Truth::no;
      for (const Expression& choice : pattern.operands()) any = std::max(any, match_pattern(state, choice, subject));
      return any;
    }
    case ExpressionKind::tuple:
    case ExpressionKind::list:
      return match_sequence(state, pattern.operands(), subject);
    case ExpressionKind::call:
      return match_class(state, pattern, subject);
    case ExpressionKind::dict:
      return match_mapping(state, pattern.operands(), subject);
    default:
      return compare(state, syntax::Operator::equal, subject, evaluate_expression(state, pattern));
  }
}

}  // namespace dllscope::python
