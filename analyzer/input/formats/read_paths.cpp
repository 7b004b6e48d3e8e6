#include "analyzer/input/formats/read_paths.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include "analyzer/base/errors.hpp"
#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/input/byte_source.hpp"
#include "analyzer/input/formats/folder.hpp"
#include "analyzer/input/formats/wheel.hpp"
#include "analyzer/input/tree/file_list.hpp"
#include "analyzer/input/tree/host_files.hpp"
#include "analyzer/platform/files.hpp"

namespace dllscope::input {
namespace {

using platform::PathKind;

std::vector<std::string> expand(const std::string& path) {
  if (platform::path_kind(path) != PathKind::absent) return {path};
  if (path.find_first_of("*?") == std::string::npos) throw UsageError(fmt::format("{}: no such file or folder", path));
  std::vector<std::string> matches = platform::expand_wildcards(path);
  if (matches.empty()) throw UsageError(fmt::format("{}: no file or folder matches", path));
  return matches;
}

bool is_wheel(std::string_view path) { return ends_with_ignoring_case(path, ".whl"); }

bool is_binary(const std::string& path) {
  if (has_binary_suffix(path)) return true;
  try {
    return read_available(*open_file(path), 0, 2) == "MZ";
  } catch (const ReadError&) {
    return false;
  }
}

std::string_view why_unusable(const std::string& path) {
  const auto ends_with = [&](std::string_view suffix) { return ends_with_ignoring_case(path, suffix); };
  if (platform::path_kind(path) == PathKind::inaccessible) return "cannot be accessed";
  if (ends_with(".tar.gz") || ends_with(".tgz")) return "an sdist, which holds sources; build a wheel from it";
  if (ends_with(".conda") || ends_with(".tar.bz2")) return "a conda package; install it and scan the environment";
  if (ends_with(".zip")) return "an sdist or another archive that is no wheel; unpack it to scan its files";
  return "neither a wheel nor a Windows binary";
}

std::string why_foreign(const Distribution& wheel) {
  const auto on_windows = [](const WheelTag& tag) { return tag.platform == "any" || parse_platform_tag(tag.platform); };
  if (std::ranges::none_of(wheel.tags, on_windows))
    return fmt::format("a wheel for {}, not for Windows", wheel.tags.front().platform);
  return fmt::format("a wheel for {}, which is no Python that dllscope knows", wheel.tags.front().python);
}

/// Sorts host paths by what they are.
class PathsByKind {
 public:
  void add(const std::string& path) {
    if (platform::path_kind(path) != PathKind::folder) {
      add_file(path, true);
    } else if (is_wheel_folder(path)) {
      add_wheel_folder(path);
    } else if (is_new(root_of_folder(path))) {
      disk_inputs_.push_back({.folder = path});
    }
  }

  Parts read() && {
    parts_.on_disk.resize(disk_inputs_.size());
    tbb::parallel_for(std::size_t{0}, disk_inputs_.size(), [&](std::size_t i) {
      parts_.on_disk[i] = disk_inputs_[i].binaries.empty() ? read_folder(disk_inputs_[i].folder)
                                                           : read_binaries_beside(disk_inputs_[i].binaries);
    });
    std::ranges::sort(wheels_, {}, [](std::string_view path) { return std::pair(file_name(path), path); });
    std::vector<Part> wheels(wheels_.size());
    tbb::parallel_for(std::size_t{0}, wheels.size(), [&](std::size_t i) { wheels[i] = read_wheel(wheels_[i]); });
    for (std::size_t i = 0; i < wheels.size(); ++i) {
      if (suits_windows(wheels_[i], wheels[i].inventory.distributions.front()))
        parts_.wheels.push_back(std::move(wheels[i]));
    }
    return std::move(parts_);
  }

 private:
  /// A folder to walk, or binaries that share one.
  struct DiskInput {
    std::string folder;
    std::vector<std::string> binaries;
  };

  bool is_new(const std::string& path) { return seen_.insert(platform::real_path(path)).second; }
  void skip(std::string_view path, std::string_view reason) {
    parts_.skipped.push_back(fmt::format("{}: {}", path, reason));
  }

  bool suits_windows(const std::string& path, const Distribution& wheel) {
    const bool suits = !Compatibility::of_tags(wheel.tags).is_empty();
    if (!suits) skip(path, why_foreign(wheel));
    return suits;
  }

  /// A sound wheel must not vouch for what lies beside it, so that is read too, or named.
  void add_wheel_folder(const std::string& path) {
    if (!is_new(path)) return;
    bool holds_package = false;
    for (const platform::Entry& entry : children(path, "*")) {
      const std::string child = platform::child_path(path, entry.name);
      if (entry.name.starts_with('.')) continue;
      if (entry.kind != PathKind::folder) {
        add_file(child, false);
      } else if (is_wheel_folder(child)) {
        add_wheel_folder(child);
      } else if (is_compiled_package(child)) {
        holds_package = true;
      } else {
        skip(child, "a folder beside wheels; name it to scan it");
      }
    }
    if (holds_package) disk_inputs_.push_back({.folder = path});
  }

  void add_file(const std::string& path, bool named_by_user) {
    if (!is_new(path)) return;
    if (is_wheel(path)) {
      if (suits_windows(path, parse_wheel_name(path).value_or(Distribution{}))) wheels_.push_back(path);
    } else if (!is_binary(path)) {
      skip(path, why_unusable(path));
    } else if (named_by_user) {
      const std::string folder(parent_folder(platform::absolute_path(path)));
      const auto [found, is_first] = input_of_folder_.try_emplace(folder, disk_inputs_.size());
      if (is_first) disk_inputs_.emplace_back();
      disk_inputs_[found->second].binaries.push_back(path);
    } else {
      skip(path, "its folder stands for the wheels in it; name the file to scan it");
    }
  }

  Parts parts_;
  StringSet seen_;
  std::vector<DiskInput> disk_inputs_;
  StringMap<std::size_t> input_of_folder_;
  std::vector<std::string> wheels_;
};

}  // namespace

Parts read_paths(std::span<const std::string> paths) {
  PathsByKind by_kind;
  for (const std::string& pattern : paths) {
    for (const std::string& path : expand(pattern)) by_kind.add(path);
  }
  return std::move(by_kind).read();
}

}  // namespace dllscope::input
