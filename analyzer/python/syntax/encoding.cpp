#include "analyzer/python/syntax/encoding.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <cstring>
#include <utility>
#include <vector>

#include "analyzer/base/decode_text.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/base/utf8.hpp"
#include "analyzer/python/syntax/lexer.hpp"

namespace dllscope::python::syntax {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// Python's names of encodings that iconv lacks or takes otherwise: its Shift JIS reads a backslash as a yen sign.
constexpr auto iconv_names = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"utf8", "utf-8"},
    {"latin-1", "latin1"},
    {"latin", "latin1"},
    {"mbcs", "cp1252"},
    {"mac-roman", "macroman"},
    {"shift-jis", "cp932"},
    {"shiftjis", "cp932"},
    {"sjis", "cp932"},
    {"ms932", "cp932"},
});

/// The name in a comment such as `# -*- coding: latin-1 -*-`, in lower case and with `-` for `_`.
std::string encoding_named_by(std::string_view comment) {
  const std::size_t label = std::min(comment.find("coding:"), comment.find("coding="));
  if (label == std::string_view::npos) return {};
  std::string name;
  for (const char letter : trim(comment.substr(label + std::string_view("coding:").size()))) {
    if (letter != '-' && !is_name_character(letter)) break;
    name += letter == '_' ? '-' : letter;
  }
  return fold_case(name);
}

/// The encoding that the first two lines declare, by iconv's name.
std::string declared_encoding(std::string_view bytes) {
  std::string name;
  for (int line = 0; line < 2 && name.empty() && !bytes.empty(); ++line) {
    const std::string_view text = bytes.substr(0, bytes.find('\n'));
    if (!trim(text).empty() && !trim(text).starts_with('#')) break;
    name = encoding_named_by(text);
    bytes.remove_prefix(std::min(bytes.size(), text.size() + 1));
  }
  if (name.empty() || name.starts_with("utf-8-")) return "utf-8";
  for (const auto& [in_python, in_iconv] : iconv_names) {
    if (name == in_python) return std::string(in_iconv);
  }
  return name;
}

/// Appends what a numeric escape stands for, and returns the number of its digits: 0 if it has too few.
std::size_t append_number(std::string& value, std::string_view digits, int base, std::size_t fewest, bool is_byte) {
  std::uint32_t number = 0;
  const auto count = static_cast<std::size_t>(
      std::from_chars(digits.data(), digits.data() + digits.size(), number, base).ptr - digits.data());
  if (count < fewest) return 0;
  if (is_byte) {
    value += static_cast<char>(number);
  } else {
    append_utf8(value, number);
  }
  return count;
}

/// Takes the text after a backslash. Returns the length of the escape, or 0 if it is none.
std::size_t append_escape(std::string& value, std::string_view text, bool is_bytes) {
  constexpr std::string_view letters = "\\'\"abfnrtv";
  constexpr std::string_view meanings = "\\'\"\a\b\f\n\r\t\v";
  const char letter = text[0];
  if (letter == '\n') return 1;
  if (const std::size_t index = letters.find(letter); index != std::string_view::npos) {
    value += meanings[index];
    return 1;
  }
  if (is_digit(letter)) return append_number(value, text.substr(0, 3), 8, 1, is_bytes);
  if (letter == 'x' || (!is_bytes && (letter == 'u' || letter == 'U'))) {
    const std::size_t digits = std::size_t{2} << std::string_view("xuU").find(letter);
    return append_number(value, text.substr(1, digits), 16, digits, is_bytes) != 0 ? digits + 1 : 0;
  }
  if (is_bytes || !text.starts_with("N{")) return 0;
  append_utf8(value, replacement_character);
  return std::min(text.find('}'), text.size() - 1) + 1;
}

std::uint32_t line_at(std::string_view text, const char* position) { return count_lines(&text.front(), position) + 1; }

