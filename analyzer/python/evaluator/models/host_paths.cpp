// The arithmetic of Windows paths, as ntpath does it.
#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "analyzer/base/text.hpp"
#include "analyzer/python/evaluator/models/builtin_call.hpp"

namespace dllscope::python {
namespace {

constexpr std::string_view slashes = "/\\";

bool is_slash(char letter) { return letter == '/' || letter == '\\'; }
std::size_t drive_size(std::string_view path) { return path.size() >= 2 && path[1] == ':' ? 2 : 0; }
bool is_rooted(std::string_view path) { return path.size() > drive_size(path) && is_slash(path[drive_size(path)]); }

Value join_paths(Call& call) {
  std::string joined;
  for (std::size_t position = 0; position < call.size() && joined.size() <= limits::text_size; ++position) {
    const std::string_view part = call.path(position);
    if (drive_size(part) != 0) {
      joined.clear();
    } else if (is_rooted(part)) {
      joined.resize(drive_size(joined));
    } else if (joined.size() > drive_size(joined) && !is_slash(joined.back())) {
      joined += '\\';
    }
    joined += part;
  }
  return call.arguments.is_partial ? Value{} : call.state.text(joined);
}

Value split_path(Call& call) {
  const std::string_view path = call.path(0);
  const std::size_t tail = std::max(drive_size(path), path.find_last_of(slashes) + 1);
  const std::size_t anchor = drive_size(path) + (is_rooted(path) ? 1 : 0);
  std::string_view head = path.substr(0, tail);
  while (head.size() > anchor && is_slash(head.back())) head.remove_suffix(1);
  return call.state.heap.tuple({Value::of_str(head), Value::of_str(path.substr(tail))});
}

Value split_suffix(Call& call) {
  const std::string_view path = call.path(0);
  const std::size_t stem = path.find_first_not_of('.', path.find_last_of(slashes) + 1);
  const std::size_t dot = path.rfind('.');
  const std::size_t cut = dot != std::string_view::npos && stem < dot ? dot : path.size();
  return call.state.heap.tuple({Value::of_str(path.substr(0, cut)), Value::of_str(path.substr(cut))});
}

/// pathlib keeps `..`, and normpath resolves it.
template <bool ResolvesParents>
Value normalize(Call& call) {
  std::string path(call.path(0));
  std::ranges::replace(path, '/', '\\');
  const bool rooted = is_rooted(path);
  const std::size_t anchor = drive_size(path) + (rooted ? 1 : 0);
  std::vector<std::string> parts;
  for (const std::string_view part : split(std::string_view(path).substr(anchor), '\\')) {
    const bool climbs = ResolvesParents && part == "..";
    if (climbs && !parts.empty() && parts.back() != "..") {
      parts.pop_back();
    } else if (!part.empty() && part != "." && !(climbs && rooted)) {
      parts.emplace_back(part);
    }
  }
  path.resize(anchor);
  path += join(parts, "\\");
  return call.state.text(path.empty() ? "." : path);
}

}  // namespace

std::span<const BuiltinFunction> host_paths() {
  static constexpr auto table = std::to_array<BuiltinFunction>({
      {"path_text", [](Call& call) { return Value::of_str(call.path(0)); }},
      {"join_paths", join_paths},
      {"split_path", split_path},
      {"split_suffix", split_suffix},
      {"normalize_path", normalize<true>},
      {"tidy_path", normalize<false>},
      {"is_absolute", [](Call& call) { return Value::of_bool(is_rooted(call.path(0))); }},
  });
  return table;
}

}  // namespace dllscope::python
