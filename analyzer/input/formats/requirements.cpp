#include "analyzer/input/formats/requirements.hpp"

#include <algorithm>
#include <cctype>
#include <memory>
#include <utility>

#include <fmt/format.h>

#include "analyzer/base/errors.hpp"
#include "analyzer/base/paths.hpp"
#include "analyzer/input/formats/folder.hpp"
#include "analyzer/input/metadata/markers.hpp"
#include "analyzer/input/tree/file_list.hpp"
#include "analyzer/input/tree/walk.hpp"
#include "analyzer/platform/temporary.hpp"

namespace dllscope::input {
namespace {

/// The files of a temporary folder, in a new order.
class FetchedStorage : public Storage {
 public:
  FetchedStorage(std::unique_ptr<platform::TemporaryFolder> folder, std::shared_ptr<const Storage> files,
                 std::vector<std::size_t> origins)
      : folder_(std::move(folder)), files_(std::move(files)), origins_(std::move(origins)) {}

  [[nodiscard]] std::unique_ptr<ByteSource> open(FileId file) const override {
    return files_->open(static_cast<FileId>(origins_[file]));
  }

 private:
  std::unique_ptr<platform::TemporaryFolder> folder_;
  std::shared_ptr<const Storage> files_;
  std::vector<std::size_t> origins_;
};

/// An installer lays the prefix out for the Python that runs it, as in lib/python3.11/site-packages.
std::string site_folder_of_host(const Inventory& inventory) {
  const auto found = std::ranges::find_if(
      inventory.files, [](const File& file) { return matches_wildcard("*-packages/*.dist-info/METADATA", file.path); });
  if (found == inventory.files.end()) return std::string(site_packages);
  return found->path.substr(0, found->path.find('/', fold_case(found->path).find("-packages/")));
}

std::string path_on_windows(const std::string& path, std::string_view site) {
  if (is_within(path, site)) return join_path(site_packages, path_below(path, site));
  if (is_within(path, "bin") && site != site_packages) return join_path("Scripts", path_below(path, "bin"));
  if (matches_wildcard("include/site/python*/*", path)) {
    return "Include" + path.substr(path.find('/', std::string_view("include/site/").size()));
  }
  return path;
}

/// Returns the former position of each file.
std::vector<std::size_t> lay_out_for_windows(Inventory& inventory) {
  const std::string site = std::exchange(inventory.site_folders.front(), std::string(site_packages));
  for (File& file : inventory.files) file.path = path_on_windows(file.path, site);
  const std::vector<File> before = inventory.conflicts.empty() ? std::vector<File>{} : inventory.files;
  std::vector<std::size_t> origins = sort_files(inventory.files);
  for (FileConflict& conflict : inventory.conflicts) conflict.file = find_file(inventory, before[conflict.file].path);
  return origins;
}

Part install(const Fetching& fetching, Order order) {
  if (!fetching.install) throw UsageError("requirements cannot be fetched without an installer");
  auto folder = std::make_unique<platform::TemporaryFolder>();
  order.prefix = folder->path();
  fetching.install(order);

  Inventory inventory{.name = join(order.requirement_files, ", "), .kind = InputKind::prefix};
  const std::vector<std::string> installer_files{".lock"};
  walk_folder(order.prefix, installer_files, inventory);
  inventory.aliases.clear();
  inventory.site_folders = {site_folder_of_host(inventory)};
  Part part = describe_folder(std::move(inventory), order.prefix);
  part.storage = std::make_shared<FetchedStorage>(std::move(folder), part.storage, lay_out_for_windows(part.inventory));
  part.runs_on = Compatibility::of(order.target);
  part.inventory.target.evidence = "the default for --requirements";
  return part;
}

/// Installers take the kind of interpreter from the one that runs them.
bool can_fetch_for(const Target& target) { return !target.free_threaded && target.pypy_abi.empty(); }

/// The text comes from the input. It may name a project and its versions, but no address, file or option.
bool names_only_a_project(std::string_view text) {
  const auto is_letter = [](unsigned char letter) { return std::isalnum(letter) != 0; };
  const auto is_allowed = [&](char letter) {
    return is_letter(static_cast<unsigned char>(letter)) ||
           std::string_view(" ._-[](),<>=!~*+").find(letter) != std::string_view::npos;
  };
  return !text.empty() && is_letter(static_cast<unsigned char>(text.front())) &&
         std::ranges::all_of(text, is_allowed) && text.find(" -") == std::string_view::npos;
}

/// Asks for what the distributions require and none of them is.
Order order_for(std::span<const Part* const> parts, const Target& target) {
  Order order{.target = target};
  std::vector<Distribution> distributions;
  StringSet present;
  for (const Part* part : parts) {
    for (const Distribution& each : part->inventory.distributions) {
      const std::string name = normalize_distribution_name(each.name);
      present.insert(each.provides.begin(), each.provides.end());
      if (present.insert(name).second && !each.installed_by_conda) distributions.push_back(each);
    }
  }
  settle_requirements(distributions, target);
  for (const Distribution& distribution : distributions) {
    for (const Requirement& requirement : distribution.requirements) {
      if (requirement.applies && !present.contains(requirement.name)) order.requirements.push_back(requirement.text);
    }
  }
  std::ranges::copy_if(present, std::back_inserter(order.present), names_only_a_project);
  return order;
}

void leave_out_addresses(std::vector<std::string>& requirements, std::vector<std::string>& notes) {
  constexpr std::size_t longest_quote = 200;
  const auto refused = std::ranges::stable_partition(requirements, names_only_a_project);
  for (const std::string& text : refused) {
    notes.push_back(fmt::format("Did not fetch {}, as --resolve takes only what an index has. Add it with --with.",
                                text.substr(0, longest_quote)));
  }
  requirements.erase(refused.begin(), refused.end());
}

}  // namespace

Part read_requirements(const Fetching& fetching, const Target& target) {
  if (!can_fetch_for(target)) {
    throw UsageError("--requirements cannot fetch for a free-threaded Python. Name the wheels or the venv instead.");
  }
  return install(fetching, {.target = target, .requirement_files = fetching.requirement_files});
}

std::vector<Part> fetch_support(const Fetching& fetching, std::span<const Part* const> parts,
                                std::span<const Part* const> support, const Target& target,
                                std::vector<std::string>& notes) {
  if (!fetching.resolve && fetching.requirement_files.empty()) return {};
  if (fetching.resolve && parts.front()->inventory.kind == InputKind::conda_packages) {
    throw UsageError("--resolve fetches wheels. Give the dependencies of a conda package with --with PREFIX.");
  }
  if (!can_fetch_for(target)) {
    notes.emplace_back("No requirement was fetched: that works neither for a free-threaded Python nor for PyPy.");
    return {};
  }
  std::vector<const Part*> present(parts.begin(), parts.end());
  present.insert(present.end(), support.begin(), support.end());
  std::vector<Part> fetched;
  if (!fetching.requirement_files.empty()) {
    fetched.push_back(install(fetching, {.target = target,
                                         .requirement_files = fetching.requirement_files,
                                         .present = order_for(present, target).present}));
    present.push_back(&fetched.back());
    notes.push_back(
        fmt::format("What {} installs resolves imports, and is not judged.", fetched.back().inventory.name));
  }
  if (!fetching.resolve) return fetched;
  Order order = order_for(present, target);
  leave_out_addresses(order.requirements, notes);
  if (!order.requirements.empty()) fetched.push_back(install(fetching, std::move(order)));
  return fetched;
}

}  // namespace dllscope::input