/// CPython decodes UTF-8 piece by piece,  and so never looks at a comment.
const char* first_misfit_in_strings(std::string_view bytes) {
  Skimmer skimmer(bytes.data(), bytes.data() + bytes.size());
  while (const std::optional<std::string_view> literal = skimmer.next_string()) {
    if (!is_valid_utf8(*literal)) return literal->data();
  }
  return nullptr;
}

/// Each line must compare with the open blocks alike whether a tab is eight columns wide or one.
const char* first_ambiguous_indent(std::string_view text) {
  const char* const end = text.data() + text.size();
  std::vector<std::pair<int, std::ptrdiff_t>> open{{0, 0}};
  for (Skimmer skimmer(&text.front(), end); skimmer.position() < end;) {
    const int wide = skimmer.skip_to_code();
    if (wide == no_indent) break;
    const char* start = skimmer.position();
    while (start != text.data() && (start[-1] == ' ' || start[-1] == '\t')) --start;
    const std::ptrdiff_t narrow = skimmer.position() - start;
    while (wide < open.back().first) open.pop_back();
    if (wide == open.back().first ? narrow != open.back().second : narrow <= open.back().second) return start;
    if (wide > open.back().first) open.emplace_back(wide, narrow);
    skimmer.skip_logical_line(wide);
  }
  return nullptr;
}

}  // namespace

std::optional<SyntaxError> find_text_error(std::string_view text) {
  if (const std::size_t null = text.find('\0'); null != std::string_view::npos)
    return SyntaxError{line_at(text, &text[null]), "source code cannot contain null bytes"};
  const char* const line = text.find('\t') != std::string_view::npos ? first_ambiguous_indent(text) : nullptr;
  if (line == nullptr) return std::nullopt;
  return SyntaxError{line_at(text, line), "inconsistent use of tabs and spaces in indentation"};
}

std::string decode_source(std::string bytes, std::optional<SyntaxError>* error) {
  const bool has_mark = bytes.starts_with(byte_order_mark);
  if (has_mark) bytes.erase(0, byte_order_mark.size());
  normalize_line_ends(bytes);
  const std::string encoding = has_mark ? "utf-8" : declared_encoding(bytes);
  if (encoding == "utf-8" ? is_valid_utf8(bytes) : is_ascii(bytes)) return bytes;
  Decoded decoded = to_utf8(bytes, encoding).value_or(Decoded{.text = bytes});
  const char* const misfit = error != nullptr && encoding == "utf-8" ? first_misfit_in_strings(bytes) : nullptr;
  if (misfit != nullptr) {
    *error = {line_at(bytes, misfit), "the file is not in UTF-8, and declares no other encoding"};
  } else if (error != nullptr && decoded.first_misfit && encoding.ends_with("ascii")) {
    *error = {line_at(decoded.text, &decoded.text[*decoded.first_misfit]), "the file is not in ASCII, as it declares"};
  }
  return std::move(decoded.text);
}

void normalize_line_ends(std::string& text) {
  std::size_t kept = text.find('\r');
  for (std::size_t from = kept; from < text.size();) {
    // `from` is at a "\r". It goes, or stands in for the "\n" that does not follow it.
    if (text[from + 1] == '\n') {
      ++from;
    } else {
      text[from] = '\n';
    }
    const std::size_t next = std::min(text.find('\r', from), text.size());
    std::memmove(&text[kept], &text[from], next - from);
    kept += next - from;
    from = next;
  }
  if (kept != std::string::npos) text.resize(kept);
  if (!text.ends_with('\n')) text += '\n';
}

void append_unescaped(std::string& value, std::string_view text, const StringForm& form) {
  while (!form.is_raw) {
    const std::size_t backslash = text.find('\\');
    if (backslash == std::string_view::npos || backslash + 1 == text.size()) break;
    value += text.substr(0, backslash);
    text.remove_prefix(backslash + 1);
    const std::size_t length = append_escape(value, text, form.is_bytes);
    if (length == 0) value += '\\';
    text.remove_prefix(length);
  }
  value += text;
}

}  // namespace dllscope::python::syntax
