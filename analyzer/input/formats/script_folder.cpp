// A script may lie anywhere, even in a home folder. So this is no full walk: it looks only where an import could lead,
// and what it cannot read there is no fault of the input.
#include "analyzer/input/formats/script_folder.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <deque>
#include <utility>

#include <fmt/format.h>

#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/input/limits.hpp"
#include "analyzer/input/tree/file_list.hpp"
#include "analyzer/input/tree/host_files.hpp"

namespace dllscope::input {
namespace {

using platform::PathKind;

bool is_importable(std::string_view name) {
  const std::string suffix = fold_case(file_suffix(name));
  return suffix == ".py" || suffix == ".pyw" || suffix == ".pyd" || suffix == ".dll";
}

bool may_be_package(const platform::Entry& entry) {
  const auto fits_identifier = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter >= 0x80;
  };
  return entry.kind == PathKind::folder && !entry.is_link && std::ranges::all_of(entry.name, fits_identifier);
}

bool marks_an_installation(const platform::Entry& entry) {
  static constexpr std::array<std::string_view, 6> marks{"pyvenv.cfg",    "conda-meta",       "*.dist-info",
                                                         "python3?*.dll", "base_library.zip", "*._pth"};
  return matches_any(marks, entry.name);
}

}  // namespace

bool list_importable_files(const std::string& root, std::vector<File>& files) {
  std::size_t seen = 0;
  for (std::deque<std::string> folders = {""}; !folders.empty(); folders.pop_front()) {
    if (seen > limits::files_beside_script) return false;
    const std::vector<platform::Entry> entries = children(platform::child_path(root, folders.front()), "*");
    seen += entries.size();
    if (!folders.front().empty() && std::ranges::any_of(entries, marks_an_installation)) continue;
    for (const platform::Entry& entry : entries) {
      std::string path = join_path(folders.front(), entry.name);
      if (may_be_package(entry)) {
        folders.push_back(std::move(path));
      } else if (entry.kind == PathKind::file && is_importable(entry.name)) {
        files.push_back({.path = std::move(path), .size = entry.size});
      }
    }
  }
  return true;
}

Part read_script_folder(const std::string& script, std::string_view mount) {
  Part part{.root = folder_above(script)};
  std::vector<File>& files = part.inventory.files;
  files.push_back({.path = std::string(file_name(script)), .size = open_file(script)->size()});
  if (!list_importable_files(part.root, files)) {
    part.inventory.notes.push_back(fmt::format("Looked for the modules of {} only among the nearest {}.",
                                               file_name(script), format_count(limits::files_beside_script, "file")));
  }
  sort_files(files);
  part.storage = folder_storage(part.root, files);
  for (File& file : files) file.path = join_path(mount, file.path);
  return part;
}

}  // namespace dllscope::input
