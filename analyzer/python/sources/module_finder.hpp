#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analyzer/input/environment.hpp"

namespace dllscope::python {

enum class ModuleKind : std::uint8_t { extension, source, bytecode, namespace_package };

struct FoundModule {
  ModuleKind kind = ModuleKind::source;
  /// The module's file, or a package's `__init__`. `no_file` for a namespace package.
  FileId file = no_file;
  /// A package's `__path__`, as environment paths. Empty for any other module.
  std::vector<std::string> folders;
};

struct ListedModule {
  std::string name;
  FoundModule module;
};

/// Finds modules as CPython's path finder does on Windows. Folders are normalised environment paths.
class ModuleFinder {
 public:
  /// Both arguments must outlive it. `removed` is sorted, and holds files to take as gone.
  explicit ModuleFinder(const input::Environment& environment, std::span<const FileId> removed = {});

  /// Looks for one part of a dotted name along `sys.path` or a package's `__path__`.
  [[nodiscard]] std::optional<FoundModule> find(std::string_view name, std::span<const std::string> folders) const;
  /// All that `find` would find there under a name that is an identifier, sorted by name.
  [[nodiscard]] std::vector<ListedModule> list(std::span<const std::string> folders) const;
  /// The package that a folder is, if it has an `__init__`.
  [[nodiscard]] std::optional<FoundModule> find_initializer(const std::string& folder) const;

 private:
  struct Suffix {
    std::string text;
    ModuleKind kind;
  };

  [[nodiscard]] std::optional<FoundModule> find_file(std::string_view folder, std::string_view name) const;
  [[nodiscard]] bool has_folder(std::string_view folder, std::string_view name) const;
  [[nodiscard]] bool exists(FileId file) const;

  const input::Environment* environment_;
  std::span<const FileId> removed_;
  /// In the order in which Python tries them.
  std::vector<Suffix> suffixes_;
};

}  // namespace dllscope::python
