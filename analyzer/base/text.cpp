#include "analyzer/base/text.hpp"

#include <algorithm>
#include <numeric>

namespace dllscope {
namespace {

/// Lower case for the code points that UTF-8 writes in two bytes. The result takes two bytes as well.
unsigned lower_two_byte(unsigned code) {
  const bool latin = code >= 0xC0 && code <= 0xDE && code != 0xD7;
  const bool greek = code >= 0x391 && code <= 0x3AB;
  const bool cyrillic = code >= 0x410 && code <= 0x42F;
  if (latin || greek || cyrillic) return code + 0x20;
  return code >= 0x400 && code <= 0x40F ? code + 0x50 : code;
}

/// Edits between two words, where swapping neighbours counts as one.
std::size_t edit_distance(std::string_view left, std::string_view right) {
  std::vector<std::size_t> row(right.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  std::vector<std::size_t> above = row;
  std::vector<std::size_t> two_above = row;
  for (std::size_t i = 1; i <= left.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= right.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (left[i - 1] == right[j - 1] ? 0 : 1)});
      const bool swapped = i > 1 && j > 1 && left[i - 1] == right[j - 2] && left[i - 2] == right[j - 1];
      if (swapped) row[j] = std::min(row[j], two_above[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

std::string fold_case(std::string_view text) {
  std::string folded(text);
  for (std::size_t i = 0; i < folded.size(); ++i) {
    const auto lead = static_cast<unsigned char>(folded[i]);
    if (lead >= 'A' && lead <= 'Z') {
      folded[i] = static_cast<char>(lead + ('a' - 'A'));
    } else if (lead >= 0xC2 && lead <= 0xDF && i + 1 < folded.size() && (folded[i + 1] & 0xC0) == 0x80) {
      const unsigned code = lower_two_byte(((lead & 0x1FU) << 6) | (static_cast<unsigned char>(folded[i + 1]) & 0x3FU));
      folded[i] = static_cast<char>(0xC0 | (code >> 6));
      folded[++i] = static_cast<char>(0x80 | (code & 0x3F));
    }
  }
  return folded;
}

bool equal_ignoring_case(std::string_view left, std::string_view right) {
  return left.size() == right.size() && (left == right || fold_case(left) == fold_case(right));
}

bool starts_with_ignoring_case(std::string_view text, std::string_view prefix) {
  return equal_ignoring_case(text.substr(0, prefix.size()), prefix);
}

bool ends_with_ignoring_case(std::string_view text, std::string_view suffix) {
  return text.size() >= suffix.size() && equal_ignoring_case(text.substr(text.size() - suffix.size()), suffix);
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n\f\v";
  const std::size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (std::size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    pieces.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  pieces.push_back(text);
  return pieces;
}

std::string join(std::span<const std::string> pieces, std::string_view separator) {
  std::string joined;
  for (const std::string& piece : pieces) {
    if (&piece != pieces.data()) joined += separator;
    joined += piece;
  }
  return joined;
}

bool matches_wildcard(std::string_view pattern, std::string_view text) {
  const std::string wanted = fold_case(pattern);
  const std::string given = fold_case(text);
  std::size_t next = 0;
  std::size_t star = std::string::npos;
  std::size_t resume = 0;
  for (std::size_t at = 0; at < given.size();) {
    if (next < wanted.size() && wanted[next] == '*') {
      star = next++;
      resume = at;
    } else if (next < wanted.size() && (wanted[next] == '?' || wanted[next] == given[at])) {
      ++next;
      ++at;
    } else if (star != std::string::npos) {
      next = star + 1;
      at = ++resume;
    } else {
      return false;
    }
  }
  return wanted.find_first_not_of('*', next) == std::string::npos;
}

bool matches_any(std::span<const std::string_view> patterns, std::string_view text) {
  return std::ranges::any_of(patterns, [text](std::string_view pattern) { return matches_wildcard(pattern, text); });
}

std::optional<std::string> nearest_name(std::string_view word, std::span<const std::string> candidates) {
  const std::string folded = fold_case(word);
  std::optional<std::string> nearest;
  std::size_t shortest = std::max<std::size_t>(1, word.size() / 3) + 1;
  for (const std::string& candidate : candidates) {
    if (candidate.size() >= word.size() + shortest || word.size() >= candidate.size() + shortest) continue;
    if (const std::size_t distance = edit_distance(folded, fold_case(candidate)); distance < shortest) {
      shortest = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

}  // namespace dllscope
