#include "analyzer/model/target.hpp"

#include <fmt/format.h>

#include "analyzer/model/enum_names.hpp"

namespace dllscope {
namespace {

std::string version_tag(const Target& target) {
  return fmt::format("{}{}{}", target.python.major, target.python.minor, target.free_threaded ? "t" : "");
}

}  // namespace

std::string_view name_of(Machine machine) { return pick_name(machine, {"x86", "x64", "arm64", "arm", "other"}); }

std::string_view name_of(Layout layout) { return pick_name(layout, {"python.org", "venv", "conda"}); }

std::string_view name_of(WindowsVersion version) { return pick_name(version, {"7", "8", "8.1", "10", "11"}); }

std::string name_of(PythonVersion version) { return fmt::format("{}.{}", version.major, version.minor); }

WindowsVersion oldest_windows_for(PythonVersion version) {
  if (version >= PythonVersion{3, 13}) return WindowsVersion::win10;
  return version >= PythonVersion{3, 9} ? WindowsVersion::win8_1 : WindowsVersion::win7;
}

std::string_view platform_tag(Machine machine) {
  return pick_name(machine, {"win32", "win_amd64", "win_arm64", "win_arm32", "win"});
}

std::string python_dll_name(const Target& target) { return fmt::format("python{}.dll", version_tag(target)); }

std::string extension_suffix(const Target& target) {
  return fmt::format(".cp{}-{}.pyd", version_tag(target), platform_tag(target.machine));
}

}  // namespace dllscope
