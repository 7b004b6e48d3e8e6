#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "analyzer/base/errors.hpp"
#include "analyzer/base/paths.hpp"
#include "analyzer/input/byte_source.hpp"
#include "analyzer/input/metadata/fields.hpp"
#include "analyzer/input/metadata/versions.hpp"
#include "analyzer/input/target/find_target.hpp"
#include "analyzer/input/tree/file_list.hpp"

namespace dllscope::input {
namespace {

/// Finds what most of the evidence says, so that one stray file does not decide.
class Ballot {
 public:
  void add(Machine machine) { ++machines_[machine]; }
  void add(Interpreter interpreter) { ++interpreters_[{interpreter.version, interpreter.free_threaded}]; }
  void add_tag(std::string_view abi, std::string_view platform) {
    if (abi.ends_with('m')) abi.remove_suffix(1);
    if (const auto interpreter = abi.starts_with("cp") ? parse_interpreter(abi.substr(2)) : std::nullopt) {
      add(*interpreter);
    }
    if (const std::optional<Machine> machine = parse_platform_tag(platform)) add(*machine);
  }

  [[nodiscard]] Compatibility machine() const {
    if (machines_.empty()) return {};
    const auto rank = [](const auto& votes) { return std::pair(votes.second, votes.first == Machine::x64); };
    return Compatibility::of(std::ranges::max_element(machines_, {}, rank)->first);
  }
  [[nodiscard]] Compatibility interpreter() const {
    if (interpreters_.empty()) return {};
    const auto winner = std::ranges::max_element(interpreters_, {}, [](const auto& votes) { return votes.second; });
    return Compatibility::of(Interpreter{winner->first.first, winner->first.second});
  }

