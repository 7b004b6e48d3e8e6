#include "analyzer/input/tree/plain_code.hpp"

#include <algorithm>
#include <array>

#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/base/units.hpp"
#include "analyzer/input/byte_source.hpp"

namespace dllscope::input {
namespace {

constexpr std::uint64_t largest_package_source = 64 * kib;

/// Up to the first `#` that stands outside quotes. Both kinds of quote become one.
std::string code_of_line(std::string_view line) {
  std::string code;
  char quote = 0;
  for (const char letter : line) {
    if (letter == '#' && quote == 0) break;
    const bool is_delimiter = quote == 0 ? letter == '"' || letter == '\'' : letter == quote;
    if (is_delimiter) quote = quote == 0 ? letter : '\0';
    code += is_delimiter ? '"' : letter;
  }
  code.erase(code.find_last_not_of(" \t\r") + 1);
  return code;
}

}  // namespace

std::optional<std::string> plain_package_code(const Storage& storage, FileId id, const File& file) {
  if (!equal_ignoring_case(file_name(file.path), "__init__.py") || file.size > largest_package_source) {
    return std::nullopt;
  }
  try {
    std::string text = read_available(*storage.open(id), 0, file.size);
    if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
    std::string code;
    for (const std::string_view line : split(text, '\n')) {
      if (const std::string kept = code_of_line(line); !kept.empty()) code.append(kept).append("\n");
    }
    return code;
  } catch (const ReadError&) {
    return std::nullopt;
  }
}

bool only_declares_namespace(std::string_view code) {
  static constexpr auto declarations =
      std::to_array<std::string_view>({"", "try:", "except ImportError:", "pass", "import pkgutil",
                                       "import pkg_resources", "from pkgutil import extend_path",
                                       "__path__ = *extend_path(__path__, __name__)", "*.declare_namespace(__name__)"});
  return std::ranges::all_of(split(code, '\n'),
                             [](std::string_view line) { return matches_any(declarations, trim(line)); });
}

}  // namespace dllscope::input
