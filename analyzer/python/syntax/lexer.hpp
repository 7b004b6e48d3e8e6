#pragma once

#include <cstdint>
#include <string_view>

#include "analyzer/python/syntax/expression.hpp"
#include "analyzer/python/syntax/skimmer.hpp"

namespace dllscope::python::syntax {

enum class TokenKind : std::uint8_t {
  end,
  newline,
  stray_character,
  unclosed_string,

  name,
  integer,
  floating,
  imaginary,
  string,

  // These three have an `operation`.
  arithmetic,
  augmented_assign,
  comparison,

  open_paren,
  close_paren,
  open_bracket,
  close_bracket,
  open_brace,
  close_brace,
  comma,
  colon,
  semicolon,
  dot,
  ellipsis,
  assign,
  walrus,
  arrow,
  tilde,
  exclamation,

  // `match`, `case`, `type` and `lazy` are names: they are keywords only in some places.
  and_word,
  as_word,
  assert_word,
  async_word,
  await_word,
  break_word,
  class_word,
  continue_word,
  def_word,
  del_word,
  elif_word,
  else_word,
  except_word,
  false_word,
  finally_word,
  for_word,
  from_word,
  global_word,
  if_word,
  import_word,
  in_word,
  is_word,
  lambda_word,
  none_word,
  nonlocal_word,
  not_word,
  or_word,
  pass_word,
  raise_word,
  return_word,
  true_word,
  try_word,
  while_word,
  with_word,
  yield_word,
};

struct Token {
  TokenKind kind = TokenKind::end;
  Operator operation = Operator::none;
  /// Only for a string.
  StringForm form;
  std::uint32_t line = 0;
  const char* start = nullptr;
  /// Only for a name.
  Name name;
};

std::uint32_t count_lines(const char* start, const char* stop);

/// Makes one token at a time, and never fails: bad text gives a token that no rule accepts. A copy looks ahead.
/// There are no tokens for indentation; the parser compares the `indent` of lines.
class Lexer {
 public:
  enum class Start : std::uint8_t { of_line, within_line };

  /// The text must end in "\n".
  Lexer(const char* position, const char* text_end, std::uint32_t line, Start start);

  [[nodiscard]] const Token& token() const { return token_; }
  [[nodiscard]] std::string_view token_text() const { return {token_.start, position_}; }
  [[nodiscard]] const char* token_end() const { return position_; }
  [[nodiscard]] const char* text_end() const { return end_; }
  /// Of the logical line that holds the token: its indentation, and the number of its first physical line.
  [[nodiscard]] int indent() const { return indent_; }
  [[nodiscard]] std::uint32_t logical_line() const { return logical_line_; }

  void advance();
  [[nodiscard]] Token peek() const;
  /// Goes on from just after the `{` of an f-string.
  void enter_field(const char* position, std::uint32_t line);
  /// From the start or the end of the token, passes the logical line and the lines under it. Returns that text.
  std::string_view skip_statement(const char* from);

 private:
  void start_line();
  void skip_space();
  TokenKind read_token();
  TokenKind read_word();
  TokenKind read_number();
  TokenKind read_string(const StringForm& form);
  TokenKind read_punctuation();
  TokenKind arithmetic_token(Operator operation);
  TokenKind comparison_token(Operator operation);
  TokenKind bracket(TokenKind kind, int change);
  bool accept(char letter);

  const char* position_;
  const char* end_;
  std::uint32_t line_;
  std::uint32_t logical_line_;
  int indent_ = 0;
  int brackets_ = 0;
  Token token_;
};

}  // namespace dllscope::python::syntax
