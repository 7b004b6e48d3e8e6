#include "analyzer/input/formats/wheel.hpp"

#include <algorithm>
#include <cctype>
#include <ranges>
#include <span>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "analyzer/base/errors.hpp"
#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/input/archive/zip.hpp"
#include "analyzer/input/limits.hpp"
#include "analyzer/input/metadata/distribution.hpp"
#include "analyzer/input/metadata/fields.hpp"
#include "analyzer/input/tree/file_list.hpp"
#include "analyzer/input/tree/host_files.hpp"
#include "analyzer/input/tree/members.hpp"

namespace dllscope::input {
namespace {

/// Opens the archive anew for each member, so that any number of wheels can be held at once.
class WheelStorage : public Storage {
 public:
  WheelStorage(PackageFile archive, std::vector<ZipMember> members)
      : archive_(std::move(archive)), members_(std::move(members)) {}

  [[nodiscard]] std::unique_ptr<ByteSource> open(FileId file) const override {
    return open_zip_member(open_file(archive_.path, archive_.size), members_[file]);
  }

 private:
  PackageFile archive_;
  std::vector<ZipMember> members_;
};

/// Gathers members that cannot be used, so that a hostile archive gives a few lines and not a million.
class MemberFaults {
 public:
  explicit MemberFaults(Inventory& inventory) : inventory_(&inventory) {}

  void add(std::string_view member, std::string_view cause, bool incomplete = true) {
    constexpr std::size_t most_named = 10;
    constexpr std::size_t longest_name = 200;
    const std::size_t count = ++(incomplete ? serious_ : slight_);
    if (count > most_named + 1) return;
    const std::string message = count > most_named
                                    ? "further members have such faults"
                                    : fmt::format("member {}: {}", member.substr(0, longest_name), cause);
    inventory_->diagnostics.push_back({inventory_->name, message, incomplete});
  }

