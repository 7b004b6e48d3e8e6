#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace dllscope {

enum class Machine : std::uint8_t { x86, x64, arm64, arm, other };

/// How the interpreter is installed, which decides the folders that Windows searches.
enum class Layout : std::uint8_t { python_org, venv, conda };

/// A build number of Windows. Any number is a value. Windows 10 without a build means 1809, which is also Server 2019.
enum class WindowsVersion : std::uint16_t { win7 = 7601, win8 = 9200, win8_1 = 9600, win10 = 17763, win11 = 22000 };

struct PythonVersion {
  int major = 3;
  int minor = 12;
  friend auto operator<=>(const PythonVersion&, const PythonVersion&) = default;
};

/// The machine that the analysis imagines. Nothing in it comes from the host.
struct Target {
  Machine machine = Machine::x64;
  PythonVersion python;
  /// False if nothing in the input names a version, so that `python` is a guess.
  bool python_known = true;
  bool free_threaded = false;
  /// The ABI tag of a wheel for PyPy, such as "pypy310_pp73". Empty for CPython.
  std::string pypy_abi;
  Layout layout = Layout::venv;
  /// The environment's folders are on PATH, as after `conda activate`.
  bool activated = false;
  /// The oldest Windows that the packages must run on.
  WindowsVersion oldest_windows = WindowsVersion::win8_1;
  /// What the machine and Python version were taken from, such as "pyvenv.cfg" or "wheel tags".
  std::string evidence;

  /// Environment variables that the user has set, by upper-case name.
  std::map<std::string, std::string> variables;
  /// Windows paths that the user has on PATH.
  std::vector<std::string> path_folders;
  /// Wildcard patterns of DLLs that the user's machine has, such as a driver's.
  std::vector<std::string> assumed_dlls;
};

std::string_view name_of(Machine machine);
std::string_view name_of(Layout layout);
/// "7", "8", "8.1", "10" or "11", and for any other build "10.0.19041".
std::string name_of(WindowsVersion version);
/// "Windows 8.1" or "Windows 10 build 19041".
std::string title_of(WindowsVersion version);
/// "3.12"
std::string name_of(PythonVersion version);

/// Reads what `name_of` writes, a bare build number, or a release such as "Server 2019". Throws UsageError.
WindowsVersion parse_windows_version(std::string_view text);
/// The oldest Windows on which this Python runs.
WindowsVersion oldest_windows_for(PythonVersion version);
/// "win_amd64", "win32" or "win_arm64".
std::string_view platform_tag(Machine machine);
/// "python312.dll", or "python313t.dll" for a free-threaded build.
std::string python_dll_name(const Target& target);
/// ".cp312-win_amd64.pyd"
std::string extension_suffix(const Target& target);

}  // namespace dllscope
