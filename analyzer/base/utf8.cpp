#include "analyzer/base/utf8.hpp"

#include <array>
#include <cstdint>

#include <fmt/format.h>

namespace dllscope {
namespace {

bool within(char32_t code, char32_t first, char32_t last) { return code >= first && code <= last; }

bool is_control(char32_t code) { return code < 0x20 || within(code, 0x7F, 0x9F); }

/// Line separators and the marks that change the direction of text.
bool rearranges_text(char32_t code) {
  return within(code, 0x200E, 0x200F) || within(code, 0x2028, 0x202E) || within(code, 0x2066, 0x2069);
}

std::size_t columns_of(char32_t code) {
  if (within(code, 0x300, 0x36F) || within(code, 0x200B, 0x200D) || within(code, 0xFE00, 0xFE0F)) return 0;
  const bool east_asian = within(code, 0x1100, 0x115F) || within(code, 0x2E80, 0xA4CF) ||
                          within(code, 0xAC00, 0xD7A3) || within(code, 0xF900, 0xFAFF) ||
                          within(code, 0xFF00, 0xFF60) || within(code, 0x20000, 0x3FFFD);
  return east_asian || within(code, 0x1F300, 0x1FAFF) ? 2 : 1;
}

}  // namespace

Character first_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0x80) return {lead};
  const Character stray{.code = lead, .valid = false};
  const std::size_t size = lead >= 0xF0 ? 4 : (lead >= 0xE0 ? 3 : 2);
  if (lead < 0xC0 || lead > 0xF4 || text.size() < size) return stray;
  char32_t code = lead & (0x7FU >> size);
  for (const char next : text.substr(1, size - 1)) {
    if ((next & 0xC0) != 0x80) return stray;
    code = (code << 6) | (static_cast<unsigned char>(next) & 0x3FU);
  }
  constexpr std::array<char32_t, 5> smallest = {0, 0, 0x80, 0x800, 0x10000};
  if (!within(code, smallest[size], 0x10FFFF) || within(code, 0xD800, 0xDFFF)) return stray;
  return {code, size};
}

void append_utf8(std::string& text, char32_t code) {
  if (code > 0x10FFFF || within(code, 0xD800, 0xDFFF)) code = replacement_character;
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  int continuations = 1;
  if (code >= 0x800) continuations = code < 0x10000 ? 2 : 3;
  text += static_cast<char>((0xFF80U >> continuations) | (code >> (6 * continuations)));
  while (continuations-- > 0) text += static_cast<char>(0x80 | ((code >> (6 * continuations)) & 0x3F));
}

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const Character character = first_character(text);
    if (!character.valid || is_control(character.code)) {
      result += fmt::format("\\x{:02x}", static_cast<std::uint32_t>(character.code));
    } else if (rearranges_text(character.code)) {
      result += fmt::format("\\u{:04x}", static_cast<std::uint32_t>(character.code));
    } else {
      result += text.substr(0, character.size);
    }
    text.remove_prefix(character.size);
  }
  return result;
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) {
    const Character character = first_character(text);
    width += columns_of(character.code);
    text.remove_prefix(character.size);
  }
  return width;
}

}  // namespace dllscope
