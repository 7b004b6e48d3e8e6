#include "analyzer/loader/search_order.hpp"

#include <algorithm>
#include <ranges>

#include "analyzer/base/paths.hpp"
#include "analyzer/loader/cpython.hpp"
#include "analyzer/loader/suppliers.hpp"

namespace dllscope::loader {
namespace {

constexpr std::string_view system_label = "<System32>";
constexpr std::string_view python_label = "<Python>";

constexpr std::uint32_t explicit_folders = load_flags::search_dll_load_dir | load_flags::search_application_dir |
                                           load_flags::search_user_dirs | load_flags::search_system32 |
                                           load_flags::search_default_dirs;

}  // namespace

SearchOrder::SearchOrder(const Process& process, std::uint32_t flags, std::string_view load_folder)
    : process_(&process), target_(&process.catalog_->inventory().target) {
  const bool altered = (flags & load_flags::with_altered_search_path) != 0 && !load_folder.empty();
  if ((flags & explicit_folders) == 0 && process.default_flags_ != load_flags::none) {
    flags = process.default_flags_ | (altered ? load_flags::search_dll_load_dir : 0);
  }
  if ((flags & load_flags::search_default_dirs) != 0) {
    flags |= load_flags::search_application_dir | load_flags::search_user_dirs | load_flags::search_system32;
  }
  const bool standard = (flags & explicit_folders) == 0;
  const auto add = [this](std::string_view path, Route route) {
    if (!path.empty()) folders_.push_back(folder_at(path, route));
  };

  if (standard ? altered : (flags & load_flags::search_dll_load_dir) != 0) add(load_folder, Route::load_folder);
  if (standard ? !altered : (flags & load_flags::search_application_dir) != 0) add_application_folder();
  if ((flags & load_flags::search_user_dirs) != 0) {
    // Microsoft leaves the order open. Wine takes the newest first, and conda relies on that.
    for (const std::string& folder : process.folders_.added_folders | std::views::reverse) {
      add(folder, Route::added_folder);
    }
  }
  if (standard || (flags & load_flags::search_user_dirs) != 0) add(process.dll_directory_, Route::added_folder);
  if (standard || (flags & load_flags::search_system32) != 0) {
    folders_.push_back({Route::system_folder, Contents::system, std::string(system_label)});
  }
  if (standard && process.dll_directory_.empty()) add(process.working_folder_, Route::working_folder);
  if (standard) {
    for (const std::string& folder : process.folders_.path_folders) add(folder, Route::path_variable);
  }
}

SearchOrder::Folder SearchOrder::folder_at(std::string_view windows_path, Route route) {
  if (std::optional<std::string> path = to_environment_path(windows_path))
    return {route, Contents::scanned_files, *path};
  if (ends_with_ignoring_case(normalize_path(windows_path).value_or(""), "/Windows/System32")) {
    return {route, Contents::system, std::string(system_label)};
  }
  const bool is_dlls_folder = matches_wildcard("C:/Python3*/DLLs", normalize_path(windows_path).value_or(""));
  return {route, is_dlls_folder ? Contents::python_dlls : Contents::unknown, std::string(windows_path)};
}

void SearchOrder::add_application_folder() {
  if (process_->application_folder_) {
    folders_.push_back({Route::application_folder, Contents::scanned_files, *process_->application_folder_});
  } else {
    folders_.push_back({Route::application_folder, Contents::python, std::string(python_label)});
  }
}

SearchResult SearchOrder::find(std::string_view name) const { return search(folders_, name); }

SearchResult SearchOrder::find_at(std::string_view path) const {
  Folder folder = folder_at(parent_folder(path), Route::full_path);
  // Where the interpreter lies is not known, so a path outside the scan may well lead to one of its files.
  if (folder.contents == Contents::unknown && comes_with_python(file_name(path), *target_))
    folder.contents = Contents::python;
  return search({folder}, file_name(path));
}

std::vector<std::string> SearchOrder::labels_of(const std::vector<Folder>& folders) {
  // Each missing DLL carries the list, and scanned code chooses its length.
  constexpr std::size_t most_labels = 64;
  std::vector<std::string> labels;
  for (const Folder& folder : folders) {
    const std::string label = folder.name.empty() ? "." : folder.name;
    if (std::ranges::find(labels, label) != labels.end()) continue;
    labels.push_back(labels.size() < most_labels ? label : "<further folders>");
    if (labels.size() > most_labels) break;
  }
  return labels;
}

SearchResult SearchOrder::search(const std::vector<Folder>& folders, std::string_view name) const {
  SearchResult result;
  for (const Folder& folder : folders) {
    if (std::optional<Resolution> found = look_in(folder, name, result.wrong_machine)) return {*found};
  }
  Resolution& resolution = result.resolution;
  // The user vouches for these, wherever they may lie.
  if (is_assumed(file_name(name), *target_)) return {{.supplier = Supplier::assumed, .route = Route::system_folder}};
  if (system_supplier(name) == Supplier::driver) {
    resolution.supplier = Supplier::driver;
  } else if (auto requirement = requirement_for(file_name(name), process_->catalog_->absent_requirements());
             requirement && process_->catalog_->named(file_name(name)).empty()) {
    return {{.supplier = Supplier::unscanned, .requirement = *requirement}};
  }
  resolution.tried = labels_of(folders);
  return result;
}

std::optional<Resolution> SearchOrder::look_in(const Folder& folder, std::string_view name, bool& wrong_machine) const {
  if ((folder.contents == Contents::python && comes_with_python(name, *target_)) ||
      (folder.contents == Contents::python_dlls && is_in_dlls_folder(name, target_->python))) {
    return Resolution{.supplier = Supplier::python, .route = folder.route};
  }
  if (folder.contents == Contents::system) {
    const Supplier supplier = system_supplier(name);
    const bool present = supplier == Supplier::driver ? is_assumed(name, *target_) : supplier != Supplier::missing;
    if (present) return Resolution{.supplier = supplier, .route = folder.route};
  }
  if (folder.contents != Contents::scanned_files) return std::nullopt;

  const Catalog& catalog = *process_->catalog_;
  const FileId file = catalog.at(normalize_path(join_path(folder.name, name)).value_or(""));
  if (file == no_file || process_->is_removed(file)) return std::nullopt;
  // Nothing is known of a damaged file, and it is reported elsewhere.
  const Binary& binary = *catalog.binaries().find(file);
  if (!binary.damage.empty() || fits_machine(binary, target_->machine)) {
    return Resolution{.supplier = Supplier::environment, .route = folder.route, .file = file};
  }
  wrong_machine = true;
  return std::nullopt;
}

}  // namespace dllscope::loader
