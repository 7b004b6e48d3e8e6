#pragma once

// Parses a module one statement at a time, so that an error costs only its own statement. The body of a function is
// skimmed, and parsed at its first call: see skimmer.hpp.

#include <cstdint>
#include <vector>

#include "analyzer/python/syntax/ast.hpp"
#include "analyzer/python/syntax/expression_parser.hpp"

namespace dllscope::python::syntax {

class StatementParser : ExpressionParser {
 public:
  static Body parse_module(const Module& module, Arena& arena);
  static Body parse_function_body(const Function& function, Arena& arena);

 private:
  StatementParser(const Lexer& lexer, const Module& module, Arena& arena, int depth)
      : ExpressionParser(lexer, arena), module_(&module), depth_(depth), bytes_before_(arena.bytes_used()) {}

  template <typename Form>
  Form& add(StatementKind kind, std::uint32_t line) {
    Form& statement = arena_->make<Form>();
    statement.kind = kind;
    statement.line = line;
    statements_.push_back(&statement);
    return statement;
  }
  [[nodiscard]] bool at_soft_keyword(Name word) const { return at(TokenKind::name) && token().name == word; }

  // In statement_parser.cpp: blocks, and recovery from errors.
  Body finish();
  void lines(int outer_indent, int indent);
  void recover(const ParseFailure& failure, const Lexer& start);
  /// From the colon on.
  Block block();
  Block take_statements(std::size_t from);
  /// Whether a line that is indented by `indent` starts with `keyword`, which it then passes.
  bool accept_clause(TokenKind keyword, int indent);
  Block optional_clause(TokenKind keyword, int indent);

  // In parse_compound.cpp. Each adds one statement.
  void statement();
  void if_statement();
  void while_statement();
  void for_statement(std::uint32_t line);
  void try_statement();
  void with_statement(std::uint32_t line);
  std::vector<WithItem> parenthesized_items();
  WithItem with_item();
  [[nodiscard]] bool at_match_statement() const;
  void match_statement();
  [[nodiscard]] bool at_definition() const;
  void definition();
  void function_definition(Function& function);
  void class_definition(Class& type);
  Expressions type_parameters();

  // In parse_simple.cpp.
  void simple_statements();
  void simple_statement();
  void keyword_statement(StatementKind kind);
  void push_values(StatementKind kind);
  void assignment(const Expression& first, std::uint32_t line);
  Expression name_expression();
  void expression_statement();
  void import_statement(bool is_lazy);
  std::span<const ImportedName> imported_names(bool has_from);
  std::string_view dotted_name();

  const Module* module_;
  int depth_;
  std::size_t bytes_before_;
  /// Of the blocks that are open, outermost first.
  std::vector<const Statement*> statements_;
  std::vector<SyntaxError> errors_;
  std::optional<SyntaxError> first_refusal_;
  std::vector<const Function*> functions_;
};

}  // namespace dllscope::python::syntax
