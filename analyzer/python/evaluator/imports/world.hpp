#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "analyzer/loader/process.hpp"
#include "analyzer/python/evaluate.hpp"
#include "analyzer/python/evaluator/imports/load_builder.hpp"
#include "analyzer/python/evaluator/imports/unscanned_files.hpp"
#include "analyzer/python/evaluator/interpreter/state.hpp"
#include "analyzer/python/sources/module_finder.hpp"
#include "analyzer/python/syntax/module.hpp"

namespace dllscope::python {

class CompiledRegex;
struct Bytecode;
struct Source;

/// An import or a load that waits until the statement has ended. One that is merely possible would otherwise leave
/// its traces in what follows.
struct WaitingImport {
  Trigger trigger;
  std::string module;
  /// Of a `from` import.
  std::vector<std::string> names;
  /// Set for a load.
  std::optional<loader::Attempt> attempt;
};

/// A load that Windows refused.
struct RefusedLoad {
  Trigger trigger;
  loader::Attempt attempt;
};

/// All that lies around the Python code of one evaluation: the files, the process, and the import system.
struct World {
  World(const Program& scanned, const Statement& statement, const Edits& changes);

  const Program& program;
  const input::Environment& environment;
  const Inventory& inventory;
  const Edits& edits;
  ModuleFinder finder;
  UnscannedFiles unscanned;
  loader::Process process;
  LoadBuilder load;

  /// `sys.modules`, and the namespace of `sys`.
  Dict* modules = nullptr;
  Dict* sys = nullptr;
  StringMap<Instance*> models;
  /// The node that last ran under each module name.
  StringMap<NodeId> module_nodes;
  /// The environment paths of the standard library's folders, if it was scanned.
  std::vector<std::string> stdlib_folders;
  /// An application has no standard module but those that it ships, and those that are built in.
  bool holds_whole_library = false;
  /// Top-level packages that have loaded an extension, whose code may register further modules; and the first of those.
  StringMap<FileId> packages_with_extensions;
  /// Whether a binary could have registered a module of that name.
  std::map<std::pair<FileId, std::string>, bool> registrations;
  /// By gap: the folders of the environment that it may have added to the search for DLLs.
  std::map<std::uint32_t, std::set<std::string>> possible_dll_folders;
  /// Code has looked in vain for something outside its own package, which a requirement might bring.
  bool has_missed_foreign = false;
  /// How often code has looked for a file or a folder at a place of which nothing is known.
  std::size_t blind_looks = 0;
  std::set<FileId> initialised_extensions;
  /// The packages that ran as bytecode, by name.
  StringMap<const Bytecode*> bytecode_packages;
  /// The strings of bytecode that has an `__all__` or makes modules of its own. True for the second kind.
  StringMap<bool> names_in_bytecode;
  /// The namespaces of the modules whose bodies are running, with the guards that were there when each started.
  std::map<const Dict*, const Guard*> unfinished_modules;
  /// For modules that mypyc compiled to call each other directly: the shared module that holds their code.
  std::map<NodeId, std::string> mypyc_groups;
  std::deque<WaitingImport> waiting;

  /// By the position of their failures.
  std::map<std::uint32_t, RefusedLoad> refused_loads;
  /// What GetLastError would be about.
  std::uint32_t last_failure = Instance::no_failure;

  /// The sources that were run. Values point into them.
  std::unordered_map<FileId, std::shared_ptr<const Source>> sources;
  /// The texts that `exec` and `eval` were given.
  std::vector<std::unique_ptr<const syntax::Module>> texts;
  StringMap<std::shared_ptr<const CompiledRegex>> patterns;

  /// A relative path stays one until code has chosen the working folder.
  [[nodiscard]] std::string full_path(std::string_view windows_path) const;
  /// The file at a Windows path. `no_file` if there is none, or if an edit removes it.
  [[nodiscard]] FileId file_at(std::string_view windows_path) const;
  [[nodiscard]] bool is_removed(FileId file) const;
};

/// The parsed file, for as long as the evaluation lasts. Throws OutOfBudget.
const Source& hold_source(State& state, FileId file);

/// Whether the path lies in the top-level package of the running code, or in a folder such as its ".libs".
bool is_own_path(const State& state, std::string_view windows_path);
/// Code has looked for something in vain. It is foreign if it lies outside the code's own package.
void note_absence(State& state, bool is_foreign);
/// The same for a Windows path.
void note_absent_path(State& state, std::string_view windows_path);
/// Describes an import or a load that happens now. `error` is what its failure would raise.
Trigger current_trigger(State& state, Name error);

}  // namespace dllscope::python
