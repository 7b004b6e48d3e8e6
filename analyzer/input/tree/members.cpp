#include "analyzer/input/tree/members.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "analyzer/base/errors.hpp"
#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/input/limits.hpp"

namespace dllscope::input {
namespace {

/// The files are sorted, so a folder is new where a path parts from the one before it.
void refuse_excess_folders(std::span<const File> files) {
  std::size_t folders = 0;
  std::uint64_t bytes = 0;
  std::string_view previous;
  for (const File& file : files) {
    const std::string_view path = file.path;
    const std::size_t shared = std::ranges::mismatch(path, previous).in1 - path.begin();
    for (std::size_t end = path.find('/', shared); end != std::string_view::npos; end = path.find('/', end + 1)) {
      ++folders;
      bytes += end;
    }
    previous = path;
  }
  if (folders > limits::files) {
    throw ReadError(fmt::format("holds more than the limit of {}", format_count(limits::files, "folder")));
  }
  if (bytes > limits::folder_paths) {
    throw ReadError(fmt::format("the paths of its folders pass the limit of {}", format_size(limits::folder_paths)));
  }
}

void refuse_excess_source(std::span<const File> files) {
  std::uint64_t bytes = 0;
  for (const File& file : files) {
    // A larger file is refused by itself.
    if (file.size <= limits::text_file && ends_with_ignoring_case(file.path, ".py")) bytes += file.size;
  }
  if (bytes > limits::python_source) {
    throw ReadError(fmt::format("its Python source passes the limit of {}", format_size(limits::python_source)));
  }
}

}  // namespace

std::string member_path(std::string_view member) {
  if (member.size() > limits::path_length) {
    throw ReadError(fmt::format("its name is longer than the limit of {}", format_count(limits::path_length, "byte")));
  }
  std::optional<std::string> path = normalize_path(member);
  if (is_absolute(member) || !path || path->empty()) throw ReadError("its name leads out of the installation");
  if (std::cmp_greater(std::ranges::count(*path, '/'), limits::path_depth)) {
    throw ReadError(fmt::format("it lies deeper than the limit of {}", format_count(limits::path_depth, "folder")));
  }
  return *std::move(path);
}

void refuse_excess(std::span<const File> files) {
  refuse_excess_folders(files);
  refuse_excess_source(files);
}

}  // namespace dllscope::input
