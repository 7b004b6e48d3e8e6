#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "analyzer/model/inventory.hpp"

namespace dllscope {

/// `certain` follows from the files. `likely` is expected on an ordinary machine, and counted. `possible` hangs on
/// something unknown, and is listed but not counted. Ordered from best to worst.
enum class Certainty : std::uint8_t { certain, likely, possible };

enum class EdgeKind : std::uint8_t { python_import, import_table, forwarder, delay_import, ctypes, runtime_load };

/// Who provides a DLL.
enum class Supplier : std::uint8_t {
  environment,
  windows,
  python,
  redistributable,
  driver,
  /// The user says that the machine has it.
  assumed,
  /// A declared requirement that was left out of the scan. Unknown, not broken.
  unscanned,
  missing,
};

/// The step of the search that answered.
enum class Route : std::uint8_t {
  none,
  full_path,
  already_loaded,
  api_set,
  known_dll,
  /// The folder of an assembly that a binary's manifest names.
  private_assembly,
  /// The folder of the file that the load call named.
  load_folder,
  application_folder,
  /// Registered with `os.add_dll_directory`, or by conda's interpreter.
  added_folder,
  system_folder,
  working_folder,
  path_variable,
};

/// Where a DLL name led.
struct Resolution {
  Supplier supplier = Supplier::missing;
  Route route = Route::none;
  /// Set if the environment supplies it.
  FileId file = no_file;
  /// Set if it is `unscanned`: the requirement that should bring it.
  std::string requirement;
  /// Set if it is not found: the folders searched, as environment paths or labels such as "<System32>".
  std::vector<std::string> tried;

  /// False for a missing DLL, and for a driver's that the user's machine is not said to have.
  [[nodiscard]] bool found() const { return route != Route::none || supplier == Supplier::unscanned; }
};

/// One binary needs a DLL.
struct Link {
  /// `no_file` for the load call itself.
  FileId importer = no_file;
  /// As the importer spells it.
  std::string name;
  EdgeKind kind = EdgeKind::import_table;
  Resolution resolution;
  Certainty certainty = Certainty::certain;
  /// Why it is less than certain, or what it depends on.
  std::string reason;
  /// Symbols that the importer needs and the provider does not export.
  std::vector<std::string> missing_symbols;
};

/// Why Windows refuses a load. The values are its error codes.
enum class LoadError : std::uint8_t { module_not_found = 126, symbol_not_found = 127, bad_image = 193 };

struct LoadFailure {
  LoadError error = LoadError::module_not_found;
  /// From the load call down to the link that breaks.
  std::vector<Link> chain;
};

std::string_view name_of(Certainty certainty);
std::string_view name_of(EdgeKind kind);
std::string_view name_of(Supplier supplier);
std::string_view name_of(Route route);

/// "fbgemm.dll needs libomp140.x86_64.dll, which is not found (WinError 126)"
std::string describe(const LoadFailure& failure, const Inventory& inventory);

}  // namespace dllscope
