#pragma once

#include <cstddef>
#include <cstdint>

#include "analyzer/base/units.hpp"

// Each lies well above what real packages need. Input past one is refused with a message that names it.
namespace dllscope::input::limits {

/// In one folder tree or one archive.
inline constexpr std::size_t files = 1'000'000;
/// The search for an application's own modules ends there, with a note.
inline constexpr std::size_t files_beside_script = 50'000;
inline constexpr std::size_t path_length = 4096;
inline constexpr std::size_t path_depth = 256;
/// The paths of all folders in one archive. A deep name implies hundreds, so they can far outweigh its directory.
inline constexpr std::uint64_t folder_paths = 32 * mib;
inline constexpr std::uint64_t text_file = 128 * mib;
/// In one archive. `check` parses all of it, which is far slower than unpacking it.
inline constexpr std::uint64_t python_source = 512 * mib;
inline constexpr std::uint64_t zip_directory = 128 * mib;
/// One compiled module, unpacked.
inline constexpr std::uint64_t bytecode = 64 * mib;
/// In one compiled module, or in the table of a frozen application's modules.
inline constexpr std::size_t marshalled_objects = 4'000'000;
inline constexpr std::size_t marshal_depth = 400;
/// A distribution's name or version, which a report repeats for each of its files.
inline constexpr std::size_t name_length = 256;
/// Files that one RECORD lists and the environment lacks.
inline constexpr std::size_t absent_files = 100'000;
/// An archive that unpacks to more than this, and to more than `zip_ratio` times its own size, is a zip bomb.
inline constexpr std::uint64_t unpacked_at_any_ratio = 4 * gib;
inline constexpr std::uint64_t zip_ratio = 100;

}  // namespace dllscope::input::limits
