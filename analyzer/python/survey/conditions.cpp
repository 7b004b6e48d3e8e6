#include "analyzer/python/survey/conditions.hpp"

namespace dllscope::python {
namespace {

using syntax::Expression;
using syntax::Operator;
using Kind = syntax::ExpressionKind;
/// Empty if the form of the condition does not decide it.
using Decision = std::optional<bool>;

bool is_member(const Expression& expression, std::string_view module, std::string_view name) {
  return expression.is(Kind::attribute) && expression.text() == name && last_name(expression[0]) == module;
}

std::optional<std::string_view> string_value(const Expression& expression) {
  if (expression.is(Kind::string)) return expression.text();
  if (is_member(expression, "sys", "platform")) return "win32";
  if (is_member(expression, "os", "name")) return "nt";
  if (expression.is(Kind::call) && is_member(expression[0], "platform", "system")) return "Windows";
  return std::nullopt;
}

Decision negation(Decision truth) { return truth ? Decision(!*truth) : std::nullopt; }

/// Of `or` if `deciding` is true, and of `and` if it is false.
template <typename Test>
Decision fold(syntax::Expressions operands, bool deciding, Test test) {
  Decision result = !deciding;
  for (const Expression& operand : operands) {
    const Decision truth = test(operand);
    if (truth == deciding) return deciding;
    if (!truth) result = std::nullopt;
  }
  return result;
}

Decision equals(const Expression& left, const Expression& right) {
  if (last_name(left) == "__name__" && string_value(right) == "__main__") return false;
  if (!string_value(left) || !string_value(right)) return std::nullopt;
  return string_value(left) == string_value(right);
}

Decision contains(const Expression& container, const Expression& item) {
  if (container.is(Kind::tuple) || container.is(Kind::list) || container.is(Kind::set)) {
    return fold(container.operands(), true, [&](const Expression& member) { return equals(item, member); });
  }
  if (!string_value(container) || !string_value(item)) return std::nullopt;
  return string_value(container)->find(*string_value(item)) != std::string_view::npos;
}

Decision comparison(const Expression& chain) {
  if (chain.operands().size() != 2) return std::nullopt;
  switch (chain[1].operator_before()) {
    case Operator::equal:
      return equals(chain[0], chain[1]);
    case Operator::not_equal:
      return negation(equals(chain[0], chain[1]));
    case Operator::in:
      return contains(chain[1], chain[0]);
    case Operator::not_in:
      return negation(contains(chain[1], chain[0]));
    default:
      return std::nullopt;
  }
}

Decision starts_with(const Expression& call) {
  if (!call[0].is(Kind::attribute) || call[0].text() != "startswith") return std::nullopt;
  const std::optional<std::string_view> text = string_value(call[0][0]);
  if (!text || !string_value(call[1])) return std::nullopt;
  return text->starts_with(*string_value(call[1]));
}

}  // namespace

std::optional<bool> truth_on_windows(const Expression& condition) {
  switch (condition.kind()) {
    case Kind::true_value:
    case Kind::false_value:
      return condition.is(Kind::true_value);
    case Kind::logical_not:
      return negation(truth_on_windows(condition[0]));
    case Kind::logical_and:
    case Kind::logical_or:
      return fold(condition.operands(), condition.is(Kind::logical_or), truth_on_windows);
    case Kind::comparison:
      return comparison(condition);
    case Kind::call:
      return starts_with(condition);
    default:
      return last_name(condition) == "TYPE_CHECKING" ? Decision(false) : std::nullopt;
  }
}

std::string_view last_name(const Expression& expression) {
  return expression.is(Kind::name) || expression.is(Kind::attribute) ? expression.text() : std::string_view{};
}

}  // namespace dllscope::python
