#include "analyzer/cli/target_options.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include "analyzer/base/errors.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/model/enum_names.hpp"

namespace dllscope::cli {
namespace {

/// Takes "3.12", "3.12.4" and "3.13t".
void read_python(std::string_view word, api::TargetOverrides& options) {
  options.free_threaded = word.ends_with('t');
  const std::vector<std::string_view> parts = split(word.substr(0, word.size() - (options.free_threaded ? 1 : 0)), '.');
  PythonVersion version;
  if (parts.size() >= 2 && parts[0] == "3") {
    const std::string_view minor = parts[1];
    const auto [stop, error] = std::from_chars(minor.data(), minor.data() + minor.size(), version.minor);
    if (error == std::errc{} && stop == minor.data() + minor.size() && version.minor >= 0) options.python = version;
  }
  if (!options.python) throw UsageError(fmt::format("'{}' is no Python version. Write it as 3.12, or 3.13t.", word));
}

void read_variable(const std::string& setting, api::TargetOverrides& options) {
  const std::size_t equals = setting.find('=');
  if (equals == 0 || equals == std::string::npos) {
    throw UsageError(fmt::format("--env takes NAME=VALUE, not '{}'.", setting));
  }
  std::string name = setting.substr(0, equals);
  for (char& letter : name) letter = letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
  options.variables[name] = setting.substr(equals + 1);
}

}  // namespace

void read_target_options(const TypedTarget& typed, api::TargetOverrides& options) {
  if (!typed.python.empty()) read_python(typed.python, options);
  if (!typed.machine.empty()) {
    options.machine = parse_choice("machine", typed.machine, {Machine::x64, Machine::x86, Machine::arm64});
  }
  if (!typed.layout.empty()) {
    options.layout = parse_choice("layout", typed.layout, {Layout::venv, Layout::conda, Layout::python_org});
  }
  if (!typed.windows.empty()) options.oldest_windows = parse_windows_version(typed.windows);
  for (const std::string& setting : typed.variables) read_variable(setting, options);
}

}  // namespace dllscope::cli
