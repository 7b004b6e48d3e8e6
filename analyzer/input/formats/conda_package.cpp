#include "analyzer/input/formats/conda_package.hpp"

#include <algorithm>
#include <functional>
#include <ranges>
#include <utility>

#include <fmt/format.h>

#include "analyzer/base/decode_text.hpp"
#include "analyzer/base/errors.hpp"
#include "analyzer/base/paths.hpp"
#include "analyzer/input/archive/tar.hpp"
#include "analyzer/input/archive/zip.hpp"
#include "analyzer/input/limits.hpp"
#include "analyzer/input/metadata/conda.hpp"
#include "analyzer/input/target/conda_target.hpp"
#include "analyzer/input/tree/digest.hpp"
#include "analyzer/input/tree/file_list.hpp"
#include "analyzer/input/tree/host_files.hpp"
#include "analyzer/input/tree/members.hpp"
#include "analyzer/input/tree/walk.hpp"

namespace dllscope::input {
namespace {

/// A file under the name that it has in the package.
struct CondaFile {
  std::string path;
  std::uint64_t size = 0;
  std::function<std::unique_ptr<ByteSource>()> open;
};

class CondaStorage : public Storage {
 public:
  explicit CondaStorage(std::vector<CondaFile> files) : files_(std::move(files)) {}

  [[nodiscard]] std::unique_ptr<ByteSource> open(FileId file) const override { return files_[file].open(); }

