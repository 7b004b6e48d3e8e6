#include "analyzer/input/tree/file_list.hpp"

#include <algorithm>
#include <numeric>
#include <string>

#include <tbb/parallel_sort.h>

#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"

namespace dllscope::input {
namespace {

FileId first_from(const Inventory& inventory, std::string_view path) {
  const auto found = std::ranges::lower_bound(inventory.files, path, PathOrder{}, &File::path);
  return static_cast<FileId>(found - inventory.files.begin());
}

}  // namespace

std::strong_ordering compare_paths(std::string_view left, std::string_view right) {
  return compare_ignoring_case(left, right);
}

std::vector<std::size_t> sort_files(std::vector<File>& files, const PathClash& on_clash) {
  std::vector<std::size_t> order(files.size());
  std::iota(order.begin(), order.end(), std::size_t{0});
  tbb::parallel_sort(order.begin(), order.end(), [&](std::size_t left, std::size_t right) {
    const std::strong_ordering by_path = compare_paths(files[left].path, files[right].path);
    return by_path == 0 ? left < right : by_path < 0;
  });
  std::vector<File> sorted;
  sorted.reserve(files.size());
  std::vector<std::size_t> origins;
  for (const std::size_t position : order) {
    if (!sorted.empty() && compare_paths(sorted.back().path, files[position].path) == 0) {
      if (on_clash) on_clash(files[position], sorted.back(), static_cast<FileId>(sorted.size() - 1));
    } else {
      sorted.push_back(std::move(files[position]));
      origins.push_back(position);
    }
  }
  files = std::move(sorted);
  return origins;
}

FileId find_file(const Inventory& inventory, std::string_view path) {
  const FileId file = first_from(inventory, path);
  if (file < inventory.files.size() && compare_paths(inventory.files[file].path, path) == 0) return file;
  const auto alias = std::ranges::lower_bound(inventory.aliases, path, PathOrder{}, &Alias::path);
  return alias != inventory.aliases.end() && compare_paths(alias->path, path) == 0 ? alias->file : no_file;
}

std::pair<FileId, FileId> files_under(const Inventory& inventory, std::string_view folder) {
  if (folder.empty()) return {0, static_cast<FileId>(inventory.files.size())};
  constexpr char after_slash = '/' + 1;
  return {first_from(inventory, std::string(folder) + '/'), first_from(inventory, std::string(folder) + after_slash)};
}

bool is_within(std::string_view path, std::string_view folder) {
  if (folder.empty()) return true;
  return compare_paths(path.substr(0, folder.size()), folder) == 0 &&
         (path.size() == folder.size() || path[folder.size()] == '/');
}

std::string_view path_below(std::string_view path, std::string_view folder) {
  return folder.empty() ? path : path.substr(std::min(path.size(), folder.size() + 1));
}

bool has_binary_suffix(std::string_view path) {
  const std::string suffix = fold_case(file_suffix(path));
  return suffix == ".dll" || suffix == ".pyd" || suffix == ".exe";
}

}  // namespace dllscope::input
