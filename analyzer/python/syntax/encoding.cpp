#include "analyzer/python/syntax/encoding.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <cstring>

#include "analyzer/base/text.hpp"
#include "analyzer/base/utf8.hpp"

namespace dllscope::python::syntax {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

enum class Encoding : std::uint8_t { utf8, latin1, windows1252, shift_jis, double_byte, other };

std::size_t ascii_length(std::string_view text) {
  std::size_t length = 0;
  for (std::uint64_t word = 0; length + sizeof word <= text.size(); length += sizeof word) {
    std::memcpy(&word, text.data() + length, sizeof word);
    if ((word & 0x8080808080808080) != 0) break;
  }
  while (length < text.size() && (text[length] & 0x80) == 0) ++length;
  return length;
}

/// The name in a comment such as `# -*- coding: latin-1 -*-`, in lower case and without `-` and `_`.
std::string encoding_named_by(std::string_view comment) {
  const std::size_t label = std::min(comment.find("coding:"), comment.find("coding="));
  if (label == std::string_view::npos) return {};
  std::string name;
  for (const char letter : trim(comment.substr(label + std::string_view("coding:").size()))) {
    if (letter == '-' || letter == '_') continue;
    if (!is_name_character(letter)) break;
    name += letter;
  }
  return fold_case(name);
}

Encoding declared_encoding(std::string_view bytes) {
  std::string name;
  for (int line = 0; line < 2 && name.empty() && !bytes.empty(); ++line) {
    const std::string_view text = bytes.substr(0, bytes.find('\n'));
    if (!trim(text).empty() && !trim(text).starts_with('#')) break;
    name = encoding_named_by(text);
    bytes.remove_prefix(std::min(bytes.size(), text.size() + 1));
  }
  const auto starts_with_any = [&name](std::initializer_list<std::string_view> starts) {
    return std::ranges::any_of(starts, [&name](std::string_view start) { return name.starts_with(start); });
  };
  if (name.empty() || name.starts_with("utf8")) return Encoding::utf8;
  if (name == "iso88591" || name == "latin1" || name == "latin" || name == "l1") return Encoding::latin1;
  if (name == "cp1252" || name == "windows1252") return Encoding::windows1252;
  if (starts_with_any({"shiftjis", "sjis", "cp932", "ms932"})) return Encoding::shift_jis;
  if (starts_with_any({"gb", "big5", "euc", "cp936", "cp949", "cp950"})) return Encoding::double_byte;
  return Encoding::other;
}

/// Appends the character beyond ASCII that starts `bytes`, and returns its length there.
std::size_t append_character(std::string& text, std::string_view bytes, Encoding encoding) {
  constexpr std::u32string_view windows1252_from_0x80 = U"€\uFFFD‚ƒ„…†‡ˆ‰Š‹Œ\uFFFDŽ\uFFFD\uFFFD‘’“”•–—˜™š›œ\uFFFDžŸ";
  const auto lead = static_cast<unsigned char>(bytes[0]);
  if (const Character character = first_character(bytes); encoding == Encoding::utf8 && character.valid) {
    text += bytes.substr(0, character.size);
    return character.size;
  }
  if (encoding == Encoding::latin1 || encoding == Encoding::windows1252) {
    append_utf8(text, encoding == Encoding::windows1252 && lead < 0xA0 ? windows1252_from_0x80[lead - 0x80] : lead);
    return 1;
  }
  append_utf8(text, replacement_character);
  // A second byte may look like a backslash or a bracket.
  const bool leads_pair =
      encoding == Encoding::double_byte || (encoding == Encoding::shift_jis && (lead < 0xA0 || lead >= 0xE0));
  return leads_pair && bytes.size() > 1 && static_cast<unsigned char>(bytes[1]) >= '0' ? 2 : 1;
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

}  // namespace

std::string decode_source(std::string bytes) {
  const bool has_mark = bytes.starts_with(byte_order_mark);
  if (has_mark) bytes.erase(0, byte_order_mark.size());
  normalize_line_ends(bytes);
  if (ascii_length(bytes) == bytes.size()) return bytes;

  const Encoding encoding = has_mark ? Encoding::utf8 : declared_encoding(bytes);
  std::string text;
  text.reserve(bytes.size());
  for (std::string_view rest = bytes; !rest.empty();) {
    const std::size_t plain = ascii_length(rest);
    text += rest.substr(0, plain);
    rest.remove_prefix(plain);
    if (!rest.empty()) rest.remove_prefix(append_character(text, rest, encoding));
  }
  return text;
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
