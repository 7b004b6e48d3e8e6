#include "gate/nesting.hpp"

#include <algorithm>
#include <cstddef>

#include <fmt/format.h>

#include "analyzer/base/errors.hpp"

namespace dllscope::gate {
namespace {

/// The position of the last quote of the string that starts at `start`.
std::size_t end_of_string(std::string_view text, std::size_t start) {
  const char quote = text[start];
  const std::string_view triple = quote == '"' ? R"(""")" : "'''";
  const std::string_view delimiter = text.substr(start).starts_with(triple) ? triple : triple.substr(0, 1);
  std::size_t at = start + delimiter.size();
  while (at < text.size() && !text.substr(at).starts_with(delimiter)) at += quote == '"' && text[at] == '\\' ? 2 : 1;
  // A string in three quotes may end with further ones of its own.
  return delimiter == triple ? std::min(text.find_first_not_of(quote, at), text.size()) - 1 : at;
}

}  // namespace

void refuse_deep_nesting(std::string_view text) {
  constexpr std::ptrdiff_t deepest = 64;
  std::ptrdiff_t depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '"' || letter == '\'') at = end_of_string(text, at);
    if (letter == '#') at = std::min(text.find('\n', at), text.size());
    if ((letter == ']' || letter == '}') && depth > 0) --depth;
    if (letter == '[' || letter == '{') ++depth;
    if (depth > deepest) throw ReadError(fmt::format("it nests more than {} levels deep", deepest));
  }
}

}  // namespace dllscope::gate
