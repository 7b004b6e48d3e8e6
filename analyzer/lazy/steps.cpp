// The graph proposes and the evaluator decides. The graph cannot see that a skipped import sends the code down another
// branch, or that a DLL was found only because another had loaded it; but an evaluation costs as much as a scan's
// Python. So steps are chosen on the graph, and only those are evaluated.
#include "analyzer/lazy/steps.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include "analyzer/base/paths.hpp"
#include "analyzer/graph/edit_effects.hpp"

namespace dllscope::lazy {
namespace {

constexpr std::size_t most_steps = 10;
/// A step must save one part in this many of the load.
constexpr std::uint64_t smallest_share = 1000;
/// A change that users cannot notice goes before one that they can, unless that saves this many times more.
constexpr std::uint64_t invisible_bonus = 16;
constexpr std::size_t most_contenders = 40;
/// Keeps a plan within a few times the cost of a scan.
constexpr std::size_t most_evaluations = 12;
/// Steps that are evaluated side by side. Fixed, so that the plan does not depend on the number of threads.
constexpr std::size_t batch_size = 4;

using StepOrder = std::vector<Candidate*>;

template <typename Item>
void append(std::vector<Item>& items, const std::vector<Item>& more) {
  items.insert(items.end(), more.begin(), more.end());
}

Edits with_changes(Edits edits, const Candidate& candidate) {
  append(edits.deferred, candidate.action.edits.deferred);
  append(edits.dropped_preloads, candidate.action.edits.dropped_preloads);
  append(edits.delayed, candidate.action.edits.delayed);
  return edits;
}

/// Whether the package's users could notice the change.
bool is_visible(const Candidate& candidate) {
  return candidate.warns_of(ObstacleKind::re_export) || candidate.warns_of(ObstacleKind::side_effects);
}

class Planner {
 public:
  Planner(const LoadGraph& graph, std::span<Candidate> candidates, Edits base, const Evaluate& evaluate)
      : graph_(&graph), candidates_(candidates), edits_(std::move(base)), evaluate_(&evaluate) {
    for (const FileId file : counted_files(graph.load())) mapped_.insert(file);
  }

  void run() {
    StepOrder queue = propose();
    for (std::size_t evaluations = 0; !queue.empty() && evaluations < most_evaluations;) {
      StepOrder batch = queue;
      batch.resize(std::min({queue.size(), batch_size, most_evaluations - evaluations}));
      evaluations += batch.size();
      if (try_steps(batch)) {
        queue.erase(queue.begin(), queue.begin() + static_cast<std::ptrdiff_t>(batch.size()));
      } else {
        queue = propose();
      }
    }
  }

 private:
  /// What the graph expects the steps so far and these to save.
  [[nodiscard]] std::uint64_t estimate(const StepOrder& further) const {
    std::vector<EdgeId> cut;
    for (const Candidate* step : steps_) append(cut, step->cut);
    for (const Candidate* step : further) append(cut, step->cut);
    return graph_->size_of(graph_->unloads(graph_->survivors(cut)));
  }

  /// Takes the largest gain each time, while that is worth a step.
  [[nodiscard]] StepOrder greedy_order(StepOrder pool) const {
    const std::uint64_t least_gain = std::max<std::uint64_t>(1, graph_->load().size / smallest_share);
    StepOrder order;
    for (std::uint64_t total = estimate(order); !pool.empty() && steps_.size() + order.size() < most_steps;) {
      Candidate* best = nullptr;
      std::uint64_t best_worth = 0;
      for (Candidate* candidate : pool) {
        order.push_back(candidate);
        const std::uint64_t gain = estimate(order) - total;
        order.pop_back();
        const std::uint64_t worth = is_visible(*candidate) ? gain : gain * invisible_bonus;
        if (gain < least_gain || worth <= best_worth) continue;
        best = candidate;
        best_worth = worth;
      }
      if (best == nullptr) break;
      order.push_back(best);
      std::erase(pool, best);
      total = estimate(order);
    }
    return order;
  }

