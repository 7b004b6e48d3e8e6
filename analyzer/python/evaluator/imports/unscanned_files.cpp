#include "analyzer/python/evaluator/imports/unscanned_files.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"

namespace dllscope::python {
namespace {

std::string comparable_path(std::string_view path) { return fold_case(normalize_path(path).value_or("")); }

}  // namespace

UnscannedFiles::UnscannedFiles(const input::Environment& environment)
    : standard_folders_{"c:", "c:/windows", "c:/windows/system32", "c:/users", "c:/users/user"} {
  const auto add = [](Paths& paths, std::string_view folder, std::string_view names) {
    for (const std::string_view name : words(names)) paths.insert(comparable_path(join_path(folder, name)));
  };
  const Target& target = environment.inventory().target;
  const bool is_venv = target.layout == Layout::venv;
  if (is_venv) {
    add(standard_folders_, imagined_root, "Lib Lib/site-packages Scripts");
    add(standard_files_, imagined_root, "pyvenv.cfg Scripts/python.exe Scripts/pythonw.exe");
  } else if (environment.find("python.exe") != no_file) {
    return;
  }
  // As `sys.base_prefix` has it.
  const std::string base = is_venv ? fmt::format("C:/Python3{}", target.python.minor) : std::string(imagined_root);
  add(standard_folders_, base, ". DLLs Lib Lib/site-packages Scripts include libs");
  add(standard_files_, base, "python.exe pythonw.exe");
  if (target.layout == Layout::conda) add(standard_folders_, base, "Library Library/bin");
}

bool UnscannedFiles::is_folder(std::string_view path) const {
  const std::string folder = comparable_path(path);
  return standard_folders_.contains(folder) || written_folders_.contains(folder);
}

bool UnscannedFiles::is_file(std::string_view path) const {
  return standard_files_.contains(comparable_path(path)) || is_written(path);
}

bool UnscannedFiles::is_written(std::string_view file) const {
  return !written_files_.empty() && written_files_.contains(comparable_path(file));
}

bool UnscannedFiles::has_written_module(std::string_view folder, std::string_view name) const {
  if (written_folders_.empty()) return false;
  const std::string stem = comparable_path(join_path(folder, name));
  if (written_folders_.contains(stem)) return true;
  // A suffix may have a tag, as ".cp312-win_amd64.pyd" has.
  const auto file = written_files_.lower_bound(stem + '.');
  static constexpr std::array<std::string_view, 3> suffixes{"*.py", "*.pyc", "*.pyd"};
  return file != written_files_.end() && file->starts_with(stem + '.') && matches_any(suffixes, *file);
}

void UnscannedFiles::add_written(std::string_view path, bool is_folder) {
  constexpr std::size_t longest_path = 1024;
  if (path.size() > longest_path) return;
  const std::string written = comparable_path(path);
  if (!is_folder) written_files_.insert(written);
  std::string_view folder = is_folder ? written : parent_folder(written);
  while (!folder.empty() && written_folders_.emplace(folder).second) folder = parent_folder(folder);
}

}  // namespace dllscope::python
