#pragma once

#include <optional>
#include <string_view>

// Most Python source lies in functions that no import calls. To find where one ends, it is enough to follow strings,
// comments and brackets, which is several times faster than making tokens:
//
//   def f():
//       x = [
//   1]            # indented less, but inside brackets
//       y = """
//   """           # likewise, inside a string
//   z = 2         # the end of f
namespace dllscope::python::syntax {

constexpr bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// Any character beyond ASCII counts as a letter.
constexpr bool is_name_character(char letter) {
  const auto byte = static_cast<unsigned char>(letter);
  return static_cast<unsigned>((byte | 0x20) - 'a') < 26 || is_digit(letter) || letter == '_' || byte >= 0x80;
}

/// What a string literal's prefix and opening quotes say.
struct StringForm {
  char quote = '"';
  bool is_triple = false;
  bool is_raw = false;
  bool is_bytes = false;
  bool is_template = false;
  /// An f-string or a t-string.
  bool has_fields = false;

  [[nodiscard]] int quote_count() const { return is_triple ? 3 : 1; }
};

/// Empty if `prefix` is some other word, as in `if"a"`. `quote` points at the first opening quote.
std::optional<StringForm> string_form(std::string_view prefix, const char* quote);

/// The indentation of the end of the text: less than that of any line.
inline constexpr int no_indent = -1;
inline constexpr int tab_width = 8;

/// Moves forwards through source text. The text must end in "\n", which spares the inner loops a bounds check.
class Skimmer {
 public:
  Skimmer(const char* position, const char* end) : begin_(position), position_(position), end_(end) {}

  [[nodiscard]] const char* position() const { return position_; }

  /// From the start of a line, passes blank lines, comments and indentation. Returns the width of that indentation.
  int skip_to_code();
  /// From within a statement that is indented by `indent`, passes its line and all lines that are indented further.
  /// Stops at the start of a line.
  void skip_statement(int indent);
  /// Likewise, without the lines under it.
  void skip_logical_line(int indent);
  /// Stops before the "\n".
  void skip_comment();
  /// From the opening quotes, passes the closing ones. False if there are none.
  bool skip_string(const StringForm& form) { return skip_nested_string(form, 0); }
  /// Inside a string with fields, stops at a brace or where the string ends.
  void skip_text_between_fields(const StringForm& form);

  /// Passes the next string literal and returns what stands between its quotes, undecoded. Empty at the end.
  std::optional<std::string_view> next_string();

 private:
  int skip_indentation();
  void skip_plain_code();
  [[nodiscard]] bool next_line_must_start_statement(int indent) const;

  [[nodiscard]] StringForm form_at_quote() const;
  [[nodiscard]] bool at_closing_quotes(const StringForm& form) const;
  bool skip_nested_string(const StringForm& form, int depth);
  void skip_short_text(char quote);
  void skip_long_text(const StringForm& form);
  bool skip_text_with_fields(const StringForm& form, int depth, bool is_format);
  bool skip_field(const StringForm& form, int depth);

  const char* begin_;
  const char* position_;
  const char* end_;
};

}  // namespace dllscope::python::syntax
