#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace dllscope {

inline constexpr char32_t replacement_character = 0xFFFD;

struct Character {
  /// The code point, or the first byte if it is not valid.
  char32_t code = 0;
  std::size_t size = 1;
  bool valid = true;
};

/// The number of bytes before the first that is not ASCII.
std::size_t ascii_length(std::string_view text);
inline bool is_ascii(std::string_view text) { return ascii_length(text) == text.size(); }
bool is_valid_utf8(std::string_view text);

/// The character with which a text that is not empty begins.
Character first_character(std::string_view text);

/// A surrogate, or a code beyond Unicode, gives the replacement character.
void append_utf8(std::string& text, char32_t code);

/// Valid UTF-8 on one line that cannot steer a terminal: control characters, characters that reorder text and stray
/// bytes are written as escapes, such as `\x1b`.
std::string printable(std::string_view text);

/// The terminal columns that printable text takes.
std::size_t display_width(std::string_view text);

}  // namespace dllscope
