// The arithmetic of Windows paths, as ntpath does it.
#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "analyzer/base/text.hpp"
#include "analyzer/base/utf8.hpp"
#include "analyzer/python/evaluator/imports/world.hpp"
#include "analyzer/python/evaluator/models/builtin_call.hpp"

namespace dllscope::python {
namespace {

constexpr std::string_view slashes = "/\\";

bool is_slash(char letter) { return letter == '/' || letter == '\\'; }
bool is_on_network(std::string_view path) { return path.size() >= 2 && is_slash(path[0]) && is_slash(path[1]); }

/// A drive is a letter and a colon, or `\\host\share`.
std::size_t drive_size(std::string_view path) {
  if (!is_on_network(path)) return path.size() >= 2 && path[1] == ':' ? 2 : 0;
  const std::size_t share = std::min(path.find_first_of(slashes, 2), path.size() - 1) + 1;
  return std::min(path.find_first_of(slashes, share), path.size());
}

bool is_rooted(std::string_view path) { return path.size() > drive_size(path) && is_slash(path[drive_size(path)]); }

/// Versions of Python disagree on a network path that lacks its host or its share, and on `\\?\UNC`.
bool is_disputed(std::string_view path) {
  if (!is_on_network(path)) return path.find(':') <= 4 && !is_ascii(path.substr(0, 1));
  const std::string_view drive = path.substr(2, drive_size(path) - 2);
  const std::size_t slash = drive.find_first_of(slashes);
  return slash == std::string_view::npos || slash == 0 || slash + 1 == drive.size() ||
         equal_ignoring_case(drive.substr(slash + 1), "unc");
}

/// An argument that is a path, and a `str`.
std::string_view plain_path(Call& call, std::size_t position) {
  const std::string_view path = call.path(position);
  call.gives_unknown = call.gives_unknown || call[position].is(Kind::bytes) || is_disputed(path);
  return path;
}

void append_part(std::string& joined, std::string_view part) {
  const std::string_view drive = part.substr(0, drive_size(part));
  const std::size_t old_drive = drive_size(joined);
  const bool is_same_drive = drive.empty() || equal_ignoring_case(drive, std::string_view(joined).substr(0, old_drive));
  if (!is_same_drive || is_rooted(part)) {
    joined.resize(drive.empty() ? old_drive : 0);
    joined += part;
    return;
  }
  part.remove_prefix(drive.size());
  if (!drive.empty()) joined.replace(0, old_drive, drive);
  const bool needs_slash =
      joined.size() > old_drive ? !is_slash(joined.back()) : is_on_network(joined) && !part.empty();
  joined.append(needs_slash ? "\\" : "").append(part);
}

Value join_paths(Call& call) {
  std::string joined;
  for (std::size_t position = 0; position < call.size() && joined.size() <= limits::text_size; ++position) {
    append_part(joined, plain_path(call, position));
  }
  return call.state.text(joined);
}

Value split_drive(Call& call) {
  const std::string_view path = plain_path(call, 0);
  return call.state.heap.tuple(
      {Value::of_str(path.substr(0, drive_size(path))), Value::of_str(path.substr(drive_size(path)))});
}

Value split_path(Call& call) {
  const std::string_view path = plain_path(call, 0);
  const std::size_t tail = std::max(drive_size(path), path.find_last_of(slashes) + 1);
  std::string_view head = path.substr(0, tail);
  const std::size_t last_letter = head.find_last_not_of(slashes) + 1;
  if (last_letter > drive_size(path)) head = head.substr(0, last_letter);
  return call.state.heap.tuple({Value::of_str(head), Value::of_str(path.substr(tail))});
}

/// Before Python 3.13, a path that starts with a slash counts as absolute even without a drive.
Value is_absolute(Call& call) {
  const std::string_view path = plain_path(call, 0);
  const bool needs_drive = call.state.world.inventory.target.python >= PythonVersion{3, 13};
  if (is_on_network(path) && !is_rooted(path) && !needs_drive) return {};
  return Value::of_bool(is_on_network(path) || (is_rooted(path) && (drive_size(path) != 0 || !needs_drive)));
}

Value split_suffix(Call& call) {
  const std::string_view path = plain_path(call, 0);
  const std::size_t stem = path.find_first_not_of('.', path.find_last_of(slashes) + 1);
  const std::size_t dot = path.rfind('.');
  const std::size_t cut = dot != std::string_view::npos && stem < dot ? dot : path.size();
  return call.state.heap.tuple({Value::of_str(path.substr(0, cut)), Value::of_str(path.substr(cut))});
}

/// pathlib keeps `..`, and normpath resolves it.
template <bool ResolvesParents>
Value normalize(Call& call) {
  std::string path(plain_path(call, 0));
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
  // pathlib gives a share its root.
  if (!ResolvesParents && is_on_network(path) && !rooted) return call.state.text(path + '\\');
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
      {"split_drive", split_drive},
      {"is_absolute", is_absolute},
  });
  return table;
}

}  // namespace dllscope::python
