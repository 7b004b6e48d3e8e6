#include "analyzer/input/formats/scripts.hpp"

#include <fmt/format.h>

#include "analyzer/base/errors.hpp"
#include "analyzer/base/paths.hpp"
#include "analyzer/input/formats/script_folder.hpp"
#include "analyzer/input/tree/file_list.hpp"
#include "analyzer/platform/files.hpp"

namespace dllscope::input {

Scripts place_scripts(std::span<const std::string> host_paths, const Part& scanned) {
  Scripts scripts;
  StringMap<std::string> mounts;
  for (const std::string& path : host_paths) {
    const std::string real = platform::real_path(path);
    const bool is_inside = !scanned.root.empty() && real.starts_with(scanned.root + '/');
    if (is_inside && find_file(scanned.inventory, path_below(real, scanned.root)) != no_file) {
      scripts.paths.emplace_back(path_below(real, scanned.root));
      continue;
    }
    const std::string unused = mounts.empty() ? "<app>" : fmt::format("<app {}>", mounts.size() + 1);
    const std::string& mount = mounts.try_emplace(std::string(parent_folder(real)), unused).first->second;
    try {
      scripts.applications.push_back(read_script_folder(real, mount));
    } catch (const ReadError& error) {
      throw UsageError(fmt::format("the script {}: {}", path, error.what()));
    }
    scripts.paths.push_back(join_path(mount, file_name(real)));
  }
  return scripts;
}

}  // namespace dllscope::input
