#include "analyzer/pe/startup/module_names.hpp"

#include <algorithm>
#include <string_view>

#include "analyzer/base/text.hpp"
#include "analyzer/pe/contents/chunks.hpp"

namespace dllscope::pe {
namespace {

constexpr std::size_t most_names = 20'000;
/// Any data is full of shorter runs of letters.
constexpr std::size_t shortest_name = 3;

bool starts_identifier(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || letter == '_';
}

}  // namespace

bool is_module_name(std::string_view text) {
  char previous = '.';
  for (const char letter : text) {
    const bool is_digit = letter >= '0' && letter <= '9';
    if (letter == '.' ? previous == '.' : !is_digit && !starts_identifier(letter)) return false;
    previous = letter;
  }
  return previous != '.' && text.size() <= longest_module_name;
}

std::optional<std::string> module_name_at(const Image& image, std::uint64_t address) {
  std::optional<std::string> text = image.string(address, longest_module_name);
  return text && is_module_name(*text) ? text : std::nullopt;
}

std::vector<CompiledImport> find_untraced_names(const Image& image) {
  std::vector<CompiledImport> found;
  StringSet seen;
  const auto search = [&](const Chunk& chunk) {
    for (std::size_t start = chunk.begin; start < chunk.end && found.size() < most_names; ++start) {
      if (!starts_identifier(chunk.bytes[start]) || (start > 0 && chunk.bytes[start - 1] != '\0')) continue;
      std::string_view text = chunk.bytes.substr(start, longest_module_name + 1);
      text = text.substr(0, text.find('\0'));
      if (text.size() >= shortest_name && is_module_name(text) && seen.emplace(text).second) {
        found.push_back({.module = std::string(text), .level = -1, .traced = false});
      }
    }
  };
  for (const Section& section : image.binary().sections) {
    if (is_data_section(section)) for_each_chunk(image, section, search);
  }
  return found;
}

}  // namespace dllscope::pe
