// A frozen module believes that it is a .pyc file in the folder of Python's DLL, so that is where it is put. Scripts
// cannot be imported, and go below the program's own path.
#include "analyzer/input/formats/pyinstaller.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "analyzer/base/errors.hpp"
#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/input/archive/held_bytes.hpp"
#include "analyzer/input/archive/pyinstaller_archive.hpp"
#include "analyzer/input/formats/folder.hpp"
#include "analyzer/input/metadata/installed.hpp"
#include "analyzer/input/target/find_target.hpp"
#include "analyzer/input/tree/added_files.hpp"
#include "analyzer/input/tree/file_list.hpp"
#include "analyzer/input/tree/host_files.hpp"
#include "analyzer/input/tree/walk.hpp"
#include "analyzer/input/tree/zipped_modules.hpp"

namespace dllscope::input {
namespace {

struct FrozenProgram {
  /// On the host.
  std::string path;
  std::uint64_t size = 0;
  FrozenArchive archive;
  std::string damage;

  [[nodiscard]] bool holds_its_files() const {
    return std::ranges::count(archive.entries, FrozenEntry::Kind::file, &FrozenEntry::kind) > 0;
  }
};

FrozenProgram read_frozen_program(const std::string& path) {
  try {
    const std::unique_ptr<ByteSource> source = open_file(path);
    return {.path = path, .size = source->size(), .archive = read_frozen_archive(*source)};
  } catch (const ReadError& error) {
    return {.path = path, .damage = error.what()};
  }
}

bool holds_frozen_library(const std::string& folder) {
  return !children(folder, "base_library.zip").empty() || !children(folder, "_internal").empty();
}

/// Several programs may share a folder.
std::vector<FrozenProgram> programs_sharing(const std::string& folder) {
  std::vector<FrozenProgram> programs;
  for (const platform::Entry& entry : children(folder, "*.exe")) {
    const std::string path = platform::child_path(folder, entry.name);
    if (!is_pyinstaller_program(path)) continue;
    FrozenProgram program = read_frozen_program(path);
    const bool shares = program.damage.empty() ? !program.holds_its_files() : holds_frozen_library(folder);
    if (shares) programs.push_back(std::move(program));
  }
  return programs;
}

std::string frozen_path(const FrozenProgram& program, const FrozenEntry& entry, const std::string& home) {
  using Kind = FrozenEntry::Kind;
  if (entry.kind == Kind::file) return member_path_in(home, entry.name);
  if (entry.kind == Kind::script) return member_path_in(file_name(program.path), entry.name + ".pyc");
  std::string path = entry.name;
  std::ranges::replace(path, '.', '/');
  // A folder exists only through a file.
  if (entry.kind == Kind::namespace_package) return member_path_in(home, path + "/.namespace");
  return member_path_in(home, path + (entry.kind == Kind::package ? "/__init__.pyc" : ".pyc"));
}

std::unique_ptr<ByteSource> open_frozen(const FrozenProgram& program, const FrozenEntry& entry) {
  constexpr std::size_t rest_of_pyc_header = 12;
  std::unique_ptr<ByteSource> source = open_file(program.path, program.size);
  if (entry.kind == FrozenEntry::Kind::file) return open_frozen_file(std::move(source), entry);
  if (entry.kind == FrozenEntry::Kind::namespace_package) return std::make_unique<HeldBytes>(std::string());
  return std::make_unique<HeldBytes>(program.archive.bytecode_magic + std::string(rest_of_pyc_header, '\0') +
                                     read_frozen_code(*source, entry));
}

/// Modules stay compressed while the program runs, so that is their size.
std::vector<AddedFile> frozen_files(const std::shared_ptr<const FrozenProgram>& program, Application& application) {
  const bool is_unpacked = program->holds_its_files();
  std::vector<AddedFile> files;
  std::vector<std::string> scripts;
  for (const FrozenEntry& entry : program->archive.entries) {
    const std::string path = frozen_path(*program, entry, application.home);
    const std::uint64_t size = entry.kind == FrozenEntry::Kind::file ? entry.size : entry.packed_size;
    files.push_back(
        {is_unpacked ? File{.path = path, .size = size, .download_size = entry.packed_size} : view_at(path, size),
         [program, held = &entry] { return open_frozen(*program, *held); }});
    // What PyInstaller's own first script does is modelled.
    if (entry.kind == FrozenEntry::Kind::script && !entry.name.starts_with("pyiboot")) scripts.push_back(path);
  }
  refuse_excess_members(files);
  if (scripts.empty()) throw ReadError("its PyInstaller archive holds no script");
  application.scripts.push_back(scripts.back());
  application.hooks.insert(application.hooks.end(), scripts.begin(), scripts.end() - 1);
  return files;
}

void add_program(Part& part, FrozenProgram program) {
  Application& application = *part.inventory.application;
  const std::string name(file_name(program.path));
  try {
    if (!program.damage.empty()) throw ReadError(program.damage);
    const bool borrows_files = program.archive.borrows_files;
    add_files(part, frozen_files(std::make_shared<const FrozenProgram>(std::move(program)), application));
    if (borrows_files) throw ReadError("it takes files from another program's archive, which were not read");
  } catch (const ReadError& error) {
    application.hides_code = true;
    part.inventory.diagnostics.push_back({name, error.what()});
  }
}

Inventory frozen_inventory(const std::string& name, const FrozenProgram& program, const std::string& home) {
  Inventory inventory{.name = name, .kind = InputKind::application, .site_folders = {home}};
  const std::vector<std::string> path{join_path(home, "base_library.zip"), join_path(home, "lib-dynload"), home};
  inventory.application = {.program = std::string(file_name(program.path)),
                           .home = home,
                           .search_path = path,
                           .library_folders = path,
                           .is_frozen = true};
  return inventory;
}

/// Metadata is copied whole, though the application holds only part of each distribution.
void forget_promises(Inventory& inventory) {
  for (Distribution& distribution : inventory.distributions) {
    distribution.requirements.clear();
    distribution.absent_files.clear();
  }
  for (File& file : inventory.files) file.recorded_sha256.clear();
}

/// PyInstaller's start-up code adds these folders of pywin32.
void extend_search_path(Inventory& inventory) {
  for (const char* name : {"win32", "pythonwin", "pywin32_system32"}) {
    const std::string folder = join_path(inventory.application->home, name);
    if (const auto [first, end] = files_under(inventory, folder); first != end) {
      inventory.application->search_path.push_back(folder);
    }
  }
}

Part finish_frozen(Part part) {
  add_zipped_modules(part);
  forget_promises(part.inventory);
  extend_search_path(part.inventory);
  return part;
}

std::string contents_folder(const FrozenProgram& program, const std::string& root) {
  if (program.damage.empty()) return normalize_path(program.archive.contents_folder).value_or("");
  return children(root, "_internal").empty() ? "" : "_internal";
}

Part read_shared_folder(const std::string& root, std::vector<FrozenProgram> programs) {
  Inventory inventory = frozen_inventory(root, programs.front(), contents_folder(programs.front(), root));
  walk_folder(root, {}, inventory);
  Part part = describe_folder(std::move(inventory), root);
  for (FrozenProgram& program : programs) add_program(part, std::move(program));
  return finish_frozen(std::move(part));
}

}  // namespace

bool is_pyinstaller_program(const std::string& path) {
  try {
    return ends_with_ignoring_case(path, ".exe") && is_made_by_pyinstaller(*open_file(path));
  } catch (const ReadError&) {
    return false;
  }
}

bool is_pyinstaller_folder(const std::string& path) { return !programs_sharing(path).empty(); }

Part read_pyinstaller_folder(const std::string& path) {
  std::vector<FrozenProgram> programs = programs_sharing(path);
  return programs.empty() ? read_folder(path) : read_shared_folder(path, std::move(programs));
}

Part read_pyinstaller_program(const std::string& path) {
  FrozenProgram program = read_frozen_program(path);
  if (program.damage.empty() && !program.holds_its_files()) return read_pyinstaller_folder(folder_above(path));
  Part part{.inventory = frozen_inventory(path, program, "")};
  add_program(part, std::move(program));
  detect_installed_target(part, read_installed_distributions(part));
  return finish_frozen(std::move(part));
}

}  // namespace dllscope::input
