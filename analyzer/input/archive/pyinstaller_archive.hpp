#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "analyzer/input/byte_source.hpp"

namespace dllscope::input {

/// Something that PyInstaller has put into a program.
struct FrozenEntry {
  enum class Kind : std::uint8_t { file, script, module, package, namespace_package };

  Kind kind = Kind::file;
  /// A file's path, a script's name without its suffix, or a module's dotted name.
  std::string name;
  /// In the program.
  std::uint64_t offset = 0;
  std::uint64_t packed_size = 0;
  /// Of a file. The archive does not say how large most modules are.
  std::uint64_t size = 0;
  bool is_compressed = false;
};

struct FrozenArchive {
  /// Scripts stand in the order in which they run.
  std::vector<FrozenEntry> entries;
  /// "python312.dll"
  std::string python_dll;
  /// Beside the program, for PyInstaller 6. Empty for the program's own folder.
  std::string contents_folder;
  /// The first four bytes of a .pyc file of its Python.
  std::string bytecode_magic;
  /// It takes files from another program's archive.
  bool borrows_files = false;
};

/// Whether it ends in such an archive, or starts as a program that needs one. Throws ReadError.
bool is_made_by_pyinstaller(ByteSource& program);

/// Throws ReadError if the archive is absent, damaged or past a limit.
FrozenArchive read_frozen_archive(ByteSource& program);

/// The unpacked bytes of a file, to be read in any order. Throws ReadError.
std::unique_ptr<ByteSource> open_frozen_file(std::unique_ptr<ByteSource> program, const FrozenEntry& entry);

/// The marshalled code of a script or a module. Throws ReadError.
std::string read_frozen_code(ByteSource& program, const FrozenEntry& entry);

}  // namespace dllscope::input