 private:
  std::vector<CondaFile> files_;
};

void add_tar(std::vector<CondaFile>& files, ByteSource& tar, std::uint64_t package_size) {
  constexpr std::size_t longest_name = 200;
  const std::uint64_t most_bytes = std::max(limits::unpacked_at_any_ratio, package_size * limits::zip_ratio);
  for (const TarMember& member : unpack_tar(tar, most_bytes)) {
    try {
      files.push_back({member_path(member.name), member.size, [member] { return open_tar_member(member); }});
    } catch (const ReadError& error) {
      throw ReadError(fmt::format("member {}: {}", member.name.substr(0, longest_name), error.what()));
    }
  }
}

/// A .conda file is a zip archive of two tar archives.
std::vector<CondaFile> unpack_conda(PackageFile& package) {
  const std::unique_ptr<ByteSource> archive = open_file(package.path);
  package.size = archive->size();
  std::vector<CondaFile> files;
  if (!ends_with_ignoring_case(package.path, ".conda")) {
    add_tar(files, *archive, package.size);
    return files;
  }
  const std::vector<ZipEntry> entries = read_zip_directory(*archive);
  for (const std::string_view pattern : {"info-*.tar*", "pkg-*.tar*"}) {
    const auto entry = std::ranges::find_if(entries, [&](auto& each) { return matches_wildcard(pattern, each.name); });
    if (entry == entries.end()) throw ReadError(fmt::format("it has no member {}", pattern));
    if (const std::string obstacle = entry->member.obstacle(); !obstacle.empty()) throw ReadError(obstacle);
    const std::unique_ptr<ByteSource> tar = open_zip_member(open_file(package.path, package.size), entry->member);
    add_tar(files, *tar, package.size);
    tar->verify();
  }
  return files;
}

std::string info_text(std::span<const CondaFile> files, std::string_view path) {
  const auto found = std::ranges::find(files, path, &CondaFile::path);
  return found == files.end() ? "" : decode_text(CondaStorage({*found}).read(0));
}

std::string place_in_prefix(const std::string& path, const CondaInfo& info) {
  if (!info.is_noarch_python) return path;
  if (is_within(path, "site-packages")) return "Lib/" + path;
  return is_within(path, "python-scripts") ? join_path("Scripts", path_below(path, "python-scripts")) : path;
}

void install_files(Part& part, std::vector<CondaFile> files, const CondaInfo& info) {
  std::erase_if(files, [](const CondaFile& file) { return file.path.starts_with("info/"); });
  // Of two members with one name, unpacking leaves the later.
  std::ranges::reverse(files);
  for (const CondaFile& file : files) {
    part.inventory.files.push_back({.path = place_in_prefix(file.path, info), .size = file.size, .distribution = 0});
  }
  std::vector<CondaFile> sorted;
  for (const std::size_t origin : sort_files(part.inventory.files)) sorted.push_back(std::move(files[origin]));
  for (FileId file = 0; file < sorted.size(); ++file) {
    const auto hash = info.hashes.find(sorted[file].path);
    if (hash != info.hashes.end()) part.inventory.files[file].recorded_sha256 = record_digest_from_hex(hash->second);
  }
  refuse_excess(part.inventory.files);
  part.storage = std::make_shared<CondaStorage>(std::move(sorted));
}

/// A listed path may also be a link to a folder.
std::vector<std::string> absent_files_of(const Inventory& inventory, const CondaInfo& info) {
  std::vector<std::string> absent;
  for (const std::string& listed : info.files) {
    std::string path = place_in_prefix(normalize_path(listed).value_or(""), info);
    if (path.empty() || find_file(inventory, path) != no_file || absent.size() == limits::absent_files) continue;
    if (const auto [first, end] = files_under(inventory, path); first == end) absent.push_back(std::move(path));
  }
  return absent;
}

void describe_conda(Part& part, std::vector<CondaFile> files) {
  CondaInfo info = read_conda_info(info_text(files, "info/index.json"), info_text(files, "info/paths.json"),
                                   info_text(files, "info/files"));
  if (!info.subdir.empty() && info.subdir != "noarch" && !machine_of_subdir(info.subdir)) {
    part.why_foreign =
        fmt::format("a conda package for {}, not for Windows", info.subdir.substr(0, limits::name_length));
    return;
  }
  install_files(part, std::move(files), info);
  Distribution& package = info.distribution;
  package.absent_files = absent_files_of(part.inventory, info);
  for (const std::string& folder : metadata_folders(part.inventory, site_packages)) {
    package.provides.push_back(normalize_distribution_name(read_description(part, folder).distribution.name));
  }
  part.runs_on = conda_compatibility(package, machine_of_subdir(info.subdir));
  std::erase_if(package.requirements, [](const Requirement& each) { return is_part_of_conda_target(each.name); });
  part.inventory.distributions = {std::move(package)};
}

Part read_conda(const std::string& path, std::vector<CondaFile> (*list)(PackageFile&)) {
  const std::string name(file_name(platform::absolute_path(path)));
  Part part{.inventory = {.name = name,
                          .kind = InputKind::conda_packages,
                          .target = {.layout = Layout::conda, .evidence = "info/index.json"},
                          .site_folders = {std::string(site_packages)},
                          .distributions = {{.name = name, .installed_by_conda = true}}}};
  PackageFile package{.path = path};
  try {
    std::vector<CondaFile> files = list(package);
    if (std::ranges::count(files, "info/index.json", &CondaFile::path) > 0) {
      describe_conda(part, std::move(files));
    } else if (has_conda_name(name)) {
      throw ReadError("it has no info/index.json");
    } else {
      part.why_foreign = "an sdist or another archive that is no conda package; unpack it to scan its files";
    }
  } catch (const ReadError& error) {
    part.inventory.files.clear();
    part.inventory.diagnostics.push_back({name, error.what()});
  }
  part.inventory.distributions.front().conda_package = package;
  return part;
}

std::vector<CondaFile> list_conda_folder(PackageFile& package) {
  Inventory listed;
  walk_folder(package.path, {}, listed);
  if (const auto fault = std::ranges::find_if(listed.diagnostics, &Diagnostic::incomplete);
      fault != listed.diagnostics.end()) {
    throw ReadError(fmt::format("{}: {}", fault->path, fault->message));
  }
  std::vector<CondaFile> files;
  const auto add = [&](const std::string& name, std::uint64_t size) {
    files.push_back(
        {name, size, [path = platform::child_path(package.path, name), size] { return open_file(path, size); }});
  };
  for (const File& file : listed.files) add(file.path, file.size);
  for (const Alias& alias : listed.aliases) add(alias.path, listed.files[alias.file].size);
  return files;
}

}  // namespace

bool is_conda_archive(const std::string& path) {
  return ends_with_ignoring_case(path, ".conda") || ends_with_ignoring_case(path, ".tar.bz2");
}

bool has_conda_name(const std::string& name) {
  if (!ends_with_ignoring_case(name, ".tar.bz2")) return matches_wildcard("?*.conda", name);
  const std::vector<std::string_view> pieces = split(name, '-');
  return pieces.size() >= 3 && pieces[pieces.size() - 2].find_first_of("0123456789") == 0;
}

bool is_conda_folder(const std::string& path) {
  // A prefix may hold one that some package left there.
  return platform::is_file(platform::child_path(path, "info/index.json")) && children(path, "conda-meta").empty();
}

Part read_conda_archive(const std::string& path) { return read_conda(path, unpack_conda); }

Part read_conda_folder(const std::string& path) { return read_conda(path, list_conda_folder); }

}  // namespace dllscope::input
