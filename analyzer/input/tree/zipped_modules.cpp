#include "analyzer/input/tree/zipped_modules.hpp"

#include <map>

#include <fmt/format.h>

#include "analyzer/base/errors.hpp"
#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/input/archive/held_bytes.hpp"
#include "analyzer/input/archive/zip.hpp"
#include "analyzer/input/limits.hpp"
#include "analyzer/input/tree/added_files.hpp"
#include "analyzer/input/tree/file_list.hpp"

namespace dllscope::input {
namespace {

/// For each, whether Python is known to search it.
std::map<FileId, bool> zip_files_of(const Inventory& inventory) {
  std::map<FileId, bool> archives;
  for (FileId file = 0; file < inventory.files.size(); ++file) {
    const std::string& path = inventory.files[file].path;
    const bool is_zip = path.ends_with(".zip") || path.ends_with(".egg");
    // A member of another archive would have to be held in memory, which only the search path is worth.
    if (!is_zip || inventory.files[file].download_size) continue;
    if (std::ranges::count(inventory.site_folders, parent_folder(path)) > 0) archives[file] = false;
  }
  if (!inventory.application) return archives;
  for (const std::string& entry : inventory.application->search_path) {
    if (const FileId file = find_file(inventory, entry); file != no_file) archives[file] = true;
  }
  return archives;
}

decltype(AddedFile::open) opener_of(const Part& part, FileId zip) {
  if (!part.inventory.files[zip].download_size) return [storage = part.storage, zip] { return storage->open(zip); };
  // It is compressed itself, so each member would cost all that lies before it.
  const auto bytes = std::make_shared<const std::string>(part.storage->read(zip));
  return [bytes] { return std::make_unique<HeldBytes>(bytes); };
}

/// `total` counts the bytes of the modules of all zip files.
std::vector<AddedFile> modules_in(const Part& part, FileId zip, std::uint64_t& total) {
  const auto open_zip = opener_of(part, zip);
  std::vector<AddedFile> modules;
  for (const ZipEntry& entry : read_zip_directory(*open_zip())) {
    if (!entry.name.ends_with(".py") && !entry.name.ends_with(".pyc")) continue;
    total += entry.member.size;
    if (total > limits::python_source) {
      throw ReadError(fmt::format("the zipped modules pass the limit of {}", format_size(limits::python_source)));
    }
    modules.push_back({view_at(member_path_in(part.inventory.files[zip].path, entry.name), entry.member.size),
                       [open_zip, member = entry.member] { return open_zip_member(open_zip(), member); }});
    modules.back().file.distribution = part.inventory.files[zip].distribution;
  }
  refuse_excess_members(modules);
  return modules;
}

}  // namespace

void add_zipped_modules(Part& part) {
  std::vector<AddedFile> added;
  std::uint64_t total = 0;
  for (const auto& [zip, is_searched] : zip_files_of(part.inventory)) {
    try {
      std::ranges::move(modules_in(part, zip, total), std::back_inserter(added));
    } catch (const ReadError& error) {
      part.inventory.diagnostics.push_back({part.inventory.files[zip].path, error.what(), is_searched});
    }
  }
  add_files(part, std::move(added));
}

}  // namespace dllscope::input
