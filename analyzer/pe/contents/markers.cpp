// A DLL that is loaded by name is in no import table, but its name stands among the strings of the file that loads it.
// Each such name holds a dot, so one fast search for dots finds them all.
#include "analyzer/pe/contents/markers.hpp"

#include <algorithm>
#include <set>
#include <string_view>

#include "analyzer/base/text.hpp"

namespace dllscope::pe {
namespace {

constexpr std::size_t longest_name = 255;
constexpr std::size_t most_names = 100'000;

// The bytes of one letter.
constexpr std::size_t ascii_letter = 1;
constexpr std::size_t utf16_letter = 2;

constexpr char lower_case_bit = 0x20;

/// `%` and the braces belong to patterns such as "cudnn_%s64_9.dll".
bool is_name_letter(char letter) {
  const auto lower = static_cast<char>(letter | lower_case_bit);
  return (lower >= 'a' && lower <= 'z') || (letter >= '0' && letter <= '9') ||
         std::string_view("_-+.%{}").find(letter) != std::string_view::npos;
}

/// The ASCII letter at `at` in text of one or two bytes a letter. NUL for any other, and past the end.
char letter_at(std::string_view bytes, std::size_t at, std::size_t letter_size) {
  if (at + letter_size > bytes.size() || (letter_size == utf16_letter && bytes[at + 1] != 0)) return '\0';
  return bytes[at];
}

}  // namespace

void MarkerSearch::search(const Chunk& chunk) {
  const std::string_view owned = chunk.bytes.substr(0, std::min(chunk.end, chunk.bytes.size() - 1));
  for (std::size_t dot = owned.find('.', chunk.begin); dot != std::string_view::npos; dot = owned.find('.', dot + 1)) {
    const char next = chunk.bytes[dot + 1];
    if (next == 'd' || next == 'D') read_dll_name(chunk, dot, ascii_letter);
    if (next == '\0') read_dll_name(chunk, dot, utf16_letter);
  }
}

void MarkerSearch::read_dll_name(const Chunk& chunk, std::size_t dot, std::size_t letter_size) {
  const auto letter = [&](std::size_t at) { return letter_at(chunk.bytes, at, letter_size); };
  std::size_t end = dot + letter_size;
  for (const char expected : std::string_view("dll")) {
    if ((letter(end) | lower_case_bit) != expected) return;
    end += letter_size;
  }
  // "a.dll.mui" and the forwarder "a.dll.symbol" name no DLL, but a sentence may end in one.
  const bool ends_sentence = letter(end) == '.' && !is_name_letter(letter(end + letter_size));
  if ((is_name_letter(letter(end)) && !ends_sentence) || names_.size() == most_names) return;

  std::size_t start = dot;
  while (start >= letter_size && is_name_letter(letter(start - letter_size))) {
    start -= letter_size;
    if (dot - start > longest_name * letter_size) return;
  }
  // The last letter and the NUL of an ASCII string before it look like one more letter of UTF-16.
  if (letter_size == utf16_letter && start > 0 && start < dot && is_name_letter(chunk.bytes[start - 1])) {
    start += utf16_letter;
  }
  if (start == dot) return;
  std::string name;
  for (std::size_t at = start; at < end; at += letter_size) name += letter(at);
  names_.push_back({.name = fold_case(name), .address = chunk.address + start});
}

Markers MarkerSearch::finish(std::span<const std::uint32_t> import_names, Extent export_table) const {
  const std::set<std::uint64_t> imported(import_names.begin(), import_names.end());
  std::set<std::string> names;
  for (const auto& [name, address] : names_) {
    const bool exported = address >= export_table.start && address - export_table.start < export_table.size;
    if (!exported && !imported.contains(address)) names.insert(name);
  }
  return {.dll_names = {names.begin(), names.end()}};
}

}  // namespace dllscope::pe
