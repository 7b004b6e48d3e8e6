#include "analyzer/python/syntax/expression_parser.hpp"

namespace dllscope::python::syntax {
namespace {

using Kind = ExpressionKind;

}  // namespace

Expression ExpressionParser::primary() {
  const std::uint32_t line = token().line;
  Expression result = atom();
  while (true) {
    if (accept(TokenKind::dot)) {
      result = node(Kind::attribute, line, {result}, expect_name());
    } else if (accept(TokenKind::open_paren)) {
      const std::size_t operands = mark();
      push(result);
      push_arguments();
      result = node_from(operands, Kind::call, line);
    } else if (accept(TokenKind::open_bracket)) {
      result = node(Kind::subscript, line, {result, nested(&ExpressionParser::slices)});
      expect(TokenKind::close_bracket, "']'");
    } else {
      return result;
    }
  }
}

void ExpressionParser::push_arguments() {
  while (!at(TokenKind::close_paren)) {
    push(nested(&ExpressionParser::argument));
    if (!accept(TokenKind::comma)) break;
  }
  expect(TokenKind::close_paren, "',' or ')'");
}

Expression ExpressionParser::argument() {
  if (at(Operator::power)) return prefixed(Kind::double_starred, &ExpressionParser::expression);
  const Expression value = named_expression();
  if (value.is(Kind::name) && accept(TokenKind::assign)) {
    return node(Kind::keyword, value.line(), {expression()}, value.name());
  }
  return at_for_clause() ? comprehension(value, Kind::generator, value.line()) : value;
}

Expression ExpressionParser::slices() {
  const Expression first = slice();
  if (!at(TokenKind::comma) && !first.is(Kind::starred)) return first;
  const std::size_t items = mark();
  push(first);
  while (accept(TokenKind::comma) && !at(TokenKind::close_bracket)) push(slice());
  return node_from(items, Kind::tuple, first.line());
}

Expression ExpressionParser::slice() {
  const std::uint32_t line = token().line;
  if (at(Operator::multiply)) note_new_syntax(11, "'*' in a subscript");
  const Expression lower = at(TokenKind::colon) ? Expression{} : named_expression();
  if (!accept(TokenKind::colon)) return lower;
  const Expression upper = at_expression() ? expression() : Expression{};
  const Expression step = accept(TokenKind::colon) && at_expression() ? expression() : Expression{};
  return node(Kind::slice, line, {lower, upper, step});
}

Expression ExpressionParser::atom() {
  // clang-format off
  switch (token().kind) {
    case TokenKind::name: return leaf(Kind::name);
    case TokenKind::integer: return leaf(Kind::integer);
    case TokenKind::floating: return leaf(Kind::floating);
    case TokenKind::imaginary: return leaf(Kind::imaginary);
    case TokenKind::none_word: return leaf(Kind::none);
    case TokenKind::true_word: return leaf(Kind::true_value);
    case TokenKind::false_word: return leaf(Kind::false_value);
    case TokenKind::ellipsis: return leaf(Kind::ellipsis);
    case TokenKind::string: return strings();
    case TokenKind::open_paren: return nested(&ExpressionParser::parenthesized);
    case TokenKind::open_bracket: return nested(&ExpressionParser::list_display);
    case TokenKind::open_brace: return nested(&ExpressionParser::brace_display);
    default: fail_expecting("an expression");
  }
  // clang-format on
}

Expression ExpressionParser::leaf(Kind kind) {
  const Expression result = kind == Kind::name ? Expression(kind, token().line, token().name)
                                               : Expression::with_text(kind, token().line, lexer_.token_text());
  lexer_.advance();
  return result;
}

Expression ExpressionParser::parenthesized() {
  const std::uint32_t line = token().line;
  lexer_.advance();
  if (accept(TokenKind::close_paren)) return {Kind::tuple, line};
  Expression result = at(TokenKind::yield_word) ? yield() : named_expression();
  if (!at(TokenKind::close_paren)) {
    result = display(result, &ExpressionParser::named_expression, Kind::tuple, Kind::generator, line);
  }
  expect(TokenKind::close_paren, "',' or ')'");
  return result;
}

Expression ExpressionParser::list_display() {
  const std::uint32_t line = token().line;
  lexer_.advance();
  if (accept(TokenKind::close_bracket)) return {Kind::list, line};
  const Expression result =
      display(named_expression(), &ExpressionParser::named_expression, Kind::list, Kind::list_comprehension, line);
  expect(TokenKind::close_bracket, "',' or ']'");
  return result;
}

Expression ExpressionParser::brace_display() {
  const std::uint32_t line = token().line;
  lexer_.advance();
  if (accept(TokenKind::close_brace)) return {Kind::dict, line};
  Expression first = at(Operator::power) ? dict_item() : named_expression();
  if (accept(TokenKind::colon)) first = node(Kind::pair, first.line(), {first, expression()});
  const Expression result =
      first.is(Kind::pair) || first.is(Kind::double_starred)
          ? display(first, &ExpressionParser::dict_item, Kind::dict, Kind::dict_comprehension, line)
          : display(first, &ExpressionParser::named_expression, Kind::set, Kind::set_comprehension, line);
  expect(TokenKind::close_brace, "',' or '}'");
  return result;
}

Expression ExpressionParser::dict_item() {
  if (at(Operator::power)) return prefixed(Kind::double_starred, &ExpressionParser::expression);
  const Expression key = expression();
  expect(TokenKind::colon, "':'");
  return node(Kind::pair, key.line(), {key, expression()});
}

/// What follows the first item between brackets: more items, or the clauses of a comprehension.
Expression ExpressionParser::display(const Expression& first, Rule item, Kind plain, Kind with_clauses,
                                     std::uint32_t line) {
  if (at_for_clause()) return comprehension(first, with_clauses, line);
  const std::size_t items = mark();
  push(first);
  while (accept(TokenKind::comma) && at_expression()) push((this->*item)());
  return node_from(items, plain, line);
}

Expression ExpressionParser::comprehension(const Expression& item, Kind kind, std::uint32_t line) {
  const std::size_t operands = mark();
  if (item.is(Kind::starred) || item.is(Kind::double_starred)) note_new_syntax(15, "unpacking in a comprehension");
  push(item);
  while (at_for_clause()) {
    const std::uint32_t clause_line = token().line;
    const std::size_t clause = mark();
    accept(TokenKind::async_word);
    expect(TokenKind::for_word, "'for'");
    push(targets());
    expect(TokenKind::in_word, "'in'");
    push(disjunction());
    while (accept(TokenKind::if_word)) push(disjunction());
    push(node_from(clause, Kind::for_clause, clause_line));
  }
  return node_from(operands, kind, line);
}

}  // namespace dllscope::python::syntax
