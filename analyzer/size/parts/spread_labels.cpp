// Few functions are anchors. Two facts carry their labels further. A linker keeps the objects of one library together,
// so a short gap between two anchors of one part is that part's. And a library calls only itself and the libraries
// below it, so code beside it that it alone calls is its own:
//
//     zlib ....... zlib ... ? ? ? ? ? ? ? ? ? ? ? ? ... png ....... png
//          filled       -->  tied to neither: unknown   <--   filled
//
// The binary's own code comes before all libraries. So behind one, code that calls its neighbour is that one's too. The
// own code calls every library, also those without evidence, and grows by filling alone.

#include "analyzer/size/parts/spread_labels.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "analyzer/base/units.hpp"

namespace dllscope::size {
namespace {

/// Anchors of one part, with none of another between them.
struct Run {
  Label label = no_label;
  UnitId first = 0;
  UnitId last = 0;
  std::size_t anchors = 0;
};

std::vector<Run> runs_of(const std::vector<Label>& units) {
  std::vector<Run> runs;
  for (UnitId unit = 0; unit < units.size(); ++unit) {
    if (units[unit] == no_label) continue;
    if (runs.empty() || runs.back().label != units[unit]) runs.push_back({units[unit], unit});
    runs.back().last = unit;
    ++runs.back().anchors;
  }
  return runs;
}

/// Namespaces and folders whose code alternates all the time are one part, under the name of the largest.
void merge_interleaved(Labelling& labelling) {
  constexpr std::size_t fewest_changes = 6;
  const std::vector<Run> runs = runs_of(labelling.units);
  std::vector<std::size_t> anchors(labelling.parts.size());
  std::vector<std::size_t> run_counts(labelling.parts.size());
  std::map<std::pair<Label, Label>, std::size_t> changes;
  for (std::size_t at = 0; at < runs.size(); ++at) {
    anchors[runs[at].label] += runs[at].anchors;
    ++run_counts[runs[at].label];
    if (at == 0) continue;
    ++changes[{runs[at].label, runs[at - 1].label}];
    ++changes[{runs[at - 1].label, runs[at].label}];
  }
  const auto rank = [&](Label label) {
    return std::pair(labelling.parts[label].is_library, std::pair(anchors[label], label));
  };
  std::vector<Label> into(labelling.parts.size());
  std::iota(into.begin(), into.end(), Label{0});
  std::vector<std::size_t> best(into.size(), fewest_changes - 1);
  for (const auto& [labels, count] : changes) {
    const auto [label, other] = labels;
    if (labelling.parts[label].is_library || label == own_label || rank(other) < rank(label)) continue;
    if (count <= best[label] || 2 * count < run_counts[label] || 8 * run_counts[label] < anchors[label]) continue;
    into[label] = other;
    best[label] = count;
  }
  for (Label& label : labelling.units) {
    while (into[label] != label) label = into[label];
  }
}

/// A wrapper names the library that it calls, and stands amid its own part.
void drop_strays(std::vector<Label>& units) {
  constexpr std::size_t most_strays = 4;
  const std::vector<Run> runs = runs_of(units);
  for (std::size_t at = 1; at + 1 < runs.size(); ++at) {
    const Run& run = runs[at];
    const bool is_enclosed = runs[at - 1].label == runs[at + 1].label;
    if (!is_enclosed || run.anchors > most_strays || runs[at - 1].anchors + runs[at + 1].anchors <= 2 * run.anchors)
      continue;
    std::fill(units.begin() + run.first, units.begin() + run.last + 1, no_label);
  }
}

/// A library does not call the code that uses it, so a function that does is a wrapper, whatever its strings say.
void drop_wrappers(const CodeMap& map, Labelling& labelling) {
  const std::vector<Label> anchors = labelling.units;
  for (const CodeMap::Reference& call : map.calls) {
    const Label callee = anchors[call.to];
    if (labelling.parts[anchors[call.from]].is_library && callee != no_label && !labelling.parts[callee].is_library) {
      labelling.units[call.from] = no_label;
    }
  }
}

class Spreader {
 public:
  Spreader(const CodeMap& map, Labelling& labelling)
      : map_(&map),
        parts_(&labelling.parts),
        units_(&labelling.units),
        callers_(map.units.size()),
        sizes_(labelling.parts.size()) {
    first_calls_.resize(map.units.size() + 1);
    for (const CodeMap::Reference& call : map.calls) ++first_calls_[call.from + 1];
    std::partial_sum(first_calls_.begin(), first_calls_.end(), first_calls_.begin());
    std::uint64_t code_size = 0;
    for (UnitId unit = 0; unit < map.units.size(); ++unit) {
      code_size += map.units[unit].size;
      if ((*units_)[unit] != no_label) take(unit, (*units_)[unit]);
    }
    short_gap_ = std::clamp(code_size / 256, 32 * kib, 256 * kib);
  }

  /// Returns whether it labelled anything.
  template <typename Step>
  bool for_each_gap(Step step) {
    const std::size_t before = taken_;
    const std::vector<Label>& units = *units_;
    for (UnitId first = 0; first < units.size();) {
      UnitId end = first;
      while (end < units.size() && units[end] == no_label) ++end;
      if (end > first)
        (this->*step)(
            Gap{first, end, first > 0 ? units[first - 1] : no_label, end < units.size() ? units[end] : no_label});
      first = end + 1;
    }
    return taken_ > before;
  }

