// An instruction always runs if nothing leads past it to a normal end, so a path that only
// raises does not count. Compiled Python goes forwards except in loops and on the way back from a handler, so three
// passes in order do the work of a graph search.
#include "analyzer/python/sources/code_paths.hpp"

#include <algorithm>

namespace dllscope::python {
namespace {

class PathTracer {
 public:
  explicit PathTracer(std::span<const CodeInstruction> code)
      : code_(code),
        end_(static_cast<std::uint32_t>(code.size())),
        is_usual_(code.size()),
        rejoins_(code.size()),
        paths_(code.size()) {}

  std::vector<CodePath> trace(const std::function<bool(std::uint32_t)>& is_seldom_taken) && {
    if (code_.empty()) return {};
    mark_usual_path();
    for (std::uint32_t at = end_; at-- > 0;) look_ahead(at);
    grade(is_seldom_taken);
    return std::move(paths_);
  }

 private:
  [[nodiscard]] bool has_target(std::uint32_t at) const {
    return code_[at].operation == Operation::jump || code_[at].operation == Operation::branch;
  }

  [[nodiscard]] bool ends_block(std::uint32_t at) const {
    const Operation operation = code_[at].operation;
    return operation == Operation::jump || operation == Operation::raise || operation == Operation::return_value;
  }

  [[nodiscard]] bool falls_through(std::uint32_t at) const {
    // Python 3.8 ends a `finally`, and raises what no `except` took, with one instruction.
    const bool raises_again = code_[at].operation == Operation::end_finally && at > 0 && ends_block(at - 1);
    return !ends_block(at) && !raises_again && at + 1 < end_;
  }

  template <typename Visit>
  void for_each_successor(std::uint32_t at, Visit visit) const {
    if (falls_through(at)) visit(at + 1);
    if (has_target(at)) visit(code_[at].target);
  }

  void mark_usual_path() {
    is_usual_[0] = true;
    for (std::uint32_t at = 0; at < end_; ++at) {
      const std::uint32_t handler = code_[at].handler;
      if (is_usual_[at] && handler != 0) paths_[handler].part_of = handler;
      for_each_successor(at, [&](std::uint32_t next) {
        if (next <= at) return;
        if (is_usual_[at]) is_usual_[next] = true;
        if (paths_[next].part_of == 0) paths_[next].part_of = paths_[at].part_of;
      });
    }
  }

  void look_ahead(std::uint32_t at) {
    if (code_[at].operation == Operation::return_value) rejoins_[at] = end_;
    for_each_successor(at, [&](std::uint32_t next) {
      const bool goes_on = next <= at || rejoins_[next] != 0;
      if (goes_on) rejoins_[at] = std::max({rejoins_[at], is_usual_[next] ? next : rejoins_[next], 1U});
    });
    const std::uint32_t handler = code_[at].handler;
    if (handler == 0) return;
    const bool takes_it = handler <= at || rejoins_[handler] != 0;
    paths_[at].handler = takes_it ? handler : paths_[handler].handler;
    paths_[at].resumes_at = takes_it ? rejoins_[handler] : paths_[handler].resumes_at;
  }

  /// The furthest place to which the instruction can lead, on a path that ends normally.
  [[nodiscard]] std::uint32_t leap_from(std::uint32_t at) const {
    if (code_[at].operation == Operation::return_value) return end_;
    const std::uint32_t target = code_[at].target;
    const bool is_only_way = code_[at].operation == Operation::branch && at + 1 < end_ && rejoins_[at + 1] == 0;
    return has_target(at) && target > at && rejoins_[target] != 0 && !is_only_way ? target : 0;
  }

  void grade(const std::function<bool(std::uint32_t)>& is_seldom_taken) {
    std::uint32_t skipped_until = 0;
    std::uint32_t doubted_until = 0;
    for (std::uint32_t at = 0; at < end_; ++at) {
      if (!is_usual_[at]) continue;
      CodePath& path = paths_[at];
      path.part_of = 0;
      const bool is_aside = at < skipped_until || rejoins_[at] == 0;
      path.passage = is_aside ? Passage::perhaps : at < doubted_until ? Passage::probably : Passage::always;
      doubted_until = std::max(doubted_until, path.resumes_at);
      const std::uint32_t leap = leap_from(at);
      if (leap == 0) continue;
      std::uint32_t& until = is_seldom_taken(at) ? doubted_until : skipped_until;
      until = std::max(until, leap);
    }
  }

  std::span<const CodeInstruction> code_;
  std::uint32_t end_;
  /// Reached without an exception.
  std::vector<bool> is_usual_;
  /// The furthest place at which a path from here meets the usual one. 0 if every path raises.
  std::vector<std::uint32_t> rejoins_;
  std::vector<CodePath> paths_;
};

}  // namespace

std::vector<CodePath> trace_paths(std::span<const CodeInstruction> code,
                                  const std::function<bool(std::uint32_t)>& is_seldom_taken) {
  return PathTracer(code).trace(is_seldom_taken);
}

}  // namespace dllscope::python
