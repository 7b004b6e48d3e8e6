#include "analyzer/python/syntax/expression_parser.hpp"

#include <fmt/format.h>

namespace dllscope::python::syntax {
namespace {

std::string describe(const Lexer& lexer) {
  constexpr std::size_t longest_quoted = 40;
  switch (lexer.token().kind) {
    case TokenKind::end:
      return "the end of the code";
    case TokenKind::newline:
      return "the end of the line";
    case TokenKind::string:
      return "a string";
    case TokenKind::unclosed_string:
      return "a string that is not closed";
    case TokenKind::stray_character:
      return fmt::format("the character U+{:04X}", static_cast<int>(*lexer.token().start));
    default:
      return lexer.token_text().size() > longest_quoted ? "a long word" : fmt::format("'{}'", lexer.token_text());
  }
}

}  // namespace

bool ExpressionParser::at_expression() const {
  switch (token().kind) {
    case TokenKind::name:
    case TokenKind::integer:
    case TokenKind::floating:
    case TokenKind::imaginary:
    case TokenKind::string:
    case TokenKind::arithmetic:
    case TokenKind::open_paren:
    case TokenKind::open_bracket:
    case TokenKind::open_brace:
    case TokenKind::ellipsis:
    case TokenKind::tilde:
    case TokenKind::await_word:
    case TokenKind::false_word:
    case TokenKind::lambda_word:
    case TokenKind::none_word:
    case TokenKind::not_word:
    case TokenKind::true_word:
      return true;
    default:
      return false;
  }
}

void ExpressionParser::expect(TokenKind kind, std::string_view description) {
  if (!accept(kind)) fail_expecting(description);
}

Name ExpressionParser::expect_name() {
  const Name name = token().name;
  expect(TokenKind::name, "a name");
  return name;
}

void ExpressionParser::fail_expecting(std::string_view description) const {
  throw ParseFailure(fmt::format("expected {}, found {}", description, describe(lexer_)));
}

Expressions ExpressionParser::take(std::size_t from_mark) {
  const Expressions operands = arena_->copy(Expressions(operand_stack_).subspan(from_mark));
  operand_stack_.resize(from_mark);
  return operands;
}

void ExpressionParser::unwind(std::size_t to_mark) {
  operand_stack_.resize(to_mark);
  nesting_ = 0;
  in_pattern_ = false;
}

void ExpressionParser::fail_for_size() {
  throw ParseLimit(fmt::format("the code needs more than {} once parsed", format_size(max_tree_size)));
}

void ExpressionParser::limit_depth(int depth) {
  if (depth > max_expression_height) {
    throw ParseLimit(fmt::format("an expression nests deeper than {} levels", max_expression_height));
  }
}

Expression ExpressionParser::nested(Rule rule) {
  limit_depth(++nesting_);
  const Expression result = (this->*rule)();
  --nesting_;
  return result;
}

Expression ExpressionParser::node(ExpressionKind kind, std::uint32_t line, std::initializer_list<Expression> operands,
                                  Name name) {
  Expressions present(operands.begin(), operands.size());
  while (!present.empty() && !present.back()) present = present.first(present.size() - 1);
  const Expression result(kind, line, name, arena_->copy(present));
  limit_depth(result.height());
  return result;
}

Expression ExpressionParser::node_from(std::size_t from_mark, ExpressionKind kind, std::uint32_t line,
                                       std::string_view text) {
  const Expression result = Expression::with_text(kind, line, text, take(from_mark));
  limit_depth(result.height());
  return result;
}

/// Passes one token, such as the `-` of `-x`.
Expression ExpressionParser::prefixed(ExpressionKind kind, Rule operand) {
  const std::uint32_t line = token().line;
  lexer_.advance();
  return node(kind, line, {nested(operand)});
}

/// The item alone, unless a comma follows it.
Expression ExpressionParser::tuple_of(Rule item) {
  const std::uint32_t line = token().line;
  const Expression first = (this->*item)();
  if (!at(TokenKind::comma)) return first;
  const std::size_t items = mark();
  push(first);
  while (accept(TokenKind::comma) && at_expression()) push((this->*item)());
  return node_from(items, ExpressionKind::tuple, line);
}

Expression ExpressionParser::chain_of(Rule operand, TokenKind separator, ExpressionKind kind) {
  const std::uint32_t line = token().line;
  const Expression first = (this->*operand)();
  if (!at(separator)) return first;
  const std::size_t operands = mark();
  push(first);
  while (accept(separator)) push((this->*operand)());
  return node_from(operands, kind, line);
}

}  // namespace dllscope::python::syntax
