#include "rules/evidence/extension_modules.hpp"

#include <algorithm>

#include "analyzer/base/text.hpp"
#include "analyzer/input/tree/file_list.hpp"
#include "analyzer/model/module_names.hpp"
#include "rules/evidence/entry_points.hpp"
#include "rules/evidence/roles.hpp"

namespace dllscope::rules {

std::vector<FileId> extension_modules(const Inventory& inventory, const Binaries& binaries) {
  std::vector<FileId> files;
  for (const Binary& binary : binaries) {
    const std::string& path = inventory.files[binary.file].path;
    if (!is_pyd(path) || !inventory.is_judged(binary.file) || !exports_module(binary)) continue;
    if (!fits_target(binary, path, inventory.target)) continue;
    const auto holds_it = [&](const std::string& site) { return input::is_within(path, site); };
    if (std::ranges::any_of(inventory.site_folders, holds_it) &&
        !importable_name(inventory.short_path(binary.file)).empty()) {
      files.push_back(binary.file);
    }
  }
  return files;
}

}  // namespace dllscope::rules