 private:
  Inventory* inventory_;
  std::size_t serious_ = 0;
  std::size_t slight_ = 0;
};

/// Where pip puts a member. Throws ReadError for a name that it would refuse.
std::string installed_path(std::string_view member) {
  const std::string path = member_path(member);
  const std::string_view top = std::string_view(path).substr(0, path.find('/'));
  if (!top.ends_with(".data") || top.size() == path.size()) return join_path(site_packages, path);

  const std::string_view inner = path_below(path, top);
  const std::string_view scheme = inner.substr(0, inner.find('/'));
  const std::string_view rest = path_below(inner, scheme);
  if (rest.empty()) return join_path(site_packages, path);
  if (scheme == "purelib" || scheme == "platlib") return join_path(site_packages, rest);
  if (scheme == "data") return std::string(rest);
  if (scheme == "scripts") return join_path("Scripts", rest);
  if (scheme == "headers") return fmt::format("Include/{}/{}", top.substr(0, top.find('-')), rest);
  return join_path(site_packages, path);
}

bool is_folder_entry(std::string_view name) { return name.ends_with('/') || name.ends_with('\\'); }

/// Returns the member of each file. Throws ReadError.
std::vector<ZipMember> list_files(ByteSource& archive, Inventory& inventory) {
  const std::vector<ZipEntry> entries = read_zip_directory(archive);
  MemberFaults faults(inventory);
  std::vector<const ZipMember*> members;
  // Of two members with one name, unpacking leaves the later.
  for (const auto& [name, member] : std::views::reverse(entries)) {
    if (is_folder_entry(name)) continue;
    try {
      inventory.files.push_back({.path = installed_path(name),
                                 .size = member.size,
                                 .distribution = 0,
                                 .download_size = member.compressed_size,
                                 .crc32 = member.crc32});
      members.push_back(&member);
      if (const std::string obstacle = member.obstacle(); !obstacle.empty()) throw ReadError(obstacle);
      if (name_in_header(archive, member) != name) throw ReadError("its own header gives it another name");
    } catch (const ReadError& error) {
      faults.add(name, error.what());
    }
  }
  const auto on_clash = [&](const File& dropped, const File& kept, FileId) {
    if (dropped.crc32 != kept.crc32) faults.add(dropped.path, "a later member overwrites it on Windows", false);
  };
  std::vector<ZipMember> sorted;
  for (const std::size_t origin : sort_files(inventory.files, on_clash)) sorted.push_back(*members[origin]);
  refuse_excess(inventory.files);
  return sorted;
}

/// A wheel may carry the metadata of packages that it bundles, so the one with its own name is preferred.
std::optional<std::string> own_dist_info(const Inventory& inventory, std::string_view name) {
  std::vector<std::string> folders = metadata_folders(inventory, site_packages);
  std::erase_if(folders, [](const std::string& folder) { return !ends_with_ignoring_case(folder, ".dist-info"); });
  const auto own = std::ranges::find(folders, normalize_distribution_name(name), [](std::string_view folder) {
    return normalize_distribution_name(file_name(folder).substr(0, file_name(folder).find('-')));
  });
  if (folders.empty()) return std::nullopt;
  return own == folders.end() ? folders.front() : *own;
}

/// RECORD need not list itself, nor the signatures that are made of it.
std::vector<std::string> unlisted_files(const Inventory& inventory, const Manifest& manifest) {
  std::vector<bool> is_listed(inventory.files.size());
  for (const Claim& claim : manifest.claims) is_listed[claim.file] = true;
  std::vector<std::string> paths;
  for (FileId file = 0; file < inventory.files.size(); ++file) {
    const std::string& path = inventory.files[file].path;
    if (!is_listed[file] && !starts_with_ignoring_case(path, manifest.path + "/RECORD")) paths.push_back(path);
  }
  return paths;
}

/// A renamed file has no tags: "... (1).whl", "...-win_amd64-1.whl", "...-win_amd64_old.whl",
/// "my-own-new-test-build.whl".
bool ends_in_tags(std::span<const std::string_view> pieces) {
  const std::string_view python = pieces[pieces.size() - 3];
  const std::string platform = fold_case(pieces.back().substr(0, pieces.back().find('.')));
  const bool names_system = platform == "any" || parse_platform_tag(platform) ||
                            (!platform.starts_with("win") && platform.find('_') != std::string::npos);
  return names_system && python.find_first_of("23") != std::string_view::npos &&
         pieces.back().find_first_of(" ()") == std::string_view::npos;
}

Distribution read_distribution(Part& part, const std::string& folder) {
  Manifest manifest = read_description(part, folder);
  manifest.for_each_row(read_metadata(part, join_path(folder, "RECORD"), manifest.diagnostics), [&](RecordRow row) {
    try {
      const std::string path = installed_path(row.path);
      manifest.claim(part.inventory, path, std::move(row));
    } catch (const ReadError&) {
      return;  // No member can have that name.
    }
  });
  manifest.distribution.unlisted_files = unlisted_files(part.inventory, manifest);
  for (Claim& claim : manifest.claims) part.inventory.files[claim.file].recorded_sha256 = std::move(claim.sha256);
  for (const Diagnostic& diagnostic : manifest.diagnostics) {
    part.inventory.diagnostics.push_back(
        {part.inventory.name,
         fmt::format("member {}: {}", path_below(diagnostic.path, site_packages), diagnostic.message)});
  }
  return std::move(manifest.distribution);
}

/// Why no Python for Windows installs a wheel with these tags, or nothing.
std::string why_foreign(std::span<const WheelTag> tags) {
  if (!Compatibility::of_tags(tags).is_empty()) return {};
  const auto on_windows = [](const WheelTag& tag) { return tag.platform == "any" || parse_platform_tag(tag.platform); };
  if (std::ranges::none_of(tags, on_windows))
    return fmt::format("a wheel for {}, not for Windows", tags.front().platform);
  return fmt::format("a wheel for {}, which is no Python that dllscope knows", tags.front().python);
}

}  // namespace

bool is_wheel(const std::string& path) { return ends_with_ignoring_case(path, ".whl"); }

std::optional<Distribution> parse_wheel_name(std::string_view path) {
  const std::string_view stem = file_name(path).substr(0, file_name(path).rfind('.'));
  const std::vector<std::string_view> pieces = split(stem, '-');
  if ((pieces.size() != 5 && pieces.size() != 6) || !ends_in_tags(pieces)) return std::nullopt;
  const std::string_view tag = stem.substr(pieces[pieces.size() - 3].data() - stem.data());
  return Distribution{.name = std::string(pieces[0]), .version = std::string(pieces[1]), .tags = expand_tag(tag)};
}

Part read_wheel(const std::string& path) {
  Part part{.inventory = {.name = std::string(file_name(path)),
                          .kind = InputKind::wheels,
                          .target = {.evidence = "wheel tags"},
                          .site_folders = {std::string(site_packages)}}};
  Inventory& inventory = part.inventory;
  const std::optional<Distribution> named = parse_wheel_name(path);
  Distribution distribution = named.value_or(Distribution{.name = inventory.name});
  part.why_foreign = why_foreign(distribution.tags);
  if (!part.why_foreign.empty()) return part;
  PackageFile wheel{.path = path};
  try {
    const std::unique_ptr<ByteSource> archive = open_file(path);
    wheel.size = archive->size();
    part.storage = std::make_shared<WheelStorage>(wheel, list_files(*archive, inventory));
    if (const std::optional<std::string> folder = own_dist_info(inventory, distribution.name)) {
      distribution = read_distribution(part, *folder);
    } else {
      inventory.diagnostics.push_back({inventory.name, "it has no dist-info folder, so pip would refuse it", false});
    }
  } catch (const ReadError& error) {
    inventory.files.clear();
    inventory.diagnostics.push_back({inventory.name, error.what()});
  }
  if (named) distribution.tags = named->tags;  // Installers go by the name.
  distribution.wheel = wheel;
  part.why_foreign = why_foreign(distribution.tags);
  part.runs_on = Compatibility::of_tags(distribution.tags);
  inventory.distributions.push_back(std::move(distribution));
  return part;
}

std::string pypy_abi_of(const Part& part) {
  if (part.inventory.kind != InputKind::wheels) return {};
  const std::vector<WheelTag>& tags = part.inventory.distributions.front().tags;
  const auto is_for_pypy = [](const WheelTag& tag) { return tag.abi.starts_with("pypy"); };
  return !tags.empty() && std::ranges::all_of(tags, is_for_pypy) ? tags.front().abi : "";
}

}  // namespace dllscope::input
