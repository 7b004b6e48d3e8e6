#include "analyzer/pe/startup/clues.hpp"

namespace dllscope::pe {

bool is_load_library(std::string_view symbol) { return symbol.starts_with("LoadLibrary"); }

std::string relative_path_at(const Image& image, std::uint32_t address) {
  constexpr std::size_t longest_path = 128;
  const std::string bytes = image.read_available({address, 2 * longest_path});
  const std::size_t letter_size = bytes.size() > 1 && bytes[1] == '\0' ? 2 : 1;
  std::string path;
  for (std::size_t at = 0; at + letter_size <= bytes.size() && bytes[at] != '\0'; at += letter_size) {
    if (bytes[at] <= ' ' || bytes[at] > '~' || (letter_size == 2 && bytes[at + 1] != '\0')) return {};
    path += bytes[at];
  }
  if (path.starts_with("%s")) path.erase(0, 2);
  path.erase(0, path.find_first_not_of("\\/"));
  return path.find_first_of("%:") == std::string::npos ? path : std::string();
}

}  // namespace dllscope::pe
