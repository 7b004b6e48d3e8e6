#include "analyzer/python/runtime/letters.hpp"

#include <algorithm>

#include "analyzer/base/utf8.hpp"

namespace dllscope::python {
namespace {

bool starts_letter(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }

}  // namespace

std::size_t letter_count(std::string_view text, Kind kind) {
  const std::size_t plain = kind == Kind::bytes ? text.size() : ascii_length(text);
  return plain + static_cast<std::size_t>(std::ranges::count_if(text.substr(plain), starts_letter));
}

std::size_t letter_offset(std::string_view text, Kind kind, std::size_t letter) {
  const std::string_view start = text.substr(0, letter);
  std::size_t offset = kind == Kind::bytes ? start.size() : ascii_length(start);
  for (std::size_t passed = offset; offset < text.size() && passed < letter; ++passed) {
    for (++offset; offset < text.size() && !starts_letter(text[offset]);) ++offset;
  }
  return offset;
}

}  // namespace dllscope::python
