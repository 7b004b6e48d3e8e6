#include "analyzer/input/open.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "analyzer/base/errors.hpp"
#include "analyzer/base/paths.hpp"
#include "analyzer/base/units.hpp"
#include "analyzer/input/formats/group_wheels.hpp"
#include "analyzer/input/formats/read_paths.hpp"
#include "analyzer/input/formats/requirements.hpp"
#include "analyzer/input/formats/scripts.hpp"
#include "analyzer/input/formats/wheel.hpp"
#include "analyzer/input/metadata/markers.hpp"
#include "analyzer/input/target/find_target.hpp"
#include "analyzer/input/tree/borrow_sources.hpp"
#include "analyzer/input/tree/file_list.hpp"
#include "analyzer/input/tree/merge_parts.hpp"

namespace dllscope::input {
namespace {

/// Installations are taken as they are. Of wheels, only those count that pip would install on the target.
std::vector<const Part*> fitting_support(std::span<const Part> supporting, const Target& target,
                                         std::vector<std::string>& notes) {
  std::vector<const Part*> fitting;
  std::size_t unfit = 0;
  for (const Part& part : supporting) {
    const bool fits = !(part.runs_on & Compatibility::of(target)).is_empty();
    if (fits || !part.inventory.is_of_packages()) {
      fitting.push_back(&part);
    } else {
      ++unfit;
    }
  }
  if (unfit > 0) {
    notes.push_back(fmt::format("Left out {} of --with, made for another target than Python {} on {}.",
                                format_count(unfit, target.layout == Layout::conda ? "package" : "wheel"),
                                name_of(target.python), name_of(target.machine)));
  }
  return fitting;
}

/// Nothing says where loose DLLs will be installed. Whoever gives them with --with means that Windows finds them.
void assume_loose_dlls(const Inventory& supporting, Target& target) {
  const bool is_loose = supporting.kind != InputKind::prefix && supporting.distributions.empty();
  if (!is_loose) return;
  for (const File& file : supporting.files) {
    const bool at_top = parent_folder(file.path).empty();
    if (at_top && ends_with_ignoring_case(file.path, ".dll")) target.assumed_dlls.push_back(file.path);
  }
}

Environment build_environment(const Group& group, std::span<const Part> supporting, const InputRequest& request) {
  const std::span<const Part* const> parts = group.parts;
  Target target = choose_target(parts, supporting);
  for (const Part* part : parts) target.pypy_abi = std::max(target.pypy_abi, pypy_abi_of(*part));
  if (request.adjust_target) request.adjust_target(target);
  std::vector<std::string> notes;
  if (!target.pypy_abi.empty()) {
    notes.emplace_back(
        "Only the binaries are checked. PyPy runs other Python code than CPython, so no import is tried.");
  }
  std::vector<const Part*> support = fitting_support(supporting, target, notes);
  for (const Part* part : support) assume_loose_dlls(part->inventory, target);
  const std::vector<Part> fetched = fetch_support(request.fetching, parts, support, target, notes);
  for (const Part& part : fetched) support.push_back(&part);
  const Scripts scripts = place_scripts(request.scripts, *parts.front());
  for (const Part& application : scripts.applications) {
    support.push_back(&application);
    notes.insert(notes.end(), application.inventory.notes.begin(), application.inventory.notes.end());
  }

  Part whole = parts.size() == 1 && support.empty() ? *parts.front() : merge_parts(parts, support);
  Inventory& inventory = whole.inventory;
  inventory.name = group.name;
  settle_requirements(inventory.distributions, target);
  for (const std::string& path : scripts.paths) inventory.scripts.push_back(find_file(inventory, path));
  inventory.target = std::move(target);
  inventory.notes.insert(inventory.notes.end(), notes.begin(), notes.end());
  std::ranges::sort(inventory.diagnostics);
  return {std::move(inventory), std::move(whole.storage)};
}

void lend_sources(std::vector<Part>& parts, std::span<const std::string> source_paths) {
  if (source_paths.empty()) return;
  const Parts lenders = read_paths(source_paths);
  if (!lenders.skipped.empty()) throw UsageError(fmt::format("--sources {}", lenders.skipped.front()));
  if (parts.empty()) throw UsageError("--sources needs an application or a folder to scan");
  for (Part& part : parts) {
    for (const Part& lender : lenders.on_disk) borrow_sources(part, lender);
    for (const Part& lender : lenders.packages) borrow_sources(part, lender);
  }
}

[[noreturn]] void nothing_to_scan(std::span<const std::string> skipped) {
  if (skipped.empty()) throw UsageError("give a folder, a wheel or a binary to scan");
  if (skipped.size() == 1) throw UsageError(skipped.front());
  throw UsageError(
      fmt::format("none of these files is a wheel for Windows or a Windows binary: {}", join(skipped, "; ")));
}

}  // namespace

Inputs open_inputs(InputRequest request) {
  Parts given = read_paths(request.paths);
  if (request.paths.empty() && !request.fetching.requirement_files.empty()) {
    Target target;
    if (request.adjust_target) request.adjust_target(target);
    given.on_disk.push_back(read_requirements(std::exchange(request.fetching, {}), target));
  }
  lend_sources(given.on_disk, request.source_paths);
  if (given.on_disk.empty() && given.packages.empty()) nothing_to_scan(given.skipped);
  Parts extra = read_paths(request.supporting_paths);
  std::vector<Part> supporting = std::move(extra.on_disk);
  std::ranges::move(extra.packages, std::back_inserter(supporting));

  Inputs inputs;
  for (const auto& skipped : {given.skipped, extra.skipped}) {
    for (const std::string& line : skipped) inputs.notes.push_back(fmt::format("Skipped {}.", line));
  }
  std::vector<Group> groups;
  for (const Part& part : given.on_disk) groups.push_back({part.inventory.name, {&part}});
  std::ranges::move(group_wheels(given.packages), std::back_inserter(groups));
  for (const Group& group : groups) inputs.environments.push_back(build_environment(group, supporting, request));
  return inputs;
}

}  // namespace dllscope::input
