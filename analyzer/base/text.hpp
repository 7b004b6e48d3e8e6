#pragma once

#include <compare>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace dllscope {

/// The spelling under which Windows compares file names: each capital becomes its one small letter, so "ß" is not
/// "SS". The result has as many bytes as the text.
std::string fold_case(std::string_view text);
/// The order of the folded texts.
std::strong_ordering compare_ignoring_case(std::string_view left, std::string_view right);
bool equal_ignoring_case(std::string_view left, std::string_view right);
bool starts_with_ignoring_case(std::string_view text, std::string_view prefix);
bool ends_with_ignoring_case(std::string_view text, std::string_view suffix);

std::string_view trim(std::string_view text);
/// Keeps empty pieces.
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(std::span<const std::string> pieces, std::string_view separator);

/// Whether `text` fits `pattern`, in any letter case. `*` stands for any run of characters, `?` for one byte.
bool matches_wildcard(std::string_view pattern, std::string_view text);
bool matches_any(std::span<const std::string_view> patterns, std::string_view text);

/// The candidate that `word` most probably misspells, if any is close.
std::optional<std::string> nearest_name(std::string_view word, std::span<const std::string> candidates);

/// Lets a container keyed by std::string be searched with a view.
struct StringHash {
  using is_transparent = void;
  std::size_t operator()(std::string_view text) const { return std::hash<std::string_view>{}(text); }
};
template <typename Value>
using StringMap = std::unordered_map<std::string, Value, StringHash, std::equal_to<>>;
using StringSet = std::unordered_set<std::string, StringHash, std::equal_to<>>;

}  // namespace dllscope
