#include "analyzer/base/purl.hpp"

#include <fmt/format.h>

namespace dllscope {

std::string purl_with_version(std::string_view purl, std::string_view version) {
  return version.empty() ? std::string(purl) : fmt::format("{}@{}", purl, percent_encoded(version));
}

std::string percent_encoded(std::string_view text, std::string_view kept) {
  constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-_~";
  std::string encoded;
  for (const char letter : text) {
    if (plain.find(letter) != std::string_view::npos || kept.find(letter) != std::string_view::npos) {
      encoded += letter;
    } else {
      encoded += fmt::format("%{:02X}", static_cast<unsigned char>(letter));
    }
  }
  return encoded;
}

}  // namespace dllscope
