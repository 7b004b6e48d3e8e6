#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "analyzer/input/environment.hpp"

namespace dllscope::size {

/// A PDB or a linker map that may be a binary's.
struct SymbolFile {
  /// An environment path, or a host path as the user gave it.
  std::string path;
  bool is_pdb = true;
  /// Its name says that it is this binary's, so a mismatch is worth a word.
  bool is_named_for_it = true;
  /// Throws ReadError.
  std::function<std::unique_ptr<input::ByteSource>()> open;
};

/// The PDBs and maps beside the binaries, and those that the user gave.
class SymbolFiles {
 public:
  /// `environment` must outlive it. Throws UsageError for a path that does not exist.
  SymbolFiles(const input::Environment& environment, std::span<const std::string> host_paths);

  /// Best first. `pdb_name` is the one that the binary was linked with, or empty.
  [[nodiscard]] std::vector<SymbolFile> candidates_for(FileId binary, std::string_view pdb_name) const;

  /// The files that the user named one by one.
  [[nodiscard]] std::span<const std::string> named_files() const { return named_; }

 private:
  void add_folder(const std::string& folder, int depth);

  const input::Environment* environment_;
  std::vector<std::string> named_;
  /// Those found in the user's folders, by case-folded file name.
  StringMap<std::vector<std::string>> found_;
};

}  // namespace dllscope::size
