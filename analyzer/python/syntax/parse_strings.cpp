#include <string>

#include "analyzer/python/syntax/encoding.hpp"
#include "analyzer/python/syntax/expression_parser.hpp"

// The lexer gives a whole f-string as one token. Here it is read again, with a lexer of its own for each field.
namespace dllscope::python::syntax {
namespace {

using Kind = ExpressionKind;

std::string_view between_quotes(const Lexer& lexer) {
  const StringForm& form = lexer.token().form;
  const std::string_view text = lexer.token_text();
  return {text.data() + text.find(form.quote) + form.quote_count(), lexer.token_end() - form.quote_count()};
}

/// Before PEP 701 an f-string was read as a plain string first.
bool needs_new_field_syntax(std::string_view field, const StringForm& form) {
  const auto has = [&](const auto& piece) { return field.find(piece) != std::string_view::npos; };
  return has('\\') || has(std::string(form.is_triple ? 3 : 1, form.quote)) || (!form.is_triple && has('\n'));
}

}  // namespace

/// A place inside adjacent string literals, and the text that they have had since their last field.
struct ExpressionParser::StringParts {
  StringForm form;
  const char* position = nullptr;
  /// The closing quotes.
  const char* end = nullptr;
  std::uint32_t line = 0;
  std::string text;

  void move_to(const char* later) {
    if (later > end) throw ParseFailure("a field of an f-string is not closed");
    line += count_lines(position, later);
    position = later;
  }
};

Expression ExpressionParser::strings() {
  const std::uint32_t line = token().line;
  const std::size_t operands = mark();
  Kind kind = token().form.is_bytes ? Kind::bytes : Kind::string;
  StringParts parts;
  for (bool is_first = true; at(TokenKind::string); is_first = false) {
    const std::string_view written = between_quotes(lexer_);
    parts.form = token().form;
    parts.line = token().line;
    if (parts.form.is_template) note_new_syntax(14, "a t-string");
    lexer_.advance();
    if (parts.form.has_fields) {
      kind = parts.form.is_template ? Kind::template_string : Kind::formatted_string;
      parts.position = written.data();
      parts.end = written.data() + written.size();
      read_text_with_fields(parts, false);
    } else if (is_first && !at(TokenKind::string) && (parts.form.is_raw || written.find('\\') == std::string::npos)) {
      return Expression::with_text(kind, line, written);
    } else {
      append_unescaped(parts.text, written, parts.form);
    }
  }
  if (kind == Kind::string || kind == Kind::bytes)
    return node_from(operands, kind, line, arena_->copy_text(parts.text));
  push_text(parts);
  return node_from(operands, kind, line);
}

/// In a format, stops at the brace that closes its field.
void ExpressionParser::read_text_with_fields(StringParts& parts, bool is_format) {
  while (true) {
    Skimmer skimmer(parts.position, lexer_.text_end());
    skimmer.skip_text_between_fields(parts.form);
    append_unescaped(parts.text, {parts.position, skimmer.position()}, parts.form);
    parts.move_to(skimmer.position());
    const char brace = *parts.position;
    if (parts.position == parts.end || (is_format && brace == '}')) return;
    if (!is_format && parts.position[1] == brace) {
      parts.text += brace;
      parts.move_to(parts.position + 2);
    } else if (brace == '{') {
      read_field(parts);
    } else {
      throw ParseFailure("an f-string has a single '}'");
    }
  }
}

void ExpressionParser::read_field(StringParts& parts) {
  limit_depth(++nesting_);
  const std::uint32_t line = parts.line;
  const Lexer outer = lexer_;
  lexer_.enter_field(parts.position + 1, line);
  const Expression value = yield_or_expressions();
  if (needs_new_field_syntax({parts.position, token().start}, parts.form))
    note_new_syntax(12, "an f-string with its own quote, a backslash or a line break in a field");
  if (at(TokenKind::assign)) note_new_syntax(8, "'=' in an f-string");
  // `{x = }` shows its own source, and then the value's repr.
  const bool shows_source = accept(TokenKind::assign);
  if (shows_source) parts.text.append(parts.position + 1, token().start);
  std::string_view conversion = accept(TokenKind::exclamation) ? expect_name().text() : "";
  const bool has_format = at(TokenKind::colon) || at(TokenKind::walrus);
  if (!has_format && !at(TokenKind::close_brace)) fail_expecting("'}'");
  if (shows_source && conversion.empty() && !has_format) conversion = "r";
  parts.move_to(token().start);
  lexer_ = outer;

  push_text(parts);
  const std::size_t operands = mark();
  push(value);
  if (has_format) {
    const std::size_t format = mark();
    parts.move_to(parts.position + 1);
    read_text_with_fields(parts, true);
    push_text(parts);
    push(node_from(format, Kind::formatted_string, line));
  }
  parts.move_to(parts.position + 1);
  push(node_from(operands, Kind::field, line, conversion));
  --nesting_;
}

void ExpressionParser::push_text(StringParts& parts) {
  if (!parts.text.empty()) push(Expression::with_text(Kind::string, parts.line, arena_->copy_text(parts.text)));
  parts.text.clear();
}

}  // namespace dllscope::python::syntax
