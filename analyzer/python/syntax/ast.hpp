#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analyzer/python/syntax/expression.hpp"

// The statements of Python 3.7 to 3.15. A statement is one of the structs below, chosen by its kind:
//
//   if (statement.kind == StatementKind::while_loop) run(statement.as<While>().body);
namespace dllscope::python::syntax {

/// Blocks nest no deeper than this, so code may walk them by recursion.
inline constexpr int max_block_depth = 100;

enum class StatementKind : std::uint8_t {
  pass,
  break_loop,
  continue_loop,
  /// Text that could not be parsed, with the block under it. The Body's errors say why.
  invalid,

  // Simple: the comment lists its values.
  expression,    ///< [value]
  return_value,  ///< [] or [value]
  raise,         ///< [], [exception] or [exception, cause]
  assertion,     ///< [condition] or [condition, message]
  deletion,      ///< [target...]
  global,        ///< [name...]
  nonlocal,      ///< [name...]
  type_alias,    ///< [name, value]

  assignment,            ///< Assignment
  augmented_assignment,  ///< AugmentedAssignment
  annotated_assignment,  ///< AnnotatedAssignment
  import,                ///< Import
  import_from,           ///< Import
  if_chain,              ///< If
  while_loop,            ///< While
  for_loop,              ///< For
  with,                  ///< With
  try_block,             ///< Try
  match,                 ///< Match
  function,              ///< Function
  class_definition,      ///< Class
};

struct Statement {
  StatementKind kind = StatementKind::pass;
  /// For a decorated definition: the line of `def` or `class`.
  std::uint32_t line = 0;

  template <typename Form>
  [[nodiscard]] const Form& as() const {
    return static_cast<const Form&>(*this);
  }
};

using Block = std::span<const Statement* const>;
struct Function;

struct SyntaxError {
  std::uint32_t line = 0;
  std::string message;
};

/// Syntax that older Pythons refuse.
struct NewSyntax {
  /// Of the first version that has it.
  int minor = 0;
  std::uint32_t line = 0;
  std::string_view feature;
};

/// Why CPython might refuse a source.
struct Flaws {
  /// Not one that is only about our limits.
  std::optional<SyntaxError> first_error;
  NewSyntax newest;
};

/// The statements of a module or a function.
struct Body {
  Block statements;
  std::vector<SyntaxError> errors;
  /// Whether it holds a `yield` of its own.
  bool is_generator = false;
  /// The memory of its nodes, without the bodies of its functions.
  std::size_t tree_bytes = 0;
  Flaws flaws;
  /// The functions that it defines, also in classes and other blocks.
  std::span<const Function* const> functions;
};

struct Simple : Statement {
  Expressions values;
};

/// `a = b = value`
struct Assignment : Statement {
  Expressions targets;
  Expression value;
};

struct AugmentedAssignment : Statement {
  Expression target;
  Operator operation = Operator::none;
  Expression value;
};

struct AnnotatedAssignment : Statement {
  Expression target;
  Expression annotation;
  /// May be absent.
  Expression value;
};

struct ImportedName {
  /// Dotted after `import`; one word or "*" after `from`.
  Name name;
  /// Empty without `as`.
  Name alias;
};

struct Import : Statement {
  /// What stands between `from` and `import`: the number of leading dots, and the rest.
  std::uint32_t level = 0;
  std::string_view module;
  std::span<const ImportedName> names;
  bool is_lazy = false;
};

struct Branch {
  Expression condition;
  Block body;
};

/// `if`, with a further branch for each `elif`.
struct If : Statement {
  std::span<const Branch> branches;
  Block otherwise;
};

struct While : Statement {
  Expression condition;
  Block body;
  Block otherwise;
};

struct For : Statement {
  Expression target;
  Expression iterable;
  Block body;
  Block otherwise;
};

struct WithItem {
  Expression manager;
  /// May be absent.
  Expression target;
};

struct With : Statement {
  std::span<const WithItem> items;
  Block body;
};

struct Handler {
  /// Absent in a bare `except`.
  Expression type;
  Name name;
  Block body;
};

struct Try : Statement {
  Block body;
  std::span<const Handler> handlers;
  Block otherwise;
  Block finally;
  /// `except*`
  bool catches_groups = false;
};

struct Case {
  /// The expression that it looks like: a name captures, a call matches a class, `|` gives alternatives.
  Expression pattern;
  /// May be absent.
  Expression guard;
  Block body;
};

struct Match : Statement {
  Expression subject;
  std::span<const Case> cases;
};

struct Definition : Statement {
  Name name;
  Expressions decorators;
  /// Their names. Bounds and defaults are dropped, since Python evaluates them only on request.
  Expressions type_parameters;
};

struct Class : Definition {
  /// Bases and keywords, as in a call.
  Expressions arguments;
  Block body;
};

class Module;

struct Function : Definition {
  Expressions parameters;
  /// May be absent.
  Expression returns;
  bool is_async = false;

  /// The body as written, from just after the colon, and the line of that colon.
  std::string_view body_text;
  std::uint32_t body_line = 0;
  /// The number of blocks around it.
  int depth = 0;
  const Module* module = nullptr;
  mutable std::atomic<const Body*> parsed_body = nullptr;

  /// Parses it on the first call. Safe to call from several threads.
  [[nodiscard]] const Body& body() const;
};

}  // namespace dllscope::python::syntax
