#include "tests/support/print_tree.hpp"

#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "analyzer/base/table.hpp"

namespace dllscope::testing {
namespace {

using namespace python::syntax;

// Each in the order of its enumeration.
const std::vector<std::string_view> expression_names = words(
    "- name None True False ... integer real imaginary string bytes f-string t-string field tuple list set dict pair "
    "* ** list-of set-of dict-of generator for . index slice call keyword negative positive inverted not and or "
    "binary compare conditional named await yield yield-from lambda positional parameter *parameter keyword-only "
    "**parameter");
const std::vector<std::string_view> operator_names =
    words("? + - * @ / // % ** << >> & | ^ == != < <= > >= is is-not in not-in");
const std::vector<std::string_view> statement_names = words(
    "pass break continue invalid expression return raise assert del global nonlocal type assignment augmented "
    "annotated import from if while for with try match def class");

template <typename Enum>
std::string_view name_in(const std::vector<std::string_view>& names, Enum value) {
  return names.at(static_cast<std::size_t>(value));
}

std::string in_quotes(std::string_view text) {
  std::string result = "\"";
  for (const char letter : text) {
    if (const std::size_t index = std::string_view("\\\n\r\t").find(letter); index != std::string_view::npos) {
      result += {'\\', "\\nrt"[index]};
    } else if (letter < ' ' || letter > '~') {
      result += fmt::format("\\x{:02x}", static_cast<unsigned char>(letter));
    } else {
      result += letter;
    }
  }
  return result + '"';
}

class Printer {
 public:
  explicit Printer(Lines lines) : lines_(lines) {}

  [[nodiscard]] const std::string& text() const { return text_; }

  void print(const Body& body) {
    for (const Statement* statement : body.statements) print(statement);
    for (const SyntaxError& error : body.errors) word(fmt::format("<{}: {}>", error.line, error.message));
  }

 private:
  void word(std::string_view text) {
    if (!text_.empty() && !at_opening_) text_ += ' ';
    text_ += text;
    at_opening_ = false;
  }

  void open(std::string_view head, std::uint32_t line = 0) {
    word(lines_ == Lines::shown && line != 0 ? fmt::format("({}@{}", head, line) : fmt::format("({}", head));
  }

  template <typename... Parts>
  void print_all(const Parts&... parts) {
    (print(parts), ...);
  }

  template <typename Item>
  void print(std::span<const Item> items) {
    word("[");
    at_opening_ = true;
    for (const Item& item : items) print(item);
    text_ += ']';
    at_opening_ = false;
  }

  void print(Name name) { word(name.empty() ? "-" : name.text()); }
  void print(const ImportedName& imported) { print_all(imported.name, imported.alias); }
  void print(const Branch& branch) { print_all(branch.condition, branch.body); }
  void print(const WithItem& item) { print_all(item.manager, item.target); }
  void print(const Handler& handler) { print_all(handler.type, handler.name, handler.body); }
  void print(const Case& option) { print_all(option.pattern, option.guard, option.body); }

  void print(const Expression& expression) {
    const ExpressionKind kind = expression.kind();
    if (kind == ExpressionKind::integer) {
      word(expression.integer_value() ? std::to_string(*expression.integer_value()) : "huge");
    } else if (kind == ExpressionKind::string || kind == ExpressionKind::bytes) {
      word((kind == ExpressionKind::bytes ? "b" : "") + in_quotes(expression.text()));
    } else if (kind < ExpressionKind::string) {
      word(expression ? expression.text() : "-");
    } else {
      open(name_in(expression_names, kind), kind == ExpressionKind::call ? expression.line() : 0);
      if (!expression.text().empty()) word(expression.text());
      print_operands(expression);
      text_ += ')';
    }
  }

  /// `(a + b) * c` and `a + b - c` both give one flat chain.
  void print_operands(const Expression& expression) {
    for (const Expression& operand : expression.operands()) {
      if (operand.operator_before() != Operator::none) {
        word(name_in(operator_names, operand.operator_before()));
        print(operand);
      } else if (expression.is(ExpressionKind::binary) && operand.is(ExpressionKind::binary)) {
        print_operands(operand);
      } else {
        print(operand);
      }
    }
  }

  void print(const Statement* statement) {
    open(name_in(statement_names, statement->kind), statement->line);
    if (statement->kind >= StatementKind::expression) print_parts(*statement);
    text_ += ')';
  }

  void print_parts(const Statement& statement) {
    // clang-format off
    switch (statement.kind) {
      case StatementKind::assignment: return print(statement.as<Assignment>());
      case StatementKind::augmented_assignment: return print(statement.as<AugmentedAssignment>());
      case StatementKind::annotated_assignment: return print(statement.as<AnnotatedAssignment>());
      case StatementKind::import:
      case StatementKind::import_from: return print(statement.as<Import>());
      case StatementKind::if_chain: return print(statement.as<If>());
      case StatementKind::while_loop: return print(statement.as<While>());
      case StatementKind::for_loop: return print(statement.as<For>());
      case StatementKind::with: return print(statement.as<With>());
      case StatementKind::try_block: return print(statement.as<Try>());
      case StatementKind::match: return print(statement.as<Match>());
      case StatementKind::function: return print(statement.as<Function>());
      case StatementKind::class_definition: return print(statement.as<Class>());
      default: return print(statement.as<Simple>());
    }
    // clang-format on
  }

  void print(const Simple& simple) {
    for (const Expression& value : simple.values) print(value);
  }
  void print(const Assignment& assignment) { print_all(assignment.targets, assignment.value); }
  void print(const AugmentedAssignment& assignment) {
    print_all(assignment.target, Name(name_in(operator_names, assignment.operation)), assignment.value);
  }
  void print(const AnnotatedAssignment& assignment) {
    print_all(assignment.target, assignment.annotation, assignment.value);
  }
  void print(const Import& import) {
    if (import.is_lazy) word("lazy");
    if (import.kind == StatementKind::import_from) word(std::string(import.level, '.').append(import.module));
    print(import.names);
  }
  void print(const If& chain) { print_all(chain.branches, chain.otherwise); }
  void print(const While& loop) { print_all(loop.condition, loop.body, loop.otherwise); }
  void print(const For& loop) { print_all(loop.target, loop.iterable, loop.body, loop.otherwise); }
  void print(const With& with) { print_all(with.items, with.body); }
  void print(const Try& attempt) {
    if (attempt.catches_groups) word("*");
    print_all(attempt.body, attempt.handlers, attempt.otherwise, attempt.finally);
  }
  void print(const Match& match) { print_all(match.subject, match.cases); }
  void print(const Function& function) {
    if (function.is_async) word("async");
    if (function.body().is_generator) word("generator");
    print_all(function.name, function.decorators, function.type_parameters, function.parameters, function.returns,
              function.body());
  }
  void print(const Class& type) {
    print_all(type.name, type.decorators, type.type_parameters, type.arguments, type.body);
  }

  Lines lines_;
  std::string text_;
  bool at_opening_ = false;
};

}  // namespace

std::string print_tree(const Body& body, Lines lines) {
  Printer printer(lines);
  printer.print(body);
  return printer.text();
}

}  // namespace dllscope::testing
