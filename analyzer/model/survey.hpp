#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analyzer/model/inventory.hpp"
#include "analyzer/model/place.hpp"

namespace dllscope {

enum class ImportContext : std::uint8_t {
  /// Runs whenever the module does on Windows, and its failure is the module's.
  unguarded,
  /// At module level, under a `try` or a condition that may be false.
  guarded,
  /// In a function, or marked `lazy`.
  deferred,
};

struct SourceImport {
  Place where;
  /// The source file or extension that it names.
  FileId module = no_file;
  ImportContext context = ImportContext::unguarded;
};

/// A string in Python source that names a binary of the environment, whole, by its stem, or by a pattern.
struct SourceMention {
  Place where;
  FileId binary = no_file;
};

/// Code that hands a library to ctypes or cffi: a module's own body, or a function or method that leads to such a call.
struct LibraryLoader {
  FileId source = no_file;
  /// Either may be empty. A class without a function stands for its constructor.
  std::string class_name;
  std::string function;
};

/// What all the Python sources of an environment refer to, whether or not an import runs them.
struct Survey {
  /// Both sorted by place.
  std::vector<SourceImport> imports;
  std::vector<SourceMention> mentions;
  /// For each source that imports a computed name or hands itself to a lazy loader: the first such place. Sorted.
  std::vector<Place> computed_imports;
  /// Sorted by source.
  std::vector<LibraryLoader> library_loaders;
  /// Sources that could not be read.
  std::vector<Diagnostic> diagnostics;
};

}  // namespace dllscope
