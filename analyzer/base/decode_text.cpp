#include "analyzer/base/decode_text.hpp"

#include <array>
#include <cerrno>
#include <cstdint>
#include <memory>
#include <utility>

#include <iconv.h>

#include "analyzer/base/utf8.hpp"

namespace dllscope {

std::optional<Decoded> to_utf8(std::string_view bytes, const std::string& encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return std::nullopt;
  const std::unique_ptr<void, decltype(&iconv_close)> closer(converter, &iconv_close);

  Decoded decoded;
  char* input = const_cast<char*>(bytes.data());  // NOLINT: iconv only reads it.
  std::array<char, 4096> buffer{};
  for (std::size_t unread = bytes.size(); unread > 0;) {
    char* output = buffer.data();
    std::size_t room = buffer.size();
    const bool misfit = iconv(converter, &input, &unread, &output, &room) == SIZE_MAX && errno != E2BIG;
    decoded.text.append(buffer.data(), buffer.size() - room);
    if (!misfit) continue;
    if (!decoded.first_misfit) decoded.first_misfit = decoded.text.size();
    append_utf8(decoded.text, replacement_character);
    const std::size_t unit = encoding.starts_with("UTF-16") && unread > 1 ? 2 : 1;
    input += unit;
    unread -= unit;
  }
  return decoded;
}

std::string decode_text(std::string bytes) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    return to_utf8(bytes, "UTF-16").value_or(Decoded{}).text;
  }
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
  return bytes;
}

}  // namespace dllscope
