#include "analyzer/python/syntax/statement_parser.hpp"

namespace dllscope::python::syntax {

void StatementParser::statement() {
  if (at_definition()) return definition();
  if (at(TokenKind::if_word)) return if_statement();
  if (at(TokenKind::while_word)) return while_statement();
  if (at(TokenKind::try_word)) return try_statement();
  if (at_match_statement()) return match_statement();
  const std::uint32_t line = token().line;
  const bool is_async = accept(TokenKind::async_word);
  if (accept(TokenKind::for_word)) return for_statement(line);
  if (accept(TokenKind::with_word)) return with_statement(line);
  if (is_async) fail_expecting("'def', 'for' or 'with'");
  simple_statements();
}

void StatementParser::if_statement() {
  If& chain = add<If>(StatementKind::if_chain, token().line);
  const int indent = lexer_.indent();
  lexer_.advance();
  std::vector<Branch> branches;
  do {
    branches.push_back({.condition = named_expression(), .body = block()});
  } while (accept_clause(TokenKind::elif_word, indent));
  chain.branches = arena_->copy<Branch>(branches);
  chain.otherwise = optional_clause(TokenKind::else_word, indent);
}

void StatementParser::while_statement() {
  While& loop = add<While>(StatementKind::while_loop, token().line);
  const int indent = lexer_.indent();
  lexer_.advance();
  loop.condition = named_expression();
  loop.body = block();
  loop.otherwise = optional_clause(TokenKind::else_word, indent);
}

void StatementParser::for_statement(std::uint32_t line) {
  For& loop = add<For>(StatementKind::for_loop, line);
  const int indent = lexer_.indent();
  loop.target = targets();
  expect(TokenKind::in_word, "'in'");
  loop.iterable = star_expressions();
  loop.body = block();
  loop.otherwise = optional_clause(TokenKind::else_word, indent);
}

void StatementParser::try_statement() {
  Try& attempt = add<Try>(StatementKind::try_block, token().line);
  const int indent = lexer_.indent();
  lexer_.advance();
  attempt.body = block();
  std::vector<Handler> handlers;
  while (accept_clause(TokenKind::except_word, indent)) {
    Handler& handler = handlers.emplace_back();
    attempt.catches_groups = accept(Operator::multiply);
    if (attempt.catches_groups) note_new_syntax(11, "'except*'");
    const bool has_brackets = at(TokenKind::open_paren);
    if (!at(TokenKind::colon)) handler.type = star_expressions();
    if (handler.type.is(ExpressionKind::tuple) && !has_brackets) note_new_syntax(14, "'except A, B' without brackets");
    if (accept(TokenKind::as_word)) handler.name = expect_name();
    handler.body = block();
  }
  attempt.handlers = arena_->copy<Handler>(handlers);
  attempt.otherwise = optional_clause(TokenKind::else_word, indent);
  attempt.finally = optional_clause(TokenKind::finally_word, indent);
  if (handlers.empty() && attempt.finally.empty()) fail_expecting("'except' or 'finally'");
}

void StatementParser::with_statement(std::uint32_t line) {
  With& with = add<With>(StatementKind::with, line);
  std::vector<WithItem> items = parenthesized_items();
  if (items.empty()) {
    do {
      items.push_back(with_item());
    } while (accept(TokenKind::comma));
  }
  with.items = arena_->copy<WithItem>(items);
  with.body = block();
}

/// Reads `(a as b, c):` up to the colon. If the bracket proves to open an expression, as in `(a / b).open():`, it
/// goes back and returns nothing.
std::vector<WithItem> StatementParser::parenthesized_items() {
  const Lexer start = lexer_;
  std::vector<WithItem> items;
  if (accept(TokenKind::open_paren)) {
    while (at_expression()) {
      items.push_back(with_item());
      if (!accept(TokenKind::comma)) break;
    }
    if (!items.empty() && accept(TokenKind::close_paren) && at(TokenKind::colon)) {
      if (items.front().target || items.back().target) note_new_syntax(9, "'with (A as B)' in brackets");
      return items;
    }
  }
  lexer_ = start;
  return {};
}

WithItem StatementParser::with_item() {
  return {.manager = star_expression(), .target = accept(TokenKind::as_word) ? target() : Expression{}};
}

/// No other line that starts with the name `match` ends in a colon.
bool StatementParser::at_match_statement() const {
  if (!at_soft_keyword("match")) return false;
  TokenKind last = TokenKind::name;
  for (Lexer ahead = lexer_; ahead.token().kind != TokenKind::newline; ahead.advance()) {
    last = ahead.token().kind;
    if (last == TokenKind::end) break;
  }
  return last == TokenKind::colon;
}

void StatementParser::match_statement() {
  Match& match = add<Match>(StatementKind::match, token().line);
  note_new_syntax(10, "'match'");
  const int indent = lexer_.indent();
  lexer_.advance();
  match.subject = star_named_expressions();
  expect(TokenKind::colon, "':'");
  expect(TokenKind::newline, "the end of the line");
  std::vector<Case> cases;
  do {
    if (!at_soft_keyword("case") || lexer_.indent() <= indent) fail_expecting("an indented 'case'");
    lexer_.advance();
    cases.push_back({.pattern = patterns(),
                     .guard = accept(TokenKind::if_word) ? named_expression() : Expression{},
                     .body = block()});
  } while (lexer_.indent() > indent);
  match.cases = arena_->copy<Case>(cases);
}

bool StatementParser::at_definition() const {
  return at(TokenKind::def_word) || at(TokenKind::class_word) || at(Operator::matrix_multiply) ||
         (at(TokenKind::async_word) && lexer_.peek().kind == TokenKind::def_word);
}

void StatementParser::definition() {
  const int indent = lexer_.indent();
  const std::size_t first_decorator = mark();
  while (accept(Operator::matrix_multiply)) {
    push(named_expression());
    expect(TokenKind::newline, "the end of the line");
    if (lexer_.indent() != indent || !at_definition()) fail_expecting("'def' or 'class'");
  }
  const Expressions decorators = take(first_decorator);
  if (at(TokenKind::class_word)) {
    Class& type = add<Class>(StatementKind::class_definition, token().line);
    type.decorators = decorators;
    class_definition(type);
  } else {
    Function& function = add<Function>(StatementKind::function, token().line);
    function.decorators = decorators;
    function_definition(function);
  }
}

void StatementParser::function_definition(Function& function) {
  function.is_async = accept(TokenKind::async_word);
  lexer_.advance();
  function.name = expect_name();
  function.type_parameters = type_parameters();
  expect(TokenKind::open_paren, "'('");
  const std::size_t parameters = mark();
  push_parameters(TokenKind::close_paren);
  function.parameters = take(parameters);
  expect(TokenKind::close_paren, "',' or ')'");
  if (accept(TokenKind::arrow)) function.returns = expression();
  if (!at(TokenKind::colon)) fail_expecting("':'");
  function.module = module_;
  function.depth = depth_;
  function.body_line = token().line;
  function.body_text = lexer_.skip_statement(lexer_.token_end());
  functions_.push_back(&function);
}

void StatementParser::class_definition(Class& type) {
  lexer_.advance();
  type.name = expect_name();
  type.type_parameters = type_parameters();
  const std::size_t arguments = mark();
  if (accept(TokenKind::open_paren)) push_arguments();
  type.arguments = take(arguments);
  type.body = block();
}

Expressions StatementParser::type_parameters() {
  if (!accept(TokenKind::open_bracket)) return {};
  note_new_syntax(12, "a list of type parameters");
  const std::size_t names = mark();
  while (!at(TokenKind::close_bracket)) {
    if (!accept(Operator::multiply)) accept(Operator::power);
    push(name_expression());
    if (accept(TokenKind::colon)) expression();
    if (at(TokenKind::assign)) note_new_syntax(13, "a default for a type parameter");
    if (accept(TokenKind::assign)) star_expression();
    if (!accept(TokenKind::comma)) break;
  }
  expect(TokenKind::close_bracket, "',' or ']'");
  return take(names);
}

}  // namespace dllscope::python::syntax
