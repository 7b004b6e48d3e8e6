#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "analyzer/base/units.hpp"
#include "analyzer/python/syntax/arena.hpp"
#include "analyzer/python/syntax/ast.hpp"
#include "analyzer/python/syntax/expression.hpp"
#include "analyzer/python/syntax/lexer.hpp"

namespace dllscope::python::syntax {

/// Of one module, with the function bodies that have been parsed.
inline constexpr std::uint64_t max_tree_size = 128 * mib;

/// Abandons the statement that is being parsed.
struct ParseFailure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The code may be sound, but is beyond one of our limits.
struct ParseLimit : ParseFailure {
  using ParseFailure::ParseFailure;
};

/// Parses by recursive descent. Its methods are named after the rules of Python's grammar, and throw ParseFailure.
/// It accepts a little more than Python does: it is there to understand code, not to judge it.
class ExpressionParser {
 protected:
  ExpressionParser(const Lexer& lexer, Arena& arena) : lexer_(lexer), arena_(&arena) {}

  [[nodiscard]] const Token& token() const { return lexer_.token(); }
  [[nodiscard]] bool at(TokenKind kind) const { return token().kind == kind; }
  [[nodiscard]] bool at(Operator operation) const {
    return at(TokenKind::arithmetic) && token().operation == operation;
  }
  [[nodiscard]] bool at_expression() const;
  template <typename KindOrOperator>
  bool accept(KindOrOperator wanted) {
    if (!at(wanted)) return false;
    limit_size();
    lexer_.advance();
    return true;
  }
  void expect(TokenKind kind, std::string_view description);
  Name expect_name();
  [[noreturn]] void fail_expecting(std::string_view description) const;

  // Operands wait on a stack until their number is known. A mark is the height of that stack.
  [[nodiscard]] std::size_t mark() const { return operand_stack_.size(); }
  void push(const Expression& operand) {
    limit_size();
    operand_stack_.push_back(operand);
  }
  Expressions take(std::size_t from_mark);
  /// Forgets what a failed rule left behind.
  void unwind(std::size_t to_mark);

  /// What may stand on either side of `=`: `a`, `a, *b` or `yield a`.
  Expression yield_or_expressions();
  Expression star_expressions();
  Expression star_expression();
  Expression star_named_expressions();
  /// May be starred too.
  Expression named_expression();
  Expression expression();
  Expression targets();
  Expression target();
  Expression patterns();
  /// From after the opening bracket to after the closing one.
  void push_arguments();
  /// Stops before `closer`.
  void push_parameters(TokenKind closer);

  /// The code at the current token needs at least this minor version of Python 3.
  void note_new_syntax(int minor, std::string_view feature) {
    if (minor > newest_.minor) newest_ = {minor, token().line, feature};
  }

  NewSyntax newest_;
  Lexer lexer_;
  Arena* arena_;
  bool has_yield_ = false;

 private:
  using Rule = Expression (ExpressionParser::*)();

  void limit_size() const {
    if (arena_->bytes_used() + operand_stack_.size() * sizeof(Expression) > max_tree_size) fail_for_size();
  }
  [[noreturn]] static void fail_for_size();
  static void limit_depth(int depth);
  /// Every cycle among the rules goes through here, which bounds the recursion.
  Expression nested(Rule rule);
  Expression node(ExpressionKind kind, std::uint32_t line, std::initializer_list<Expression> operands, Name name = {});
  Expression node_from(std::size_t from_mark, ExpressionKind kind, std::uint32_t line, std::string_view text = {});
  Expression prefixed(ExpressionKind kind, Rule operand);
  Expression tuple_of(Rule item);
  Expression chain_of(Rule operand, TokenKind separator, ExpressionKind kind);

  // In parse_operators.cpp, from the loosest to the tightest.
  Expression yield();
  Expression pattern();
  Expression lambda();
  Expression parameter(ExpressionKind kind, bool may_be_annotated);
  Expression disjunction();
  Expression conjunction();
  Expression inversion();
  Expression comparison();
  Operator accept_comparison();
  Expression bitwise_or();
  Expression arithmetic(int lowest_precedence);
  Expression factor();

  // In parse_primaries.cpp.
  Expression primary();
  Expression argument();
  Expression slices();
  Expression slice();
  Expression atom();
  Expression leaf(ExpressionKind kind);
  Expression parenthesized();
  Expression list_display();
  Expression brace_display();
  Expression dict_item();
  Expression display(const Expression& first, Rule item, ExpressionKind plain, ExpressionKind with_clauses,
                     std::uint32_t line);
  [[nodiscard]] bool at_for_clause() const { return at(TokenKind::for_word) || at(TokenKind::async_word); }
  Expression comprehension(const Expression& item, ExpressionKind kind, std::uint32_t line);

  // In parse_strings.cpp.
  struct StringParts;
  Expression strings();
  void read_text_with_fields(StringParts& parts, bool is_format);
  void read_field(StringParts& parts);
  void push_text(StringParts& parts);

  std::vector<Expression> operand_stack_;
  int nesting_ = 0;
  bool in_pattern_ = false;
};

}  // namespace dllscope::python::syntax
