#include "analyzer/input/formats/other_application.hpp"

#include <fmt/format.h>

#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/input/formats/folder.hpp"
#include "analyzer/input/tree/host_files.hpp"
#include "analyzer/input/tree/walk.hpp"
#include "analyzer/input/tree/zipped_modules.hpp"

namespace dllscope::input {

bool is_other_application(const std::string& path) {
  const auto holds = [&](std::string_view pattern) { return !children(path, pattern).empty(); };
  return holds("python3?*.dll") && holds("*.exe") && !holds("python.exe") && !holds("pyvenv.cfg") &&
         !holds("conda-meta");
}

Part read_other_application(const std::string& path) {
  const std::vector<platform::Entry> programs = children(path, "*.exe");
  const std::vector<std::string> search_path{"lib/library.zip", "library.zip", "lib", ""};
  Inventory inventory{.name = path, .kind = InputKind::application, .site_folders = {"lib", ""}};
  inventory.application = {.program = programs.empty() ? "" : programs.front().name,
                           .search_path = search_path,
                           .library_folders = search_path,
                           .is_frozen = true,
                           .hides_code = true};
  inventory.notes.push_back(
      fmt::format("{} brings its own Python, and any Python code inside it was not read. So a module that no file "
                  "holds is taken to be there, and any binary may be needed.",
                  inventory.application->program));
  walk_folder(path, {}, inventory);
  Part part = describe_folder(std::move(inventory), path);
  add_zipped_modules(part);
  // cx_Freeze stores a script under such a name.
  for (const File& file : part.inventory.files) {
    if (file.is_view && file_name(parent_folder(file.path)) == "library.zip" &&
        matches_wildcard("*__main__*.pyc", file_name(file.path))) {
      part.inventory.application->scripts.push_back(file.path);
    }
  }
  return part;
}

}  // namespace dllscope::input
