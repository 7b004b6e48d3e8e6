#include "analyzer/cli/target_options.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include "analyzer/base/errors.hpp"
#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"

namespace dllscope::cli {
namespace {

template <typename Enum>
Enum choose(std::string_view what, std::string_view word, std::initializer_list<Enum> choices) {
  std::vector<std::string> names;
  for (const Enum choice : choices) {
    if (equal_ignoring_case(word, name_of(choice))) return choice;
    names.emplace_back(name_of(choice));
  }
  throw UsageError(fmt::format("'{}' is no {}. Choose from {}.", word, what, join(names, ", ")));
}

/// Takes "3.12", "3.12.4" and "3.13t".
void read_python(std::string_view word, TargetOptions& options) {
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

void read_variable(const std::string& setting, TargetOptions& options) {
  const std::size_t equals = setting.find('=');
  if (equals == 0 || equals == std::string::npos) {
    throw UsageError(fmt::format("--env takes NAME=VALUE, not '{}'.", setting));
  }
  std::string name = setting.substr(0, equals);
  for (char& letter : name) letter = letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
  options.variables[name] = setting.substr(equals + 1);
}

}  // namespace

void read_target_options(const TypedTarget& typed, TargetOptions& options) {
  using enum WindowsVersion;
  if (!typed.python.empty()) read_python(typed.python, options);
  if (!typed.machine.empty()) {
    options.machine = choose("machine", typed.machine, {Machine::x64, Machine::x86, Machine::arm64});
  }
  if (!typed.layout.empty()) {
    options.layout = choose("layout", typed.layout, {Layout::venv, Layout::conda, Layout::python_org});
  }
  if (!typed.windows.empty()) {
    options.oldest_windows = choose("Windows version", typed.windows, {win7, win8, win8_1, win10, win11});
  }
  for (const std::string& setting : typed.variables) read_variable(setting, options);
}

void apply(const TargetOptions& options, Target& target) {
  if (options.python) {
    target.python = *options.python;
    target.python_known = true;
    target.free_threaded = options.free_threaded;
    target.oldest_windows = oldest_windows_for(target.python);
  }
  if (options.python || options.machine || options.layout) target.evidence += ", overridden by options";
  target.machine = options.machine.value_or(target.machine);
  target.layout = options.layout.value_or(target.layout);
  target.oldest_windows = options.oldest_windows.value_or(target.oldest_windows);
  target.variables = options.variables;
  target.assumed_dlls.insert(target.assumed_dlls.end(), options.assumed_dlls.begin(), options.assumed_dlls.end());
  for (const std::string& folder : options.path_folders) {
    const bool has_drive = folder.size() > 1 && folder[1] == ':';
    target.path_folders.push_back(has_drive ? folder : to_windows_path(folder));
  }
}

}  // namespace dllscope::cli
