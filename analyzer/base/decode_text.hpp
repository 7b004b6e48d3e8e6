#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace dllscope {

struct Decoded {
  /// UTF-8, with U+FFFD for each byte that did not fit the encoding.
  std::string text;
  /// Where in `text` the first of those stands.
  std::optional<std::size_t> first_misfit;
};

/// `encoding` is one of iconv's names. Gives nothing if iconv does not know it.
std::optional<Decoded> to_utf8(std::string_view bytes, const std::string& encoding);

/// A text file's bytes as UTF-8 without a byte order mark. Takes UTF-8, and UTF-16 as PowerShell writes it. Line ends
/// stay as they are.
std::string decode_text(std::string bytes);

}  // namespace dllscope
