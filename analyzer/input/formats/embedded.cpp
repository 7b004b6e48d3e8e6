// A ._pth file beside the interpreter lists all of `sys.path`, and `site` runs only if it says so. See "The
// initialization of the sys.path module search path" in Python's documentation.
#include "analyzer/input/formats/embedded.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "analyzer/base/decode_text.hpp"
#include "analyzer/base/errors.hpp"
#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/input/formats/folder.hpp"
#include "analyzer/input/tree/file_list.hpp"
#include "analyzer/input/tree/host_files.hpp"
#include "analyzer/input/tree/walk.hpp"
#include "analyzer/input/tree/zipped_modules.hpp"

namespace dllscope::input {
namespace {

constexpr std::size_t most_path_entries = 256;

std::vector<std::string> files_at_top(const Inventory& inventory, std::string_view pattern) {
  std::vector<std::string> paths;
  for (const File& file : inventory.files) {
    if (parent_folder(file.path).empty() && matches_wildcard(pattern, file.path)) paths.push_back(file.path);
  }
  return paths;
}

std::string first_at_top(const Inventory& inventory, std::initializer_list<std::string_view> patterns) {
  for (const std::string_view pattern : patterns) {
    if (const std::vector<std::string> paths = files_at_top(inventory, pattern); !paths.empty()) return paths.front();
  }
  return {};
}

void add_path_line(Inventory& inventory, const std::string& file, std::string_view line) {
  Application& application = *inventory.application;
  if (line.empty()) return;
  if (line.starts_with("import ")) {
    application.imports_site = application.imports_site || line == "import site";
  } else if (application.search_path.size() + inventory.notes.size() >= most_path_entries) {
    throw ReadError(fmt::format("it lists more than the limit of {} folders", most_path_entries));
  } else if (const std::optional<std::string> folder = normalize_path(line); folder && !is_absolute(line)) {
    application.search_path.push_back(*folder);
  } else {
    application.hides_code = true;
    inventory.notes.push_back(fmt::format("{} lists {:.200}, which lies outside and was not read.", file, line));
  }
}

void read_path_file(Inventory& inventory, const std::string& root, const std::string& file) {
  try {
    const std::string text = decode_text(folder_storage(root, inventory.files)->read(find_file(inventory, file)));
    for (const std::string_view line : split(text, '\n')) {
      add_path_line(inventory, file, trim(line.substr(0, line.find('#'))));
    }
  } catch (const ReadError& error) {
    inventory.diagnostics.push_back({file, error.what()});
  }
}

void set_search_path(Inventory& inventory, const std::string& root) {
  Application& application = *inventory.application;
  if (const std::string file = first_at_top(inventory, {"python3?*._pth", "*._pth"}); !file.empty()) {
    return read_path_file(inventory, root, file);
  }
  application.search_path = {first_at_top(inventory, {"python3?*.zip"}), "DLLs", "Lib", ""};
  application.imports_site = true;
}

/// Any folder of the search path that is not Python's own holds packages.
void sort_search_path(Inventory& inventory) {
  Application& application = *inventory.application;
  for (const std::string& entry : application.search_path) {
    const bool is_own = entry.empty() || equal_ignoring_case(entry, "Lib") || equal_ignoring_case(entry, "DLLs") ||
                        matches_wildcard("*python3?*.zip", entry);
    (is_own ? application.library_folders : inventory.site_folders).push_back(entry);
  }
  const auto is_usual = [](const std::string& site) { return equal_ignoring_case(site, site_packages); };
  if (application.imports_site && std::ranges::none_of(inventory.site_folders, is_usual)) {
    inventory.site_folders.emplace_back(site_packages);
  }
  // Packages may also lie beside the interpreter.
  inventory.site_folders.emplace_back();
}

}  // namespace

bool is_embedded_python(const std::string& path) {
  const auto holds = [&](std::string_view pattern) { return !children(path, pattern).empty(); };
  if (holds("pyvenv.cfg") || holds("conda-meta")) return false;
  return holds("python3?*._pth") || (holds("python3?*.dll") && (holds("*._pth") || holds("python3?*.zip")));
}

Part read_embedded_python(const std::string& path) {
  Inventory inventory{.name = path, .kind = InputKind::prefix};
  walk_folder(path, {}, inventory);
  Application& application = inventory.application.emplace();
  application.program = first_at_top(inventory, {"python.exe", "pythonw.exe", "*.exe"});
  application.scripts = files_at_top(inventory, "*.py");
  std::ranges::move(files_at_top(inventory, "*.pyw"), std::back_inserter(application.scripts));
  set_search_path(inventory, path);
  sort_search_path(inventory);
  Part part = describe_folder(std::move(inventory), path);
  add_zipped_modules(part);
  return part;
}

}  // namespace dllscope::input
