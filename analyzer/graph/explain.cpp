#include "analyzer/graph/explain.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "analyzer/base/path_pattern.hpp"
#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/graph/chains.hpp"
#include "analyzer/graph/retained.hpp"
#include "analyzer/model/module_names.hpp"

namespace dllscope::graph {
namespace {

/// Takes an environment path, or the bare name of a DLL from outside.
using PathTest = std::function<bool(std::string_view)>;
using NodeTest = std::function<bool(const Node&)>;

void add_occurrences(Explanation& explanation, const Analysis& analysis, const NodeTest& fits) {
  for (const Load& load : analysis.loads) {
    std::map<NodeId, std::vector<const Edge*>> importers;
    for (NodeId node = 1; node < load.nodes.size(); ++node) {
      if (fits(load.nodes[node])) importers[node];
    }
    if (importers.empty()) continue;
    for (const Edge& edge : load.edges) {
      if (const auto found = importers.find(edge.to); found != importers.end()) found->second.push_back(&edge);
    }
    const std::vector<std::uint64_t> retained = retained_sizes(load, *analysis.inventory);
    for (auto& [node, edges] : importers) {
      explanation.occurrences.push_back(
          {.load = &load, .node = node, .retained = retained[node], .importers = std::move(edges)});
    }
  }
}

void add_off_path(Explanation& explanation, const Analysis& analysis, const std::function<bool(FileId)>& fits) {
  std::set<FileId> on_path;
  for (const Load& load : analysis.loads) {
    for (const Node& node : load.nodes) on_path.insert(node.file);
  }
  const std::vector<File>& files = analysis.inventory->files;
  for (FileId file = 0; file < files.size(); ++file) {
    if (!on_path.contains(file) && fits(file)) explanation.off_path.push_back(file);
  }
  std::ranges::stable_sort(explanation.off_path, std::greater{}, [&](FileId file) { return files[file].size; });
}

/// Fatal before caught before first use, then the shortest chain.
auto gravity_of(const Absence& absence) {
  const ImportFailure* failure = absence.failure;
  return std::tuple(failure == nullptr, failure != nullptr && failure->caught,
                    failure == nullptr ? 0 : failure->load->chain.size());
}

/// Loaders try again with other flags, and many loads pass through one importer. Each importer is told of once: with
/// the folders of its first attempt, and its gravest failure.
void add_absences(Explanation& explanation, const Load& load, const PathTest& fits) {
  std::vector<Absence> absences;
  std::map<std::pair<FileId, std::string>, std::size_t> positions;
  const auto add = [&](const Link& link, const ImportFailure* failure) {
    if (link.resolution.found() || !fits(file_name(link.name))) return;
    const Absence absence{&load, &link, failure};
    const auto [position, is_new] =
        positions.try_emplace({link.importer, fold_case(file_name(link.name))}, absences.size());
    if (is_new) absences.push_back(absence);
    if (gravity_of(absence) < gravity_of(absences[position->second])) absences[position->second].failure = failure;
  };
  for (const ImportFailure& failure : load.failures) {
    if (failure.load) add(failure.load->chain.back(), &failure);
  }
  for (const Link& link : load.first_use) add(link, nullptr);
  std::ranges::stable_sort(absences, {}, gravity_of);
  explanation.absences.insert(explanation.absences.end(), absences.begin(), absences.end());
}

Explanation explain_module(const Analysis& analysis, std::string_view name) {
  Explanation explanation;
  const Inventory& inventory = *analysis.inventory;
  const auto is_module = [&](FileId file) { return module_name_of(inventory.short_path(file)) == name; };
  add_occurrences(explanation, analysis, [&](const Node& node) {
    return node.kind == NodeKind::module ? node.name == name : node.kind == NodeKind::image && is_module(node.file);
  });
  if (explanation.empty()) add_off_path(explanation, analysis, is_module);
  return explanation;
}

Explanation explain_files(const Analysis& analysis, const PathTest& fits) {
  Explanation explanation;
  const Inventory& inventory = *analysis.inventory;
  for (const Load& load : analysis.loads) add_absences(explanation, load, fits);
  add_occurrences(explanation, analysis, [&](const Node& node) {
    return node.file == no_file ? node.kind == NodeKind::outside && fits(node.name)
                                : fits(inventory.files[node.file].path);
  });
  // A failure tells more of a missing DLL than its node does.
  std::set<const Load*> with_absences;
  for (const Absence& absence : explanation.absences) with_absences.insert(absence.load);
  std::erase_if(explanation.occurrences, [&](const Occurrence& occurrence) {
    return occurrence.load->nodes[occurrence.node].kind == NodeKind::outside && with_absences.contains(occurrence.load);
  });
  add_off_path(explanation, analysis, [&](FileId file) {
    const std::string& path = inventory.files[file].path;
    return (analysis.binaries->find(file) != nullptr || !module_name_of(path).empty()) && fits(path);
  });
  if (!explanation.empty()) return explanation;
  for (const Binary& binary : *analysis.binaries) {
    if (std::ranges::any_of(binary.imports, fits, &Import::name)) explanation.named_by.push_back(binary.file);
  }
  return explanation;
}

Explanation explain_distribution(const Analysis& analysis, std::string_view name) {
  const Inventory& inventory = *analysis.inventory;
  const auto found =
      std::ranges::find(inventory.distributions, normalize_distribution_name(name),
                        [](const Distribution& entry) { return normalize_distribution_name(entry.name); });
  if (found == inventory.distributions.end()) return {};
  Explanation explanation{.distribution = static_cast<DistributionId>(found - inventory.distributions.begin())};
  const auto owns = [&](FileId file) {
    return file != no_file && inventory.files[file].distribution == explanation.distribution;
  };
  for (const Load& load : analysis.loads) {
    Occurrence occurrence{.load = &load};
    for (const Edge& edge : load.edges) {
      if (owns(load.nodes[edge.to].file) && !owns(load.nodes[edge.from].file)) occurrence.importers.push_back(&edge);
    }
    if (occurrence.importers.empty()) continue;
    const std::vector<std::uint32_t> lengths = chain_lengths(load);
    const auto distance = [&](const Edge* edge) {
      return std::pair(load.nodes[edge->to].certainty, lengths[edge->to]);
    };
    occurrence.node = std::ranges::min(occurrence.importers, {}, distance)->to;
    occurrence.retained = retained_sizes(load, inventory)[occurrence.node];
    explanation.occurrences.push_back(std::move(occurrence));
  }
  if (explanation.occurrences.empty()) {
    add_off_path(explanation, analysis,
                 [&](FileId file) { return owns(file) && analysis.binaries->find(file) != nullptr; });
  }
  return explanation;
}

}  // namespace

Explanation explain(const Analysis& analysis, std::string_view name) {
  if (name.empty()) return {};
  const std::string pattern = normalize_path(name).value_or(std::string(name));
  const PathPattern paths(name);
  const std::string stem = pattern + ".*";
  const auto exactly = [&](std::string_view path) { return paths.names(paths.has_slash() ? path : file_name(path)); };
  const auto loosely = [&](std::string_view path) {
    const std::string plain = plain_dll_name(path);
    return !plain.ends_with(".py") && (matches_wildcard(pattern, plain) || matches_wildcard(stem, plain));
  };
  Explanation explanation = explain_module(analysis, name);
  if (explanation.empty()) explanation = explain_files(analysis, exactly);
  if (explanation.empty()) explanation = explain_distribution(analysis, name);
  if (explanation.empty()) explanation = explain_files(analysis, loosely);
  if (explanation.empty()) explanation = explain_files(analysis, [&](auto path) { return paths.covers(path); });
  return explanation;
}

Explanation with_library(Explanation explanation, const Analysis& analysis, std::string_view name) {
  std::set<FileId> holders;
  for (const Library& library : analysis.libraries) {
    if (!equal_ignoring_case(library.name, name) && !equal_ignoring_case(qualified_name(library), name)) continue;
    explanation.libraries.push_back(library);
    holders.insert(library.file);
  }
  for (const Occurrence& told : explanation.occurrences) holders.erase(told.load->nodes[told.node].file);
  Explanation of_holders;
  add_occurrences(of_holders, analysis, [&](const Node& node) { return holders.contains(node.file); });
  explanation.library_holders = std::move(of_holders.occurrences);
  return explanation;
}

std::optional<std::string> suggest_name(const Analysis& analysis, std::string_view name) {
  std::set<std::string> known;
  const auto add_dll = [&](std::string_view path) {
    known.emplace(file_name(path));
    const std::string plain = plain_dll_name(path);
    known.insert(file_suffix(name).empty() ? plain.substr(0, plain.find('.')) : plain);
  };
  for (const Binary& binary : *analysis.binaries) {
    add_dll(analysis.inventory->files[binary.file].path);
    for (const Import& import : binary.imports) add_dll(import.name);
  }
  for (const Distribution& distribution : analysis.inventory->distributions) known.insert(distribution.name);
  for (const Library& library : analysis.libraries) known.insert(library.name);
  for (const Load& load : analysis.loads) {
    for (const Node& node : std::span(load.nodes).subspan(1)) known.insert(node.name);
  }
  if (auto nearest = nearest_name(name, std::vector<std::string>(known.begin(), known.end()))) return nearest;
  const std::string part = "*" + std::string(name) + "*";
  const auto holder =
      std::ranges::find_if(known, [&](const std::string& other) { return matches_wildcard(part, other); });
  return holder == known.end() ? std::nullopt : std::optional(*holder);
}

}  // namespace dllscope::graph
