// What Windows finds for a DLL's name depends on what the process did before: the folders that it registered, and the
// modules that it holds, since the first DLL of a name serves all later importers. So loading has two steps. `attempt`
// works out what a call would do and changes nothing, and `commit` makes it part of the process.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_set>
#include <utility>
#include <vector>

#include "analyzer/base/text.hpp"
#include "analyzer/loader/catalog.hpp"
#include "analyzer/model/edits.hpp"
#include "analyzer/model/link.hpp"
#include "analyzer/model/load.hpp"

namespace dllscope::loader {

/// The flags of LoadLibraryExW, by Microsoft's names less their prefixes LOAD_LIBRARY_ and LOAD_.
namespace load_flags {
inline constexpr std::uint32_t none = 0;
inline constexpr std::uint32_t dont_resolve_dll_references = 0x1;
inline constexpr std::uint32_t as_datafile = 0x2;
inline constexpr std::uint32_t with_altered_search_path = 0x8;
inline constexpr std::uint32_t as_image_resource = 0x20;
inline constexpr std::uint32_t as_datafile_exclusive = 0x40;
inline constexpr std::uint32_t search_dll_load_dir = 0x100;
inline constexpr std::uint32_t search_application_dir = 0x200;
inline constexpr std::uint32_t search_user_dirs = 0x400;
inline constexpr std::uint32_t search_system32 = 0x800;
inline constexpr std::uint32_t search_default_dirs = 0x1000;
}  // namespace load_flags

/// What one call of LoadLibraryExW would do.
struct Attempt {
  /// The first is the call itself. The rest are the imports and forwarders of each image that it maps, depth first, so
  /// an importer always appears as a target before it appears as an importer. They go on past a failure.
  std::vector<Link> links;
  /// The images that are new to the process, in load order.
  std::vector<FileId> mapped;
  /// Set if Windows would undo the load.
  std::optional<LoadFailure> failure;
};

/// The Windows loader's state in one Python process. A copy is an independent process. All paths are Windows paths.
class Process {
 public:
  /// As the interpreter leaves it at start-up. Of the edits, `delayed` and `removed` apply. Both arguments must
  /// outlive it.
  Process(const Catalog& catalog, const Edits& edits);

  /// The interpreter's own images, if the scan holds them: python.exe and what it links. Already mapped.
  [[nodiscard]] const Attempt& interpreter() const { return interpreter_; }

  /// Changes nothing. `name` is a bare name or a path, and `flags` are of LoadLibraryExW.
  [[nodiscard]] Attempt attempt(std::string_view name, std::uint32_t flags) const;
  /// The same, with the flags that the target's CPython uses for an extension.
  [[nodiscard]] Attempt attempt_extension(FileId extension) const;
  /// How an executable's imports would bind, with its own folder as the application's.
  [[nodiscard]] Attempt attempt_program(FileId program) const;
  /// How the delay-load helper would fare if `importer` called into `import` now.
  [[nodiscard]] Attempt attempt_delayed(FileId importer, const Import& import) const;
  /// Maps the attempt's images, also those of a failed one if the caller wants to go on. Returns what they load by
  /// name as they start, which is mapped too: each `runtime_load` link is followed by the links of its images.
  std::vector<Link> commit(const Attempt& attempt);

  /// Maps the interpreter's own DLLs that come with this module, where the scan does not hold the interpreter.
  void import_standard_module(std::string_view module);

  void add_dll_directory(std::string_view folder);
  void remove_dll_directory(std::string_view folder);
  /// SetDllDirectoryW. Empty restores the default.
  void set_dll_directory(std::string_view folder);
  void set_default_dll_directories(std::uint32_t flags);
  /// Empty until the process changes it, since it is not known where the user starts Python.
  [[nodiscard]] const std::string& working_folder() const { return working_folder_; }
  void set_working_folder(std::string_view folder) { working_folder_ = folder; }
  /// The value of PATH.
  [[nodiscard]] std::string path_variable() const;
  void set_path_variable(std::string_view value);
  [[nodiscard]] SearchState search_state() const { return folders_; }
  /// Takes over the folders that an earlier evaluation left, to ask how further loads would fare.
  void restore(SearchState state) { folders_ = std::move(state); }
  /// Takes over its modules as well, but for the merely possible ones.
  void restore(const Load& load);

  [[nodiscard]] bool is_mapped(FileId image) const { return mapped_.contains(image); }
  /// What the mapped images would bring in at first use, by delay import or by name, and all that those link.
  [[nodiscard]] std::vector<Link> first_use() const;

 private:
  friend class Resolver;
  friend class SearchOrder;

  void start_interpreter();
  void start_frozen(const Application& application);
  void map(const Attempt& attempt);
  [[nodiscard]] bool is_removed(FileId file) const;
  [[nodiscard]] bool is_delayed(FileId importer, const Import& import) const;
  /// Notes a load by name. Throws ReadError past the limit on them.
  bool note_first_call(const Link& call);
  /// The loads by name that follow from an attempt which was just mapped, as calls that are yet to be resolved.
  std::vector<Link> calls_after(const Attempt& attempt);

  const Catalog* catalog_;
  const Edits* edits_;
  Attempt interpreter_;
  /// The environment path of the interpreter's folder, if it was scanned.
  std::optional<std::string> application_folder_;
  SearchState folders_;
  std::string dll_directory_;
  std::string working_folder_;
  std::uint32_t default_flags_ = load_flags::none;
  std::vector<FileId> load_order_;
  std::unordered_set<FileId> mapped_;
  /// The first module loaded under each case-folded file name, which serves every later importer of that name.
  StringMap<Resolution> loaded_modules_;
  /// Loads by name that were made already: the caller and the name.
  std::set<std::pair<FileId, std::string>> calls_made_;
};

}  // namespace dllscope::loader
