#include "analyzer/python/syntax/statement_parser.hpp"

#include <utility>

#include <fmt/format.h>

#include "analyzer/python/syntax/module.hpp"

namespace dllscope::python::syntax {
namespace {

/// With more errors than this, the text is no Python.
constexpr std::size_t max_errors = 100;

bool continues_statement(TokenKind kind) {
  return kind == TokenKind::elif_word || kind == TokenKind::else_word || kind == TokenKind::except_word ||
         kind == TokenKind::finally_word;
}

Lexer lexer_for(std::string_view text, std::uint32_t line, Lexer::Start start) {
  return {text.data(), text.data() + text.size(), line, start};
}

}  // namespace

Body StatementParser::parse_module(const Module& module, Arena& arena) {
  StatementParser parser(lexer_for(module.text(), 1, Lexer::Start::of_line), module, arena, 0);
  parser.lines(no_indent, 0);
  return parser.finish();
}

Body StatementParser::parse_function_body(const Function& function, Arena& arena) {
  const Lexer lexer = lexer_for(function.body_text, function.body_line, Lexer::Start::within_line);
  StatementParser parser(lexer, *function.module, arena, function.depth + 1);
  if (parser.at(TokenKind::newline)) parser.lexer_.advance();
  if (parser.at(TokenKind::end))
    parser.first_refusal_ = parser.errors_.emplace_back(SyntaxError{function.body_line, "expected an indented block"});
  // What follows the colon on its own line passes for a line without indentation.
  parser.lines(no_indent, parser.lexer_.indent());
  return parser.finish();
}

Body StatementParser::finish() {
  const Block statements = take_statements(0);
  return {.statements = statements,
          .errors = std::move(errors_),
          .is_generator = has_yield_,
          .tree_bytes = arena_->bytes_used() - bytes_before_,
          .flaws = {std::move(first_refusal_), newest_},
          .functions = arena_->copy<const Function*>(functions_)};
}

/// Parses the lines that are indented further than `outer_indent`, and that should be by `indent`.
void StatementParser::lines(int outer_indent, int indent) {
  const int depth = depth_;
  const std::size_t operands = mark();
  while (lexer_.indent() > outer_indent && !at(TokenKind::end)) {
    const Lexer start = lexer_;
    const std::size_t statement_count = statements_.size();
    try {
      if (lexer_.indent() != indent) throw ParseFailure("the indentation matches no open block");
      if (depth_ > max_block_depth) throw ParseLimit(fmt::format("blocks nest deeper than {} levels", max_block_depth));
      statement();
    } catch (const ParseFailure& failure) {
      depth_ = depth;
      unwind(operands);
      statements_.resize(statement_count);
      recover(failure, start);
    }
  }
}

/// Goes back to the start of the statement that failed, and skims it with all its decorators and clauses.
void StatementParser::recover(const ParseFailure& failure, const Lexer& start) {
  add<Statement>(StatementKind::invalid, start.token().line);
  if (errors_.size() >= max_errors) {
    if (errors_.size() == max_errors) errors_.push_back({start.token().line, "too many errors: the rest was not read"});
    lexer_ = {lexer_.text_end(), lexer_.text_end(), 0, Lexer::Start::of_line};
    return;
  }
  errors_.push_back({lexer_.indent() == no_indent ? start.token().line : lexer_.logical_line(), failure.what()});
  if (!first_refusal_ && dynamic_cast<const ParseLimit*>(&failure) == nullptr) first_refusal_ = errors_.back();
  lexer_ = start;
  bool was_decorator = false;
  do {
    was_decorator = at(Operator::matrix_multiply);
    lexer_.skip_statement(token().start);
  } while (lexer_.indent() == start.indent() &&
           (continues_statement(token().kind) || (was_decorator && at_definition())));
}

Block StatementParser::block() {
  const int outer_indent = lexer_.indent();
  const std::size_t first = statements_.size();
  expect(TokenKind::colon, "':'");
  if (accept(TokenKind::newline)) {
    if (lexer_.indent() <= outer_indent) fail_expecting("an indented block");
    ++depth_;
    lines(outer_indent, lexer_.indent());
    --depth_;
  } else {
    simple_statements();
  }
  return take_statements(first);
}

Block StatementParser::take_statements(std::size_t from) {
  const Block taken = arena_->copy(Block(statements_).subspan(from));
  statements_.resize(from);
  return taken;
}

bool StatementParser::accept_clause(TokenKind keyword, int indent) {
  return lexer_.indent() == indent && accept(keyword);
}

Block StatementParser::optional_clause(TokenKind keyword, int indent) {
  return accept_clause(keyword, indent) ? block() : Block{};
}

}  // namespace dllscope::python::syntax
