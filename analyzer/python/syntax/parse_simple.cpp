#include <algorithm>
#include <string>

#include "analyzer/python/syntax/statement_parser.hpp"

namespace dllscope::python::syntax {
namespace {

bool is_assignable(const Expression& target) {
  switch (target.kind()) {
    case ExpressionKind::name:
    case ExpressionKind::attribute:
    case ExpressionKind::subscript:
      return true;
    case ExpressionKind::tuple:
    case ExpressionKind::list:
    case ExpressionKind::starred:
      return std::ranges::all_of(target.operands(), is_assignable);
    default:
      return false;
  }
}

Expression assignable(const Expression& target) {
  if (!is_assignable(target)) throw ParseFailure("nothing can be assigned to this kind of expression");
  return target;
}

}  // namespace

void StatementParser::simple_statements() {
  do {
    simple_statement();
  } while (accept(TokenKind::semicolon) && !at(TokenKind::newline));
  expect(TokenKind::newline, "the end of the line");
}

void StatementParser::simple_statement() {
  // clang-format off
  switch (token().kind) {
    case TokenKind::pass_word: return keyword_statement(StatementKind::pass);
    case TokenKind::break_word: return keyword_statement(StatementKind::break_loop);
    case TokenKind::continue_word: return keyword_statement(StatementKind::continue_loop);
    case TokenKind::return_word: return keyword_statement(StatementKind::return_value);
    case TokenKind::raise_word: return keyword_statement(StatementKind::raise);
    case TokenKind::assert_word: return keyword_statement(StatementKind::assertion);
    case TokenKind::del_word: return keyword_statement(StatementKind::deletion);
    case TokenKind::global_word: return keyword_statement(StatementKind::global);
    case TokenKind::nonlocal_word: return keyword_statement(StatementKind::nonlocal);
    case TokenKind::import_word:
    case TokenKind::from_word: return import_statement(false);
    default: break;
  }
  // clang-format on
  if (at_soft_keyword("type") && lexer_.peek().kind == TokenKind::name) {
    note_new_syntax(12, "the 'type' statement");
    return keyword_statement(StatementKind::type_alias);
  }
  if (at_soft_keyword("lazy")) {
    const TokenKind next = lexer_.peek().kind;
    if (next == TokenKind::import_word || next == TokenKind::from_word) return import_statement(true);
  }
  expression_statement();
}

void StatementParser::keyword_statement(StatementKind kind) {
  Simple& statement = add<Simple>(kind, token().line);
  lexer_.advance();
  const std::size_t values = mark();
  push_values(kind);
  statement.values = take(values);
}

void StatementParser::push_values(StatementKind kind) {
  switch (kind) {
    case StatementKind::return_value:
      if (at_expression()) push(star_expressions());
      return;
    case StatementKind::raise:
      if (!at_expression()) return;
      push(expression());
      if (accept(TokenKind::from_word)) push(expression());
      return;
    case StatementKind::assertion:
      push(expression());
      if (accept(TokenKind::comma)) push(expression());
      return;
    case StatementKind::deletion:
    case StatementKind::global:
    case StatementKind::nonlocal:
      do {
        push(kind == StatementKind::deletion ? assignable(target()) : name_expression());
      } while (accept(TokenKind::comma) && at_expression());
      return;
    case StatementKind::type_alias:
      push(name_expression());
      type_parameters();
      expect(TokenKind::assign, "'='");
      push(expression());
      return;
    default:
      return;
  }
}

Expression StatementParser::name_expression() {
  const std::uint32_t line = token().line;
  return {ExpressionKind::name, line, expect_name()};
}

void StatementParser::expression_statement() {
  const std::uint32_t line = token().line;
  const Expression first = yield_or_expressions();
  const Operator operation = token().operation;
  if (at(TokenKind::assign)) {
    assignment(first, line);
  } else if (accept(TokenKind::augmented_assign)) {
    auto& statement = add<AugmentedAssignment>(StatementKind::augmented_assignment, line);
    statement.target = assignable(first);
    statement.operation = operation;
    statement.value = yield_or_expressions();
  } else if (accept(TokenKind::colon)) {
    auto& statement = add<AnnotatedAssignment>(StatementKind::annotated_assignment, line);
    statement.target = assignable(first);
    statement.annotation = expression();
    if (accept(TokenKind::assign)) statement.value = yield_or_expressions();
  } else {
    add<Simple>(StatementKind::expression, line).values = arena_->copy(Expressions(&first, 1));
  }
}

void StatementParser::assignment(const Expression& first, std::uint32_t line) {
  auto& statement = add<Assignment>(StatementKind::assignment, line);
  const std::size_t first_target = mark();
  for (statement.value = first; accept(TokenKind::assign); statement.value = yield_or_expressions()) {
    push(assignable(statement.value));
  }
  statement.targets = take(first_target);
}

void StatementParser::import_statement(bool is_lazy) {
  const std::uint32_t line = token().line;
  if (is_lazy) note_new_syntax(15, "'lazy import'");
  if (is_lazy) lexer_.advance();
  const bool has_from = accept(TokenKind::from_word);
  Import& statement = add<Import>(has_from ? StatementKind::import_from : StatementKind::import, line);
  statement.is_lazy = is_lazy;
  if (has_from) {
    for (; at(TokenKind::dot) || at(TokenKind::ellipsis); lexer_.advance())
      statement.level += at(TokenKind::dot) ? 1 : 3;
    if (statement.level == 0 || at(TokenKind::name)) statement.module = dotted_name();
  }
  expect(TokenKind::import_word, "'import'");
  statement.names = imported_names(has_from);
}

std::span<const ImportedName> StatementParser::imported_names(bool has_from) {
  static constexpr ImportedName everything{.name = "*"};
  if (has_from && accept(Operator::multiply)) return {&everything, 1};
  const bool has_brackets = has_from && accept(TokenKind::open_paren);
  std::vector<ImportedName> names;
  do {
    names.push_back({.name = has_from ? expect_name() : Name(dotted_name()),
                     .alias = accept(TokenKind::as_word) ? expect_name() : Name{}});
  } while (accept(TokenKind::comma) && !at(TokenKind::close_paren));
  if (has_brackets) expect(TokenKind::close_paren, "',' or ')'");
  return arena_->copy<ImportedName>(names);
}

/// Without the spaces that may stand around its dots.
std::string_view StatementParser::dotted_name() {
  const std::string_view first = expect_name().text();
  if (!at(TokenKind::dot)) return first;
  std::string name(first);
  while (accept(TokenKind::dot)) name.append(".").append(expect_name().text());
  return arena_->copy_text(name);
}

}  // namespace dllscope::python::syntax
