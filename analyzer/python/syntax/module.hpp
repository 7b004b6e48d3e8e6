#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "analyzer/python/syntax/ast.hpp"

namespace dllscope::python::syntax {

/// A parsed source. It owns the text and the tree, and threads may share it. Parsing never throws: a statement that
/// cannot be parsed becomes an `invalid` one and an entry in the errors.
class Module {
 public:
  /// From the bytes of a file, in the encoding that they declare.
  static std::unique_ptr<const Module> from_file(std::string bytes);
  /// The same without its docstrings, and with what is wrong with its text.
  static std::unique_ptr<const Module> from_module_file(std::string bytes);
  /// From UTF-8 text, as `exec` takes it. For `eval`, expect one `expression` statement.
  static std::unique_ptr<const Module> from_text(std::string text);

  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;
  ~Module();

  [[nodiscard]] const Body& body() const { return body_; }
  /// Those of the body and of all functions. The first call parses the functions, and keeps no tree.
  [[nodiscard]] const Flaws& all_flaws() const;
  /// What makes CPython refuse the file before it parses it.
  [[nodiscard]] const std::optional<SyntaxError>& text_error() const { return text_error_; }
  /// In UTF-8, with "\n" ending each line.
  [[nodiscard]] std::string_view text() const { return text_; }

 private:
  friend struct Function;
  struct Storage;

  explicit Module(std::string text);
  const Body& parse_body(const Function& function) const;

  std::string text_;
  std::unique_ptr<Storage> storage_;
  Body body_;
  std::optional<SyntaxError> text_error_;
};

/// The same code on the same lines, in about half the bytes: docstrings are emptied, lines of comment are blank, and
/// tabs indent where they can. The text must end in "\n".
std::string condense(std::string_view text);

}  // namespace dllscope::python::syntax
