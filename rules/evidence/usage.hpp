#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <unordered_map>
#include <vector>

#include "analyzer/loader/catalog.hpp"
#include "analyzer/model/report.hpp"
#include "rules/run_rules.hpp"

// A healthy environment holds dozens of binaries that could never load: plug-ins for absent databases, back ends for
// MPI, debug twins. They are harmless because nothing loads them. So before any rule runs, this step works out how
// much each binary is needed, and what each of its imports binds to.
namespace dllscope::rules {

/// Ordered from most to least.
enum class Need : std::uint8_t {
  /// An import maps it or fails on it, or would do so without a guard.
  required,
  /// Any other .pyd, and a library that some function loads.
  optional,
  /// Any other DLL, and executables.
  idle,
};

/// What is wrong with a binding. Each belongs to one rule.
enum class Fault : std::uint8_t {
  none,
  absent,
  /// It should come from a requirement that was not scanned.
  unscanned,
  unsearched,
  /// Only a file for another machine has the name.
  other_machine,
  other_python,
  debug_runtime,
  redistributable,
  symbols,
};

/// One import of one binary, or a ctypes call that ends an import or a function.
struct Binding {
  Link link;
  /// The importer, or the Python source that makes the call.
  FileId file = no_file;
  Need need = Need::idle;
  Fault fault = Fault::none;
  /// The file that supplies the name. For `unsearched` and `other_machine`, the one that was meant to.
  FileId provider = no_file;
  /// Set if one of the statements makes this very binding.
  const Load* load = nullptr;
};

/// How a file comes to be loaded: by another binary, by a line of Python, or as a node of a load.
struct LoadCause {
  FileId importer = no_file;
  Place where;
  const Load* load = nullptr;
  /// The file's own node, or with `where`, that of the module which was running.
  NodeId node = statement_node;
};

struct Usage {
  struct Use {
    Need need = Need::idle;
    LoadCause origin;
  };

  /// Those of one need are in load order. Files for another machine or Python have none.
  std::vector<Binding> bindings;
  std::unordered_map<FileId, Use> uses;
  /// The runs of functions that load libraries. Bindings and uses point into them.
  std::deque<Load> trials;

  [[nodiscard]] Need need_of(FileId file) const;
  /// From the statement down to the file. Empty if nothing is known to load it.
  [[nodiscard]] std::vector<std::string> chain_to(FileId file, const Inventory& inventory) const;
};

Usage find_usage(const Examination& analysis, const loader::Catalog& catalog, const ImportModule& import_module);

/// The statement, the line that takes each step from Python, and each binary on the way to a node.
std::vector<std::string> steps_to(const Load& load, NodeId node, const Inventory& inventory);

}  // namespace dllscope::rules
