#include "analyzer/api/request.hpp"

#include "analyzer/base/paths.hpp"

namespace dllscope::api {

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
  target.assumed_dlls.insert(target.assumed_dlls.end(), assumed_dlls.begin(), assumed_dlls.end());
  for (const std::string& folder : path_folders) {
    const bool has_drive = folder.size() > 1 && folder[1] == ':';
    target.path_folders.push_back(has_drive ? folder : to_windows_path(folder));
  }
}

}  // namespace dllscope::api
