#include "analyzer/platform/files.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "analyzer/base/errors.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/base/units.hpp"

namespace dllscope::platform {
namespace {

constexpr std::string_view slashes = "/\\";
constexpr std::uint64_t largest_whole_file = gib;

void append_matches(const std::string& folder, std::string_view pattern, std::vector<std::string>& matches) {
  std::vector<Entry> entries;
  try {
    entries = list_folder(folder.empty() ? "." : folder);
  } catch (const ReadError&) {
    return;  // Like a shell, pass over what cannot be listed.
  }
  for (const Entry& entry : entries) {
    const bool hidden = entry.name.starts_with('.') && !pattern.starts_with('.');
    if (!hidden && matches_wildcard(pattern, entry.name)) matches.push_back(folder + entry.name);
  }
}

}  // namespace

void InputFile::read(std::uint64_t offset, std::span<char> out) const {
  if (offset > size_ || out.size() > size_ - offset) throw ReadError("the file ends too early");
  while (!out.empty()) {
    const std::size_t count = read_some(offset, out);
    if (count == 0) throw ReadError("the file shrank while it was read");
    offset += count;
    out = out.subspan(count);
  }
}

bool is_file(const std::string& path) { return path_kind(path) == PathKind::file; }

std::string read_file(const std::string& path) {
  const InputFile file(path);
  if (file.size() > largest_whole_file) {
    throw ReadError(fmt::format("larger than the limit of {}", format_size(largest_whole_file)));
  }
  std::string contents(file.size(), '\0');
  file.read(0, contents);
  return contents;
}

std::string child_path(const std::string& folder, const std::string& name) {
  return folder.ends_with('/') || name.empty() ? folder + name : folder + '/' + name;
}

std::vector<std::string> expand_wildcards(const std::string& pattern) {
  std::vector<std::string> paths = {""};
  for (std::string_view rest = pattern; !rest.empty();) {
    const std::size_t wildcard = rest.find_first_of("*?");
    const std::size_t start =
        wildcard == std::string_view::npos ? rest.size() : rest.find_last_of(slashes, wildcard) + 1;
    const std::size_t end = std::min(rest.find_first_of(slashes, start), rest.size());
    for (std::string& path : paths) path += rest.substr(0, start);
    if (start < end) {
      for (const std::string& folder : std::exchange(paths, {})) {
        append_matches(folder, rest.substr(start, end - start), paths);
      }
    }
    rest.remove_prefix(end);
  }
  std::erase_if(paths, [](const std::string& path) { return path_kind(path) == PathKind::absent; });
  std::ranges::sort(paths);
  return paths;
}

}  // namespace dllscope::platform
