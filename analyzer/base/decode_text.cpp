#include "analyzer/base/decode_text.hpp"

#include <string_view>

#include "analyzer/base/utf8.hpp"

namespace dllscope::input {
namespace {

bool is_high_surrogate(char32_t unit) { return (unit & ~0x3FFU) == 0xD800; }
bool is_low_surrogate(char32_t unit) { return (unit & ~0x3FFU) == 0xDC00; }

std::string from_utf16(std::string_view bytes, bool big_endian) {
  const auto unit_at = [&](std::size_t offset) -> char32_t {
    if (offset + 1 >= bytes.size()) return replacement_character;
    const auto first = static_cast<unsigned char>(bytes[offset]);
    const auto second = static_cast<unsigned char>(bytes[offset + 1]);
    return big_endian ? (first << 8) | second : (second << 8) | first;
  };
  std::string text;
  for (std::size_t offset = 0; offset < bytes.size(); offset += 2) {
    char32_t code = unit_at(offset);
    if (is_high_surrogate(code) && is_low_surrogate(unit_at(offset + 2))) {
      offset += 2;
      code = 0x10000 + ((code & 0x3FF) << 10) + (unit_at(offset) & 0x3FF);
    }
    append_utf8(text, code);
  }
  return text;
}

}  // namespace

std::string decode_text(std::string bytes) {
  if (bytes.starts_with("\xFF\xFE")) return from_utf16(std::string_view(bytes).substr(2), false);
  if (bytes.starts_with("\xFE\xFF")) return from_utf16(std::string_view(bytes).substr(2), true);
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
  return bytes;
}

}  // namespace dllscope::input