  struct Gap {
    UnitId first = 0;
    UnitId end = 0;
    Label left = no_label;
    Label right = no_label;
  };

  void fill(Gap gap) {
    if (gap.left != gap.right || gap.left == no_label) return;
    if (distance(gap.first, gap.end) <= std::max(short_gap_, is_library(gap.left) ? reach(gap.left) : 0)) {
      for (UnitId unit = gap.first; unit < gap.end; ++unit) take(unit, gap.left);
    } else if (is_library(gap.left)) {
      for (UnitId unit = gap.first; unit < gap.end; ++unit) {
        if (callers_[unit] == gap.left || is_close_caller(unit, 0, gap.left)) take(unit, gap.left);
      }
    }
  }

  void grow_backwards(Gap gap) {
    if (gap.left == gap.right || !is_library(gap.right)) return;
    const bool takes_callers = is_library(gap.left) && !uses_.contains({gap.left, gap.right});
    UnitId front = gap.end;
    for (UnitId end = gap.end; end > gap.first && distance(end, front) <= reach(gap.right); --end) {
      const UnitId unit = end - 1;
      if (callers_[unit] == gap.left && takes_callers) break;
      if (callers_[unit] != gap.right && !(takes_callers && is_close_caller(unit, distance(end, front), gap.right)))
        continue;
      while (front > unit) take(--front, gap.right);
    }
  }

  void grow_forwards(Gap gap) {
    if (gap.left == gap.right || !is_library(gap.left)) return;
    // What it calls there may be the first functions of the next library.
    const bool uses_neighbour = uses_.contains({gap.left, gap.right});
    const bool takes_callers = !uses_.contains({gap.right, gap.left});
    UnitId front = gap.first;
    for (UnitId unit = gap.first;
         unit < gap.end && distance(front, unit) <= (uses_neighbour ? 4 * kib : reach(gap.left)); ++unit) {
      if (callers_[unit] != gap.left && !(takes_callers && is_close_caller(unit, distance(front, unit), gap.left)))
        continue;
      while (front <= unit) take(front++, gap.left);
    }
  }

  void note_uses() {
    for (const CodeMap::Reference& call : map_->calls) {
      const std::pair labels{(*units_)[call.from], (*units_)[call.to]};
      if (labels.first != labels.second && labels.first != no_label && labels.second != no_label) ++uses_[labels];
    }
  }

 private:
  [[nodiscard]] bool is_library(Label label) const { return (*parts_)[label].is_library; }

  /// Whether it calls that part and no other. Anyone may call an inline function that the linker kept there, so this
  /// counts only close by.
  [[nodiscard]] bool is_close_caller(UnitId unit, std::uint64_t bytes_between, Label label) const {
    if (bytes_between > 32 * kib) return false;
    Label callees = no_label;
    for (std::uint32_t call = first_calls_[unit]; call < first_calls_[unit + 1]; ++call) {
      const UnitId callee = map_->calls[call].to;
      const bool is_far = distance(std::min(unit, callee), std::max(unit, callee)) > 128 * kib;
      if (!is_far || (*units_)[callee] != label) vote(callees, (*units_)[callee]);
    }
    return callees == label;
  }

  /// The larger a library is known to be, the longer are its stretches without evidence.
  [[nodiscard]] std::uint64_t reach(Label label) const { return std::clamp(sizes_[label] / 8, 32 * kib, 2 * mib); }

  /// The bytes of the units from `first` up to `end`.
  [[nodiscard]] std::uint64_t distance(UnitId first, UnitId end) const {
    if (first == end) return 0;
    return map_->units[end - 1].address + map_->units[end - 1].size - map_->units[first].address;
  }

  void take(UnitId unit, Label label) {
    (*units_)[unit] = label;
    sizes_[label] += map_->units[unit].size;
    ++taken_;
    if (!is_library(label)) return;
    for (std::uint32_t call = first_calls_[unit]; call < first_calls_[unit + 1]; ++call)
      vote(callers_[map_->calls[call].to], label);
  }

  const CodeMap* map_;
  const std::vector<Labelling::Part>* parts_;
  std::vector<Label>* units_;
  /// For each unit, where its calls start in the map's.
  std::vector<std::uint32_t> first_calls_;
  /// For each unit, the one library that calls it.
  std::vector<Label> callers_;
  std::vector<std::uint64_t> sizes_;
  std::map<std::pair<Label, Label>, std::size_t> uses_;
  std::uint64_t short_gap_ = 0;
  std::size_t taken_ = 0;
};

}  // namespace

void spread_labels(const CodeMap& map, Labelling& labelling) {
  constexpr int most_rounds = 24;
  std::ranges::replace(labelling.units, disputed, no_label);
  merge_interleaved(labelling);
  drop_wrappers(map, labelling);
  for (int round = 0; round < 3; ++round) drop_strays(labelling.units);

  Spreader spreader(map, labelling);
  spreader.for_each_gap(&Spreader::fill);
  spreader.note_uses();
  // A library stands behind those that use it, so it claims its first functions before they can.
  for (int round = 0; round < most_rounds; ++round) {
    const bool has_filled = spreader.for_each_gap(&Spreader::fill);
    const bool has_grown = spreader.for_each_gap(&Spreader::grow_backwards);
    if (!spreader.for_each_gap(&Spreader::grow_forwards) && !has_filled && !has_grown) break;
  }
}

}  // namespace dllscope::size
