#include "analyzer/platform/process.hpp"

#include <vector>

#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/platform/files.hpp"
#include "analyzer/platform/host.hpp"

namespace dllscope::platform {
namespace {

#ifdef _WIN32
constexpr char folder_separator = ';';
constexpr const char* program_suffix = ".exe";
#else
constexpr char folder_separator = ':';
constexpr const char* program_suffix = "";
#endif

}  // namespace

std::optional<std::string> find_program(const std::string& name, std::span<const std::string> folders) {
  std::vector<std::string> candidates(folders.begin(), folders.end());
  const std::string variable = environment_variable("PATH").value_or("");
  for (const std::string_view folder : split(variable, folder_separator)) candidates.emplace_back(folder);
  for (const std::string& folder : candidates) {
    std::string path = child_path(folder, name + program_suffix);
    if (is_absolute(folder) && is_file(path)) return path;
  }
  return std::nullopt;
}

}  // namespace dllscope::platform