  [[nodiscard]] StepOrder propose() const {
    StepOrder pool;
    for (Candidate& candidate : candidates_) {
      if (candidate.action.blockers.empty() && !candidate.action.step) pool.push_back(&candidate);
    }
    pool.resize(std::min(pool.size(), most_contenders));
    // A later step can make an earlier one pointless, as when it takes all of that one's importers away.
    while (true) {
      const StepOrder order = greedy_order(pool);
      const auto pointless = std::ranges::find_if(order, [&](Candidate* step) {
        StepOrder others = order;
        std::erase_if(others, [&](const Candidate* other) { return is_visible(*other) && !is_visible(*step); });
        const std::uint64_t total = estimate(others);
        std::erase(others, step);
        return estimate(others) == total;
      });
      if (pointless == order.end()) return order;
      std::erase(pool, *pointless);
    }
  }

  /// False if one of them failed. Those before it are taken.
  bool try_steps(const StepOrder& batch) {
    std::vector<Edits> edits;
    for (const Candidate* step : batch) edits.push_back(with_changes(edits.empty() ? edits_ : edits.back(), *step));
    std::vector<Load> loads(batch.size());
    tbb::parallel_for(std::size_t{0}, batch.size(), [&](std::size_t at) { loads[at] = (*evaluate_)(edits[at]); });
    for (std::size_t at = 0; at < batch.size(); ++at) {
      if (!take(*batch[at], loads[at])) return false;
      edits_ = std::move(edits[at]);
    }
    return true;
  }

  bool take(Candidate& candidate, const Load& after) {
    const std::vector<FileId> files = counted_files(after);
    const std::set<FileId> still_mapped(files.begin(), files.end());
    Step step{.number = static_cast<std::uint32_t>(steps_.size() + 1)};
    for (const FileId file : counted_files(graph_->load())) {
      if (mapped_.contains(file) && !still_mapped.contains(file)) step.unloads.push_back(file);
    }
    check_outcome(candidate, after, files);
    if (candidate.action.blockers.empty() && step.unloads.empty()) {
      candidate.block(ObstacleKind::no_saving, "with the change made, other code loads the same files");
    }
    if (!candidate.action.blockers.empty()) return false;
    step.saves = graph_->size_of(step.unloads);
    step.running_total = total_ += step.saves;
    Action& action = candidate.action;
    std::erase_if(action.unloads, [&](FileId file) { return still_mapped.contains(file); });
    if (steps_.empty()) action.unloads = step.unloads;
    action.saves = graph_->size_of(action.unloads);
    action.step = std::move(step);
    mapped_ = still_mapped;
    warn_of_lost_folders(candidate, after.search);
    steps_.push_back(&candidate);
    return true;
  }

  void check_outcome(Candidate& candidate, const Load& after, std::span<const FileId> files) const {
    const Inventory& inventory = graph_->inventory();
    const std::vector<std::string> faults = graph::new_faults(graph_->load(), after, inventory);
    if (!faults.empty()) {
      const bool reads_name = after.deferred_uses.size() > graph_->load().deferred_uses.size();
      return candidate.block(reads_name ? ObstacleKind::used_at_import : ObstacleKind::breaks_import, faults.front());
    }
    const auto added = std::ranges::find_if(files, [&](FileId file) { return !mapped_.contains(file); });
    if (added != files.end()) {
      candidate.block(ObstacleKind::no_saving,
                      fmt::format("with the change made, {} loads instead", inventory.short_path(*added)));
    }
  }

  /// Modules that an earlier step deferred may have counted on a folder that this one's modules registered.
  void warn_of_lost_folders(Candidate& candidate, const SearchState& after) {
    const auto lost = std::ranges::find_if(
        folders_, [&](const std::string& folder) { return std::ranges::count(after.added_folders, folder) == 0; });
    if (lost != folders_.end()) {
      candidate.warn(ObstacleKind::dll_folder,
                     fmt::format("it registers the DLL folder {}, so import it before any other module that needs that",
                                 to_environment_path(*lost).value_or(*lost)));
    }
    folders_ = after.added_folders;
  }

  const LoadGraph* graph_;
  std::span<Candidate> candidates_;
  Edits edits_;
  const Evaluate* evaluate_;
  StepOrder steps_;
  std::set<FileId> mapped_;
  std::vector<std::string> folders_ = graph_->load().search.added_folders;
  std::uint64_t total_ = 0;
};

}  // namespace

void choose_steps(const LoadGraph& graph, std::span<Candidate> candidates, const Edits& base,
                  const Evaluate& evaluate) {
  Planner(graph, candidates, base, evaluate).run();
}

}  // namespace dllscope::lazy
