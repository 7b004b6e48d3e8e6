#include "analyzer/input/formats/binaries.hpp"

#include <utility>

#include "analyzer/base/errors.hpp"
#include "analyzer/base/paths.hpp"
#include "analyzer/input/formats/folder.hpp"
#include "analyzer/input/tree/file_list.hpp"
#include "analyzer/input/tree/host_files.hpp"

namespace dllscope::input {

bool is_binary(const std::string& path) {
  if (has_binary_suffix(path)) return true;
  try {
    return read_available(*open_file(path), 0, 2) == "MZ";
  } catch (const ReadError&) {
    return false;
  }
}

Part read_binaries_beside(std::span<const std::string> paths) {
  const std::string root = folder_above(paths.front());
  Inventory inventory{
      .name = paths.size() == 1 ? paths.front() : root, .kind = InputKind::binary, .site_folders = {""}};
  for (const std::string& path : paths) {
    try {
      inventory.files.push_back({.path = std::string(file_name(path)), .size = platform::InputFile(path).size()});
    } catch (const ReadError& error) {
      inventory.diagnostics.push_back({.path = std::string(file_name(path)), .message = error.what()});
    }
  }
  for (const char* pattern : {"*.dll", "*.pyd"}) {
    for (const platform::Entry& entry : children(root, pattern)) {
      if (entry.kind == platform::PathKind::file)
        inventory.files.push_back({.path = entry.name, .size = entry.size, .supporting = true});
    }
  }
  sort_files(inventory.files);
  if (root.find("/site-packages") != std::string::npos) {
    inventory.notes.emplace_back(
        "Only this folder was searched for DLLs. Scan the environment to resolve all imports.");
  }
  return describe_folder(std::move(inventory), root);
}

}  // namespace dllscope::input
