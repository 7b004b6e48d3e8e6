#include "analyzer/input/formats/editable.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "analyzer/base/errors.hpp"
#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/input/formats/script_folder.hpp"
#include "analyzer/input/metadata/distribution.hpp"
#include "analyzer/input/metadata/fields.hpp"
#include "analyzer/input/tree/added_files.hpp"
#include "analyzer/input/tree/file_list.hpp"
#include "analyzer/input/tree/host_files.hpp"

namespace dllscope::input {
namespace {

/// See the specification "Direct URL Data Structure".
bool says_editable(const std::string& direct_url) {
  constexpr std::size_t longest = 4096;
  if (direct_url.size() > longest) return false;
  const auto record = nlohmann::json::parse(direct_url, nullptr, false);
  const nlohmann::json::json_pointer flag("/dir_info/editable");
  return record.contains(flag) && record.at(flag) == true;
}

/// The first folder of this machine that one of the owner's .pth files names. A share is never asked.
std::optional<std::string> project_folder(Part& part, DistributionId owner) {
  for (const File& file : part.inventory.files) {
    if (file.distribution != owner || !file.path.ends_with(".pth")) continue;
    const std::string text = read_metadata(part, file.path, part.inventory.diagnostics);
    for (const std::string_view line : split(text, '\n')) {
      std::string folder(trim(line));
      const bool is_share = folder.size() > 1 && (folder[1] == '/' || folder[1] == '\\');
      if (is_absolute(folder) && !is_share && platform::path_kind(folder) == platform::PathKind::folder) return folder;
    }
  }
  return std::nullopt;
}

/// Only regular packages count, as the project's root also holds its setup.py and its build folder.
std::vector<AddedFile> packages_in(const std::string& folder, const std::string& site, DistributionId owner) {
  Inventory project;
  list_importable_files(folder, project.files);
  sort_files(project.files);
  std::vector<AddedFile> files;
  for (const File& file : project.files) {
    const std::string top = file.path.substr(0, file.path.find('/'));
    const bool is_extension = top == file.path && ends_with_ignoring_case(top, ".pyd");
    if (!is_extension && find_file(project, join_path(top, "__init__.py")) == no_file) continue;
    files.push_back(
        {{.path = join_path(site, file.path), .size = file.size, .distribution = owner},
         [path = platform::child_path(folder, file.path), size = file.size] { return open_file(path, size); }});
  }
  return files;
}

void add_editable_install(Part& part, const std::string& site, DistributionId owner) {
  const std::string name = part.inventory.distributions[owner].name;
  const std::optional<std::string> folder = project_folder(part, owner);
  std::vector<AddedFile> files = folder ? packages_in(*folder, site, owner) : std::vector<AddedFile>{};
  part.inventory.notes.push_back(
      files.empty()
          ? fmt::format("{} is an editable install whose code was not found. Add its folder with --with.", name)
          : fmt::format("{} is an editable install. Its packages were read from {}, and are shown as if "
                        "they were installed.",
                        name, *folder));
  add_files(part, std::move(files));
}

}  // namespace

void add_editable_installs(Part& part) {
  constexpr std::size_t most_installs = 200;
  std::size_t installs = 0;
  for (const std::string& site : part.inventory.site_folders) {
    for (const std::string& folder : metadata_folders(part.inventory, site)) {
      const std::string path = join_path(folder, "direct_url.json");
      const FileId record = find_file(part.inventory, path);
      if (record == no_file || part.inventory.files[record].distribution == no_distribution) continue;
      if (!says_editable(read_metadata(part, path, part.inventory.diagnostics))) continue;
      if (++installs > most_installs) {
        part.inventory.diagnostics.push_back(
            {folder, fmt::format("past the limit of {} editable installs", most_installs)});
        return;
      }
      add_editable_install(part, site, part.inventory.files[record].distribution);
    }
  }
}

}  // namespace dllscope::input
