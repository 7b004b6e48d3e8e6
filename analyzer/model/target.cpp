#include "analyzer/model/target.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include <fmt/format.h>

#include "analyzer/base/errors.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/model/enum_names.hpp"

namespace dllscope {
namespace {

struct WindowsRelease {
  std::string_view name;
  WindowsVersion build;
};

constexpr WindowsVersion first_windows_10{10240};

constexpr auto desktop_releases = std::to_array<WindowsRelease>({{"7", WindowsVersion::win7},
                                                                 {"8", WindowsVersion::win8},
                                                                 {"8.1", WindowsVersion::win8_1},
                                                                 {"10", WindowsVersion::win10},
                                                                 {"11", WindowsVersion::win11}});
constexpr auto server_releases = std::to_array<WindowsRelease>({{"2008r2", WindowsVersion::win7},
                                                                {"2012", WindowsVersion::win8},
                                                                {"2012r2", WindowsVersion::win8_1},
                                                                {"2016", WindowsVersion{14393}},
                                                                {"2019", WindowsVersion{17763}},
                                                                {"2022", WindowsVersion{20348}},
                                                                {"2025", WindowsVersion{26100}}});

std::optional<WindowsVersion> windows_named(std::string_view name) {
  if (const auto found = std::ranges::find(desktop_releases, name, &WindowsRelease::name);
      found != desktop_releases.end()) {
    return found->build;
  }
  const std::string_view year = name.substr(name.starts_with("server") ? std::string_view("server").size() : 0);
  if (const auto found = std::ranges::find(server_releases, year, &WindowsRelease::name);
      found != server_releases.end()) {
    return found->build;
  }
  if (name.starts_with("10.0.")) name.remove_prefix(std::string_view("10.0.").size());
  // It stays 0 if the number is too large.
  std::uint16_t number = 0;
  const bool is_number =
      std::from_chars(name.data(), name.data() + name.size(), number).ptr == name.data() + name.size();
  const WindowsVersion build{number};
  if (is_number && build >= WindowsVersion::win7) return build;
  return std::nullopt;
}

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

std::string name_of(WindowsVersion version) {
  const auto found = std::ranges::find(desktop_releases, version, &WindowsRelease::build);
  if (found != desktop_releases.end()) return std::string(found->name);
  return fmt::format("{}{}", version >= first_windows_10 ? "10.0." : "", static_cast<std::uint32_t>(version));
}

std::string title_of(WindowsVersion version) {
  if (version == first_windows_10) return "Windows 10";
  if (version < first_windows_10 || version == WindowsVersion::win11) return "Windows " + name_of(version);
  return fmt::format("Windows {} build {}", version < WindowsVersion::win11 ? 10 : 11,
                     static_cast<std::uint32_t>(version));
}

std::string name_of(PythonVersion version) { return fmt::format("{}.{}", version.major, version.minor); }

WindowsVersion parse_windows_version(std::string_view text) {
  std::string name = fold_case(text);
  std::erase_if(name, [](char letter) { return letter == ' ' || letter == '-'; });
  if (const std::optional<WindowsVersion> version = windows_named(name)) return *version;
  throw UsageError(fmt::format(
      "'{}' is no Windows version. Choose 7, 8, 8.1, 10 or 11, a build such as 19041, or a server such as server2019.",
      text));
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
