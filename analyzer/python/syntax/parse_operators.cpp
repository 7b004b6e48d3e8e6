#include "analyzer/python/syntax/expression_parser.hpp"

namespace dllscope::python::syntax {
namespace {

using Kind = ExpressionKind;

/// Of the operators that fold from the left. 0 for any other.
int precedence(Operator operation) {
  switch (operation) {
    case Operator::bit_or:
      return 1;
    case Operator::bit_xor:
      return 2;
    case Operator::bit_and:
      return 3;
    case Operator::shift_left:
    case Operator::shift_right:
      return 4;
    case Operator::add:
    case Operator::subtract:
      return 5;
    case Operator::multiply:
    case Operator::matrix_multiply:
    case Operator::divide:
    case Operator::floor_divide:
    case Operator::modulo:
      return 6;
    default:
      return 0;
  }
}

Expression after(Operator operation, Expression operand) {
  operand.set_operator_before(operation);
  return operand;
}

}  // namespace

Expression ExpressionParser::yield_or_expressions() { return at(TokenKind::yield_word) ? yield() : star_expressions(); }

Expression ExpressionParser::yield() {
  const std::uint32_t line = token().line;
  has_yield_ = true;
  lexer_.advance();
  if (accept(TokenKind::from_word)) return node(Kind::yield_from, line, {expression()});
  return node(Kind::yield, line, {at_expression() ? star_expressions() : Expression{}});
}

Expression ExpressionParser::star_expressions() { return tuple_of(&ExpressionParser::star_expression); }

Expression ExpressionParser::star_expression() {
  return at(Operator::multiply) ? prefixed(Kind::starred, &ExpressionParser::expression) : expression();
}

Expression ExpressionParser::star_named_expressions() { return tuple_of(&ExpressionParser::named_expression); }

Expression ExpressionParser::named_expression() {
  const Expression first = star_expression();
  if (!first.is(Kind::name) || !accept(TokenKind::walrus)) return first;
  note_new_syntax(8, "':='");
  return node(Kind::named, first.line(), {expression()}, first.name());
}

Expression ExpressionParser::targets() { return tuple_of(&ExpressionParser::target); }

Expression ExpressionParser::target() {
  return at(Operator::multiply) ? prefixed(Kind::starred, &ExpressionParser::primary) : primary();
}

Expression ExpressionParser::patterns() {
  in_pattern_ = true;
  const Expression result = star_expressions();
  in_pattern_ = false;
  return result;
}

Expression ExpressionParser::pattern() {
  const Expression alternatives = bitwise_or();
  if (!accept(TokenKind::as_word)) return alternatives;
  return node(Kind::named, alternatives.line(), {alternatives}, expect_name());
}

Expression ExpressionParser::expression() {
  if (in_pattern_) return pattern();
  if (at(TokenKind::lambda_word)) return nested(&ExpressionParser::lambda);
  const std::uint32_t line = token().line;
  const Expression value = disjunction();
  if (!accept(TokenKind::if_word)) return value;
  const Expression condition = disjunction();
  expect(TokenKind::else_word, "'else'");
  return node(Kind::conditional, line, {condition, value, nested(&ExpressionParser::expression)});
}

Expression ExpressionParser::lambda() {
  const std::uint32_t line = token().line;
  lexer_.advance();
  const std::size_t operands = mark();
  push({});
  push_parameters(TokenKind::colon);
  expect(TokenKind::colon, "':'");
  const bool had_yield = has_yield_;
  const Expression body = expression();
  has_yield_ = had_yield;
  operand_stack_[operands] = body;
  return node_from(operands, Kind::lambda, line);
}

void ExpressionParser::push_parameters(TokenKind closer) {
  const bool may_be_annotated = closer != TokenKind::colon;
  std::size_t undecided = mark();
  Kind kind = Kind::parameter;
  while (!at(closer)) {
    if (accept(Operator::divide)) {
      note_new_syntax(8, "'/' among parameters");
      for (; undecided < mark(); ++undecided) {
        Expression& earlier = operand_stack_[undecided];
        earlier = Expression(Kind::positional_only_parameter, earlier.line(), earlier.name(), earlier.operands());
      }
    } else if (accept(Operator::multiply)) {
      if (at(TokenKind::name)) push(parameter(Kind::star_parameter, may_be_annotated));
      kind = Kind::keyword_only_parameter;
    } else {
      push(parameter(accept(Operator::power) ? Kind::double_star_parameter : kind, may_be_annotated));
    }
    if (!accept(TokenKind::comma)) return;
  }
}

Expression ExpressionParser::parameter(Kind kind, bool may_be_annotated) {
  const std::uint32_t line = token().line;
  const Name name = expect_name();
  const Expression annotation = may_be_annotated && accept(TokenKind::colon) ? star_expression() : Expression{};
  if (annotation.is(Kind::starred)) note_new_syntax(11, "'*' in an annotation");
  const Expression default_value = accept(TokenKind::assign) ? expression() : Expression{};
  return node(kind, line, {default_value, annotation}, name);
}

Expression ExpressionParser::disjunction() {
  return chain_of(&ExpressionParser::conjunction, TokenKind::or_word, Kind::logical_or);
}

Expression ExpressionParser::conjunction() {
  return chain_of(&ExpressionParser::inversion, TokenKind::and_word, Kind::logical_and);
}

Expression ExpressionParser::inversion() {
  return at(TokenKind::not_word) ? prefixed(Kind::logical_not, &ExpressionParser::inversion) : comparison();
}

Expression ExpressionParser::comparison() {
  const std::uint32_t line = token().line;
  const Expression first = bitwise_or();
  Operator operation = accept_comparison();
  if (operation == Operator::none) return first;
  const std::size_t operands = mark();
  push(first);
  for (; operation != Operator::none; operation = accept_comparison()) push(after(operation, bitwise_or()));
  return node_from(operands, Kind::comparison, line);
}

Operator ExpressionParser::accept_comparison() {
  const Operator operation = token().operation;
  if (accept(TokenKind::comparison)) return operation;
  if (accept(TokenKind::in_word)) return Operator::in;
  if (accept(TokenKind::is_word)) return accept(TokenKind::not_word) ? Operator::is_not : Operator::is;
  if (!accept(TokenKind::not_word)) return Operator::none;
  expect(TokenKind::in_word, "'in'");
  return Operator::not_in;
}

Expression ExpressionParser::bitwise_or() { return arithmetic(precedence(Operator::bit_or)); }

/// Makes one flat chain of `a * b + c - d`, so that no length of it costs stack.
Expression ExpressionParser::arithmetic(int lowest_precedence) {
  const auto goes_on = [&] { return at(TokenKind::arithmetic) && precedence(token().operation) >= lowest_precedence; };
  const std::uint32_t line = token().line;
  const Expression first = factor();
  if (!goes_on()) return first;
  const std::size_t operands = mark();
  push(first);
  while (goes_on()) {
    const Operator operation = token().operation;
    lexer_.advance();
    push(after(operation, arithmetic(precedence(operation) + 1)));
  }
  return node_from(operands, Kind::binary, line);
}

Expression ExpressionParser::factor() {
  if (at(Operator::subtract)) return prefixed(Kind::negative, &ExpressionParser::factor);
  if (at(Operator::add)) return prefixed(Kind::positive, &ExpressionParser::factor);
  if (at(TokenKind::tilde)) return prefixed(Kind::inverted, &ExpressionParser::factor);
  const std::uint32_t line = token().line;
  const Expression base = at(TokenKind::await_word) ? prefixed(Kind::await, &ExpressionParser::primary) : primary();
  if (!accept(Operator::power)) return base;
  return node(Kind::binary, line, {base, after(Operator::power, nested(&ExpressionParser::factor))});
}

}  // namespace dllscope::python::syntax
