#pragma once

#include <compare>
#include <functional>
#include <string_view>
#include <utility>
#include <vector>

#include "analyzer/model/inventory.hpp"

// An inventory's files are sorted by case-folded path, so the list is its own index.
namespace dllscope::input {

/// Orders as `fold_case` of both would, mostly without making the copies.
std::strong_ordering compare_paths(std::string_view left, std::string_view right);

struct PathOrder {
  bool operator()(std::string_view left, std::string_view right) const { return compare_paths(left, right) < 0; }
};

/// Told of a file that gives way to another at the same path, and of the place that the other has got.
using PathClash = std::function<void(const File& dropped, const File& kept, FileId kept_id)>;

/// Sorts the files, and keeps the first of those that share a path. Returns the former position of each that stays.
std::vector<std::size_t> sort_files(std::vector<File>& files, const PathClash& on_clash = {});

/// By its own path or an alias, in any letter case. `no_file` if there is none.
FileId find_file(const Inventory& inventory, std::string_view path);
/// The first file below `folder`, at any depth, and the one after the last.
std::pair<FileId, FileId> files_under(const Inventory& inventory, std::string_view folder);
/// Whether `path` is `folder` or lies below it, in any letter case.
bool is_within(std::string_view path, std::string_view folder);
/// What follows `folder` in a path that is within it.
std::string_view path_below(std::string_view path, std::string_view folder);

/// Whether the name ends as that of a DLL, an extension or a program does.
bool has_binary_suffix(std::string_view path);

}  // namespace dllscope::input
