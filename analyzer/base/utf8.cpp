#include "analyzer/base/utf8.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

#include <fmt/format.h>
#include <utf8proc.h>

namespace dllscope {
namespace {

bool within(char32_t code, char32_t first, char32_t last) { return code >= first && code <= last; }

bool is_control(char32_t code) { return code < 0x20 || within(code, 0x7F, 0x9F); }

/// Line separators and the marks that change the direction of text.
bool rearranges_text(char32_t code) {
  return within(code, 0x200E, 0x200F) || within(code, 0x2028, 0x202E) || within(code, 0x2066, 0x2069);
}

}  // namespace

std::size_t ascii_length(std::string_view text) {
  std::size_t length = 0;
  for (std::uint64_t word = 0; length + sizeof word <= text.size(); length += sizeof word) {
    std::memcpy(&word, text.data() + length, sizeof word);
    if ((word & 0x8080808080808080) != 0) break;
  }
  while (length < text.size() && (text[length] & 0x80) == 0) ++length;
  return length;
}

bool is_valid_utf8(std::string_view text) {
  for (text.remove_prefix(ascii_length(text)); !text.empty(); text.remove_prefix(ascii_length(text))) {
    const Character character = first_character(text);
    if (!character.valid) return false;
    text.remove_prefix(character.size);
  }
  return true;
}

Character first_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0x80) return {lead};
  utf8proc_int32_t code = 0;
  const utf8proc_ssize_t size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                                 static_cast<utf8proc_ssize_t>(text.size()), &code);
  if (size < 0) return {.code = lead, .valid = false};
  return {static_cast<char32_t>(code), static_cast<std::size_t>(size)};
}

void append_utf8(std::string& text, char32_t code) {
  if (!utf8proc_codepoint_valid(static_cast<utf8proc_int32_t>(code))) code = replacement_character;
  std::array<utf8proc_uint8_t, 4> bytes{};
  const utf8proc_ssize_t size = utf8proc_encode_char(static_cast<utf8proc_int32_t>(code), bytes.data());
  text.append(reinterpret_cast<const char*>(bytes.data()), static_cast<std::size_t>(size));
}

namespace {

/// CI services take "##[error]", "##vso[...]" and the like for commands, wherever in a line they stand.
bool starts_log_command(std::string_view text) {
  constexpr std::size_t longest_start = 16;
  if (!text.starts_with("##")) return false;
  const std::string_view rest = text.substr(2, longest_start);
  return rest.substr(std::min(rest.find_first_not_of("abcdefghijklmnopqrstuvwxyz"), rest.size())).starts_with('[');
}

}  // namespace

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const Character character = first_character(text);
    if (!character.valid || is_control(character.code) || starts_log_command(text)) {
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
    width += static_cast<std::size_t>(utf8proc_charwidth(static_cast<utf8proc_int32_t>(character.code)));
    text.remove_prefix(character.size);
  }
  return width;
}

}  // namespace dllscope
