#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analyzer/model/diagnostic.hpp"
#include "analyzer/model/target.hpp"

namespace dllscope {

/// A position in Inventory::files.
using FileId = std::uint32_t;
inline constexpr FileId no_file = std::numeric_limits<FileId>::max();

/// A position in Inventory::distributions.
using DistributionId = std::uint32_t;
inline constexpr DistributionId no_distribution = std::numeric_limits<DistributionId>::max();

struct File {
  /// An environment path, spelled as on disk.
  std::string path;
  std::uint64_t size = 0;
  DistributionId distribution = no_distribution;
  /// Known for members of a wheel: the compressed size, and the archive's checksum.
  std::optional<std::uint64_t> download_size;
  std::optional<std::uint32_t> crc32;
  /// The SHA-256 that its owner's RECORD claims, in RECORD's base64. Empty if there is none.
  std::string recorded_sha256;
  /// Given with `--with`, or found beside a lone binary: it resolves imports, and no rule judges it.
  bool supporting = false;
  /// It shows what another file holds, as a module in an archive does, or the source of some bytecode. It is also
  /// `supporting`, so that no byte counts twice, but rules judge it.
  bool is_view = false;
};

/// A further path to a file, through a symbolic link or a junction. It adds no bytes.
struct Alias {
  std::string path;
  FileId file = no_file;
};

/// One `Requires-Dist` line, or a conda dependency.
struct Requirement {
  /// Normalised, as by `normalize_distribution_name`.
  std::string name;
  /// False if it belongs to an extra that nothing asks for, or if its marker excludes the target.
  bool applies = true;
  /// The condition after the semicolon, if any.
  std::string marker;
  /// Those that it asks for, as in "toolkit[blas]". Normalised.
  std::vector<std::string> extras;
  /// As it is written, up to the marker: "toolkit[blas] >=2".
  std::string text;
};

/// The wheel or conda package that a distribution was read from.
struct PackageFile {
  /// As the user gave it.
  std::string path;
  /// 0 for a conda package that was given unpacked.
  std::uint64_t size = 0;
};

struct WheelTag {
  std::string python;
  std::string abi;
  std::string platform;

  /// "cp312-cp312-win_amd64"
  [[nodiscard]] std::string text() const { return python + '-' + abi + '-' + platform; }
};

struct Distribution {
  /// As its metadata spells it.
  std::string name;
  std::string version;
  std::vector<Requirement> requirements;
  std::string requires_python;
  /// Normalised names of the Python distributions in a conda package: "pytorch" provides "torch".
  std::vector<std::string> provides;
  /// Every combination, from the wheel's name or its WHEEL file.
  std::vector<WheelTag> tags;
  std::optional<PackageFile> wheel;
  std::optional<PackageFile> conda_package;
  /// True for a conda package too, which is read as conda would install it.
  bool installed_by_conda = false;
  /// Given with `--with`: it resolves imports, and no rule judges it.
  bool supporting = false;
  /// Paths that its RECORD lists and the environment lacks.
  std::vector<std::string> absent_files;
  /// Paths that its wheel holds and its RECORD does not list.
  std::vector<std::string> unlisted_files;

  /// Whether its tags name a system, as those of a distribution with compiled code do.
  [[nodiscard]] bool is_platform_specific() const;
  /// The wheel or conda package, if it was given as an archive.
  [[nodiscard]] std::optional<PackageFile> download() const;
};

/// Two distributions install different bytes at one path.
struct FileConflict {
  FileId file = no_file;
  /// The distribution whose bytes the environment holds, and the other one.
  DistributionId kept = no_distribution;
  DistributionId overwritten = no_distribution;
};

/// How a program that brings its own interpreter starts. All of these are environment paths.
struct Application {
  /// Empty if it was lost.
  std::string program;
  /// The folder of Python's DLL.
  std::string home;
  /// All of `sys.path`, and those of its entries that may hold the standard library.
  std::vector<std::string> search_path;
  std::vector<std::string> library_folders;
  /// What runs before any statement, and what runs if the user names none.
  std::vector<std::string> hooks;
  std::vector<std::string> scripts;
  bool imports_site = false;
  /// A freezer made it, so its scripts are all that it ever runs.
  bool is_frozen = false;
  /// Some of its Python code is in a form that cannot be read.
  bool hides_code = false;
};

enum class InputKind : std::uint8_t { prefix, folder, wheels, conda_packages, binary, application };

/// What one environment holds.
struct Inventory {
  /// What to call it in a report: the path that the user gave, or the wheels' names.
  std::string name;
  InputKind kind = InputKind::folder;
  Target target;
  /// Environment paths of the folders that start out on `sys.path` as site-packages.
  std::vector<std::string> site_folders;
  /// Sorted by case-folded path.
  std::vector<File> files;
  std::vector<Alias> aliases;
  /// Sorted by normalised name.
  std::vector<Distribution> distributions;
  std::vector<FileConflict> conflicts;
  /// The entry scripts that the user named, in that order.
  std::vector<FileId> scripts;
  std::optional<Application> application;
  /// What the user should know of how the input was understood.
  std::vector<std::string> notes;
  std::vector<Diagnostic> diagnostics;

  /// Whether it is what installing some wheels or conda packages would give.
  [[nodiscard]] bool is_of_packages() const { return kind == InputKind::wheels || kind == InputKind::conda_packages; }
  /// The name of the file's owner, or nothing.
  [[nodiscard]] std::string_view owner_name(FileId file) const;
  /// False for a file that is only there to resolve imports.
  [[nodiscard]] bool is_judged(FileId file) const;
  /// The path without its site-packages folder, as people write it.
  [[nodiscard]] std::string_view short_path(FileId file) const;
  /// Those of the judged wheels, sorted, each once.
  [[nodiscard]] std::vector<std::string> wheel_tags() const;
  // These two leave out supporting files.
  [[nodiscard]] std::size_t file_count() const;
  [[nodiscard]] std::uint64_t total_size() const;
  /// Normalised names of requirements that apply and were not scanned, sorted. Without `owner`, of all distributions.
  [[nodiscard]] std::vector<std::string> absent_requirements(DistributionId owner = no_distribution) const;
};

/// Lower case, with each run of `-`, `_` and `.` turned into one `-`.
std::string normalize_distribution_name(std::string_view name);

std::string_view name_of(InputKind kind);

}  // namespace dllscope
