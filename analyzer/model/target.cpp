#include "analyzer/model/target.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "analyzer/model/enum_names.hpp"

namespace dllscope {
namespace {

std::string version_tag(const Target& target) {
  return fmt::format("{}{}{}", target.python.major, target.python.minor, target.free_threaded ? "t" : "");
}

}  // namespace

std::string_view name_of(Machine machine) {
  return pick_name(machine, {{Machine::x86, "x86"},
                             {Machine::x64, "x64"},
                             {Machine::arm64, "arm64"},
                             {Machine::arm, "arm"},
                             {Machine::other, "other"}});
}

std::string_view name_of(Layout layout) {
  return pick_name(layout, {{Layout::python_org, "python.org"}, {Layout::venv, "venv"}, {Layout::conda, "conda"}});
}

std::string_view name_of(WindowsVersion version) {
  return pick_name(version, {{WindowsVersion::win7, "7"},
                             {WindowsVersion::win8, "8"},
                             {WindowsVersion::win8_1, "8.1"},
                             {WindowsVersion::win10, "10"},
                             {WindowsVersion::win11, "11"}});
}

std::string name_of(PythonVersion version) { return fmt::format("{}.{}", version.major, version.minor); }

WindowsVersion parse_windows_version(std::string_view text) {
  using enum WindowsVersion;
  return parse_choice("Windows version", text, {win7, win8, win8_1, win10, win11});
}

WindowsVersion oldest_windows_for(PythonVersion version) {
  if (version >= PythonVersion{3, 13}) return WindowsVersion::win10;
  return version >= PythonVersion{3, 9} ? WindowsVersion::win8_1 : WindowsVersion::win7;
}

std::string_view platform_tag(Machine machine) {
  using enum Machine;
  return pick_name(machine,
                   {{x86, "win32"}, {x64, "win_amd64"}, {arm64, "win_arm64"}, {arm, "win_arm32"}, {other, "win"}});
}

std::string python_dll_name(const Target& target) {
  if (target.pypy_abi.empty()) return fmt::format("python{}.dll", version_tag(target));
  return fmt::format("libpypy{}-c.dll", target.python < PythonVersion{3, 9} ? "3" : name_of(target.python));
}

std::string extension_suffix(const Target& target) {
  std::string interpreter = target.pypy_abi.empty() ? "cp" + version_tag(target) : target.pypy_abi;
  std::ranges::replace(interpreter, '_', '-');
  return fmt::format(".{}-{}.pyd", interpreter, platform_tag(target.machine));
}

}  // namespace dllscope
