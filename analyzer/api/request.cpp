#include "analyzer/api/request.hpp"

#include "analyzer/base/paths.hpp"

namespace dllscope::api {

namespace {

/// What the activation scripts of conda and venv do, but for those that packages add.
void activate(Target& target) {
  const bool is_conda = target.layout == Layout::conda;
  const std::vector<std::string_view> folders =
      is_conda
          ? std::vector<std::string_view>{"",   "Library/mingw-w64/bin", "Library/usr/bin", "Library/bin", "Scripts",
                                          "bin"}
          : std::vector<std::string_view>{"Scripts"};
  for (const std::string_view folder : folders) target.path_folders.push_back(to_windows_path(folder));
  target.variables.emplace(is_conda ? "CONDA_PREFIX" : "VIRTUAL_ENV", imagined_root);
  target.activated = true;
}

}  // namespace

void TargetOverrides::apply_to(Target& target) const {
  if (python) {
    target.python = *python;
    target.python_known = true;
    target.free_threaded = free_threaded;
    target.oldest_windows = oldest_windows_for(target.python);
  }
  if (python || machine || layout) target.evidence += ", overridden by options";
  target.machine = machine.value_or(target.machine);
  target.layout = layout.value_or(target.layout);
  target.oldest_windows = oldest_windows.value_or(target.oldest_windows);
  target.variables = variables;
  if (activated) activate(target);
  target.assumed_dlls.insert(target.assumed_dlls.end(), assumed_dlls.begin(), assumed_dlls.end());
  for (const std::string& folder : path_folders) {
    const bool has_drive = folder.size() > 1 && folder[1] == ':';
    target.path_folders.push_back(has_drive ? folder : to_windows_path(folder));
  }
}

}  // namespace dllscope::api
