#include "gate/compare.hpp"

#include <algorithm>
#include <cstdlib>
#include <deque>
#include <set>
#include <tuple>

#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/loader/cpython.hpp"
#include "analyzer/loader/suppliers.hpp"
#include "analyzer/model/stable_name.hpp"

namespace dllscope::gate {
namespace {

/// Pairs equal names first, and then the rest by their stable names. Keeps what did not change too.
std::vector<SizeChange> pair_up(const Sizes& before, const Sizes& after) {
  std::map<std::string, std::deque<const Sizes::value_type*>> unpaired;
  for (const auto& entry : before) {
    if (!after.contains(entry.first)) unpaired[stable_name(entry.first)].push_back(&entry);
  }
  std::vector<SizeChange> pairs;
  for (const auto& [name, size] : after) {
    SizeChange& pair = pairs.emplace_back(SizeChange{.name = name, .after = size});
    if (const auto same = before.find(name); same != before.end()) {
      pair.before = same->second;
    } else if (auto& candidates = unpaired[stable_name(name)]; !candidates.empty()) {
      pair.old_name = candidates.front()->first;
      pair.before = candidates.front()->second;
      candidates.pop_front();
    }
  }
  for (const auto& [stable, entries] : unpaired) {
    for (const auto* entry : entries) pairs.push_back({.name = entry->first, .before = entry->second});
  }
  std::ranges::stable_sort(pairs, std::greater{}, [](const SizeChange& pair) { return std::abs(pair.growth()); });
  return pairs;
}

std::vector<SizeChange> size_changes(const Sizes& before, const Sizes& after) {
  std::vector<SizeChange> changes = pair_up(before, after);
  std::erase_if(changes, [](const SizeChange& change) { return change.before == change.after; });
  return changes;
}

std::set<std::string> stable_names(const std::vector<std::string>& names) {
  std::set<std::string> stable;
  for (const std::string& name : names) stable.insert(stable_name(name));
  return stable;
}

void add_runtime_changes(std::vector<RuntimeChange>& changes, const std::string& path,
                         const Snapshot::BinaryFacts& before, const Snapshot::BinaryFacts& after) {
  std::map<RuntimeKind, RuntimeChange> by_kind;
  for (const auto& [kind, names] : before.runtimes) by_kind[kind].before = names;
  for (const auto& [kind, names] : after.runtimes) by_kind[kind].after = names;
  for (const auto& [kind, change] : by_kind) {
    if (stable_names(change.before) != stable_names(change.after))
      changes.push_back({path, kind, change.before, change.after});
  }
}

/// A static MKL shows only in a report for which the binaries' data was searched.
bool knows_static_mkl(const Snapshot& snapshot) {
  return std::ranges::count(snapshot.skipped_rules, "mkl-sequential") == 0;
}

void compare_files(Comparison& comparison, const Snapshot& before, const Snapshot& after) {
  for (const SizeChange& pair : pair_up(before.files, after.files)) {
    FileChange change{.size = pair};
    const auto old_binary = before.binaries.find(pair.old_name.empty() ? pair.name : pair.old_name);
    const auto new_binary = after.binaries.find(pair.name);
    if (old_binary != before.binaries.end() && new_binary != after.binaries.end()) {
      change.sections = size_changes(old_binary->second.sections, new_binary->second.sections);
      if (old_binary->second.basis == new_binary->second.basis) {
        change.parts = size_changes(old_binary->second.parts, new_binary->second.parts);
        change.parts_are_estimates = new_binary->second.basis == name_of(BreakdownBasis::estimate);
      }
      add_runtime_changes(comparison.runtimes, pair.name, old_binary->second, new_binary->second);
    }
    if (pair.before != pair.after || !change.sections.empty()) comparison.files.push_back(std::move(change));
  }
  if (knows_static_mkl(before) != knows_static_mkl(after)) {
    std::erase_if(comparison.runtimes, [](const RuntimeChange& change) {
      return change.kind == RuntimeKind::mkl || change.kind == RuntimeKind::mkl_threading;
    });
  }
  std::ranges::stable_sort(comparison.runtimes, {}, [&](const RuntimeChange& change) {
    return std::pair(change.kind, ~after.files.at(change.path));
  });
}

std::vector<LoadChange> compare_loads(const Snapshot& before, const Snapshot& after) {
  const Snapshot::LoadFacts none;
  std::map<std::string, std::pair<const Snapshot::LoadFacts*, const Snapshot::LoadFacts*>> sides;
  for (const auto& load : before.loads) sides.try_emplace(load.statement, &load, &none);
  for (const auto& load : after.loads) sides.try_emplace(load.statement, &none, &none).first->second.second = &load;

  std::vector<LoadChange> changes;
  for (const auto& [statement, loads] : sides) {
    const auto [old_load, new_load] = loads;
    const auto size_of = [&](const Snapshot::LoadFacts* load) {
      return load == &none ? std::nullopt : std::optional(load->size);
    };
    changes.push_back({.size = {.name = statement, .before = size_of(old_load), .after = size_of(new_load)},
                       .failed_before = old_load->fails,
                       .fails_after = new_load->fails,
                       .images = size_changes(old_load->images, new_load->images)});
  }
  std::ranges::stable_sort(changes, std::greater{},
                           [](const LoadChange& change) { return std::abs(change.size.growth()); });
  return changes;
}

std::vector<OutsideChange> compare_outside(const Snapshot& before, const Snapshot& after) {
  std::vector<OutsideChange> changes;
  const auto add_those_only_in = [&](const Snapshot& side, const Snapshot& other_side, bool gained) {
    StringSet others;
    for (const OutsideChange& dll : outside_dlls(other_side)) others.insert(plain_dll_name(dll.name));
    for (OutsideChange& dll : outside_dlls(side)) {
      dll.gained = gained;
      if (!others.contains(plain_dll_name(dll.name))) changes.push_back(std::move(dll));
    }
  };
  add_those_only_in(after, before, true);
  add_those_only_in(before, after, false);
  return changes;
}

std::optional<std::vector<LibraryChange>> compare_libraries(const Snapshot& before, const Snapshot& after) {
  if (!before.libraries || !after.libraries) return std::nullopt;
  std::map<std::string, LibraryChange> by_name;
  const auto add_side = [&](const auto& libraries, std::vector<std::string> LibraryChange::* side) {
    for (const auto& [name, facts] : libraries) {
      LibraryChange& change = by_name.try_emplace(name, LibraryChange{.name = name}).first->second;
      change.paths.assign(facts.paths.begin(), facts.paths.end());
      (change.*side).assign(facts.versions.begin(), facts.versions.end());
      if (facts.versions.size() > 1) std::erase(change.*side, "");
    }
  };
  add_side(*before.libraries, &LibraryChange::before);
  add_side(*after.libraries, &LibraryChange::after);
  std::vector<LibraryChange> changes;
  for (auto& [name, change] : by_name) {
    if (change.before != change.after) changes.push_back(std::move(change));
  }
  std::ranges::stable_partition(changes,
                                [](const LibraryChange& each) { return each.name.find(':') == std::string::npos; });
  return changes;
}

/// What an unreadable side seems to lack may only be hidden.
void drop_unproven_changes(Comparison& comparison, bool before_is_whole, bool after_is_whole) {
  const auto is_unproven = [&](const SizeChange& change) {
    return (!change.before && !before_is_whole) || (!change.after && !after_is_whole);
  };
  std::erase_if(comparison.files, [&](const FileChange& change) { return is_unproven(change.size); });
  std::erase_if(comparison.loads, [&](const LoadChange& change) {
    return is_unproven(change.size) || (change.failed_before && !change.fails_after && !after_is_whole);
  });
  for (LoadChange& change : comparison.loads) std::erase_if(change.images, is_unproven);
  std::erase_if(comparison.outside,
                [&](const OutsideChange& change) { return !(change.gained ? before_is_whole : after_is_whole); });
  const auto lacks_a_side = [&](const auto& change) {
    return (change.before.empty() && !before_is_whole) || (change.after.empty() && !after_is_whole);
  };
  std::erase_if(comparison.runtimes, lacks_a_side);
  if (comparison.libraries) std::erase_if(*comparison.libraries, lacks_a_side);
}

}  // namespace

const Snapshot& counterpart(const Snapshot& snapshot, std::span<const Snapshot> earlier) {
  return *std::ranges::max_element(earlier, {}, [&](const Snapshot& other) {
    const auto shared = std::ranges::count_if(
        snapshot.distributions, [&](const auto& entry) { return other.distributions.contains(entry.first); });
    const bool has_same_abi =
        other.free_threaded == snapshot.free_threaded && other.is_for_pypy() == snapshot.is_for_pypy();
    return std::tuple(shared > 0, other.machine == snapshot.machine, has_same_abi, other.python == snapshot.python,
                      shared, other.tags == snapshot.tags, other.name == snapshot.name, other.python.size(),
                      other.python);
  });
}

Comparison compare(const Snapshot& before, const Snapshot& after) {
  Comparison comparison{.old_name = before.name,
                        .new_name = after.name,
                        .installed = {.name = "installed", .before = before.size, .after = after.size},
                        .download = {.name = "download", .before = before.download_size, .after = after.download_size},
                        .outside = compare_outside(before, after),
                        .libraries = compare_libraries(before, after),
                        .loads = compare_loads(before, after),
                        .diagnostics = before.diagnostics};
  compare_files(comparison, before, after);
  drop_unproven_changes(comparison, before.diagnostics.empty(), after.diagnostics.empty());
  comparison.diagnostics.insert(comparison.diagnostics.end(), after.diagnostics.begin(), after.diagnostics.end());
  return comparison;
}

std::vector<OutsideChange> outside_dlls(const Snapshot& snapshot) {
  StringSet shipped{"python3.dll", "python3t.dll", "libpypy3-c.dll", "libpypy" + snapshot.python + "-c.dll"};
  for (const auto& [path, binary] : snapshot.binaries) shipped.insert(fold_case(file_name(path)));
  std::map<std::string, std::vector<std::string>> importers;
  for (const auto& [path, binary] : snapshot.binaries) {
    for (const std::string& dll : binary.imports) {
      if (!shipped.contains(dll) && !loader::is_api_set(dll) && !loader::is_versioned_python_dll(dll))
        importers[dll].push_back(path);
    }
  }
  std::vector<OutsideChange> dlls;
  for (auto& [dll, paths] : importers) {
    std::ranges::stable_sort(paths, std::greater{}, [&](const std::string& path) { return snapshot.files.at(path); });
    const Supplier supplier = loader::is_known_dll(dll) ? Supplier::windows : loader::system_supplier(dll);
    dlls.push_back({.name = dll, .supplier = supplier, .importers = std::move(paths)});
  }
  std::ranges::stable_sort(dlls, std::greater{}, &OutsideChange::supplier);
  return dlls;
}

}  // namespace dllscope::gate