 private:
  std::map<Machine, std::size_t> machines_;
  std::map<std::pair<PythonVersion, bool>, std::size_t> interpreters_;
};

/// Both builds of a version such as "3.13.1", which does not say whether it is free-threaded.
Compatibility of_version(std::string_view version) {
  const std::vector<int> release = release_numbers(version);
  if (release.size() < 2) return {};
  const WheelTag tag{fmt::format("cp{}{}", release[0], release[1]), "none", "any"};
  return Compatibility::of_tags({&tag, 1});
}

Compatibility from_pyvenv(Part& part) {
  const Fields settings = parse_settings(read_metadata(part, "pyvenv.cfg", part.inventory.diagnostics));
  if (equal_ignoring_case(settings.first("include-system-site-packages"), "true")) {
    part.inventory.notes.emplace_back("This venv also uses the packages of its base Python. Add them with --with.");
  }
  return of_version(settings.first("version")) & of_version(settings.first("version_info"));
}

Compatibility from_conda(const Inventory& inventory, std::optional<Machine> machine) {
  Compatibility allowed = machine ? Compatibility::of(*machine) : Compatibility{};
  for (const Distribution& package : inventory.distributions) {
    if (package.installed_by_conda && package.name == "python") allowed.narrow_to(of_version(package.version));
  }
  return allowed;
}

Compatibility from_python_dll(const Inventory& inventory) {
  const std::string home = inventory.application ? inventory.application->home : "";
  Ballot ballot;
  for (const File& file : inventory.files) {
    const std::string_view name = file_name(file.path);
    if (!equal_ignoring_case(parent_folder(file.path), home) || !matches_wildcard("python*.dll", name)) continue;
    const std::string_view stem = name.substr(0, name.rfind('.'));
    if (const auto interpreter = parse_interpreter(stem.substr(std::string_view("python").size()))) {
      ballot.add(*interpreter);
    }
  }
  return ballot.interpreter();
}

Ballot wheel_tags(const Inventory& inventory) {
  Ballot ballot;
  for (const Distribution& distribution : inventory.distributions) {
    for (const WheelTag& tag : distribution.tags) ballot.add_tag(tag.abi, tag.platform);
  }
  return ballot;
}

/// Reads names such as "core.cp312-win_amd64.pyd".
Ballot extension_names(const Inventory& inventory) {
  Ballot ballot;
  for (const File& file : inventory.files) {
    if (file.supporting || !ends_with_ignoring_case(file.path, ".pyd")) continue;
    const std::string tag = fold_case(file_suffix(std::string_view(file.path).substr(0, file.path.rfind('.'))));
    if (const std::size_t dash = tag.find('-'); dash != std::string::npos) {
      ballot.add_tag(tag.substr(1, dash - 1), tag.substr(dash + 1));
    }
  }
  return ballot;
}

std::optional<Machine> machine_in_header(const Storage& storage, FileId file) {
  constexpr std::uint64_t header_pointer = 0x3C;
  try {
    const std::unique_ptr<ByteSource> source = storage.open(file);
    const auto header = number_at<std::uint32_t>(read_available(*source, header_pointer, 4), 0);
    const std::string bytes = read_available(*source, header, 6);
    if (bytes == std::string_view("PE\0\0\x4C\x01", 6)) return Machine::x86;
    if (bytes == std::string_view("PE\0\0\x64\x86", 6)) return Machine::x64;
    if (bytes == std::string_view("PE\0\0\x64\xAA", 6)) return Machine::arm64;
    return std::nullopt;
  } catch (const ReadError&) {
    return std::nullopt;  // The reader of binaries reports it.
  }
}

Compatibility from_headers(const Part& part) {
  constexpr int sample_size = 64;
  // Pure packages carry launchers and helpers for every machine, so only a folder of nothing else can be judged by all.
  const bool is_installation = !part.inventory.distributions.empty() || part.inventory.kind == InputKind::prefix;
  Ballot ballot;
  int sampled = 0;
  for (FileId id = 0; id < part.inventory.files.size() && sampled < sample_size; ++id) {
    const File& file = part.inventory.files[id];
    const bool telling = is_installation ? ends_with_ignoring_case(file.path, ".pyd") ||
                                               equal_ignoring_case(file_name(file.path), "python.exe")
                                         : has_binary_suffix(file.path) || part.inventory.kind == InputKind::binary;
    if (file.supporting || !telling) continue;
    ++sampled;
    if (const std::optional<Machine> machine = machine_in_header(*part.storage, id)) ballot.add(*machine);
  }
  return ballot.machine();
}

/// A clue counts if it tells something new and agrees with the clues before it.
void consider(Part& part, const Compatibility& clue, std::string_view source) {
  const std::size_t before = part.runs_on.breadth();
  part.runs_on.narrow_to(clue);
  std::string& evidence = part.inventory.target.evidence;
  if (part.runs_on.breadth() == before || evidence.find(source) != std::string::npos) return;
  evidence += fmt::format("{}{}", evidence.empty() ? "" : ", ", source);
}

Layout layout_of(const Inventory& inventory) {
  if (inventory.application) return Layout::python_org;
  if (const auto [first, end] = files_under(inventory, "conda-meta"); first != end) return Layout::conda;
  const bool has_interpreter = find_file(inventory, "python.exe") != no_file;
  return has_interpreter && find_file(inventory, "pyvenv.cfg") == no_file ? Layout::python_org : Layout::venv;
}

}  // namespace

void detect_installed_target(Part& part, std::optional<Machine> conda_machine) {
  Inventory& inventory = part.inventory;
  inventory.target.layout = layout_of(inventory);
  consider(part, from_pyvenv(part), "pyvenv.cfg");
  consider(part, from_conda(inventory, conda_machine), "conda-meta");
  if (inventory.kind == InputKind::prefix || inventory.application)
    consider(part, from_python_dll(inventory), "the interpreter");
  for (const auto& [ballot, source] :
       {std::pair(wheel_tags(inventory), "wheel tags"), std::pair(extension_names(inventory), "extension names")}) {
    consider(part, ballot.interpreter(), source);
    consider(part, ballot.machine(), source);
  }
  for (const Distribution& each : inventory.distributions)
    consider(part, Compatibility::of_tags(each.tags), "wheel tags");
  if (part.runs_on.allows_any_machine()) consider(part, from_headers(part), "PE headers");
}

}  // namespace dllscope::input
