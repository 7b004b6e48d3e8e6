// A breadth-first search over direct calls. Calls through pointers, such as those of virtual functions, lead nowhere,
// so the graph holds less than can run. Conditions are ignored, so it also holds more than does run.
#include "analyzer/pe/code/call_graph.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "analyzer/pe/code/limits.hpp"

namespace dllscope::pe {
namespace {

class CallWalker {
 public:
  CallWalker(std::size_t most_functions, LinkedCode* linked) : most_functions_(most_functions), linked_(linked) {}

  CallGraph walk(Code& code, std::span<const std::uint32_t> roots) {
    for (const std::uint32_t root : roots) {
      if (const std::uint32_t start = code.call_destination(root)) add_callee(code, start);
    }
    graph_.root_count = graph_.functions.size();
    for (std::uint32_t next = 0; next < graph_.functions.size() && bytes_ < most_walked_bytes; ++next) expand(next);
    return std::move(graph_);
  }

 private:
  CallGraph::Call add_callee(Code& code, std::uint32_t target) {
    if (target == 0) return {.through_variable = true};
    const ImportedFunction* imported = code.imported_at(target);
    if (imported == nullptr) return {.callee = position_of({&code, target})};
    if (linked_ == nullptr) return {.imported = imported};
    return {.callee = position_of(linked_->follow(code.image().binary(), *imported)), .imported = imported};
  }

  std::uint32_t position_of(LinkedCode::Function function) {
    if (function.code == nullptr) return CallGraph::no_function;
    const std::uint64_t key = std::uint64_t{function.code->image().binary().file} << 32U | function.start;
    if (const auto found = positions_.find(key); found != positions_.end()) return found->second;
    if (graph_.functions.size() == most_functions_) return CallGraph::no_function;
    graph_.functions.push_back({.code = function.code, .bounds = {function.start, 0}});
    return positions_[key] = static_cast<std::uint32_t>(graph_.functions.size() - 1);
  }

  void expand(std::uint32_t position) {
    Code& code = *graph_.functions[position].code;
    Outline outline = code.outline(static_cast<std::uint32_t>(graph_.functions[position].bounds.start));
    bytes_ += outline.bounds.size;
    std::vector<CallGraph::Call> calls;
    calls.reserve(outline.calls.size());
    for (const auto [end, target] : outline.calls) {
      CallGraph::Call& call = calls.emplace_back(add_callee(code, target));
      call.end = end;
      if (call.callee == CallGraph::no_function) continue;
      std::vector<std::uint32_t>& callers = graph_.functions[call.callee].callers;
      if (callers.empty() || callers.back() != position) callers.push_back(position);
    }
    CallGraph::Function& function = graph_.functions[position];
    function.bounds = outline.bounds;
    function.calls = std::move(calls);
    function.references = std::move(outline.references);
  }

  std::size_t most_functions_;
  LinkedCode* linked_;
  std::uint64_t bytes_ = 0;
  /// By file and address.
  std::unordered_map<std::uint64_t, std::uint32_t> positions_;
  CallGraph graph_;
};

}  // namespace

const CallGraph::Call* CallGraph::Function::find_call(std::string_view symbol) const {
  const auto found = std::ranges::find(calls, symbol, &Call::symbol);
  return found == calls.end() ? nullptr : &*found;
}

const CallGraph::Call* CallGraph::Function::find_call(const Trace::Call& traced) const {
  const auto after = std::ranges::upper_bound(calls, traced.end, {}, &Call::end);
  if (after != calls.begin() && (after - 1)->end == traced.end) return &*(after - 1);
  // A call through a register stands in the list as the instruction that loaded it.
  const ImportedFunction* imported = traced.target.is(Traced::variable)
                                         ? code->imported_at(static_cast<std::uint32_t>(traced.target.number))
                                         : nullptr;
  if (imported == nullptr) return nullptr;
  constexpr std::ptrdiff_t most_calls_back = 2048;
  const auto first = std::make_reverse_iterator(after);
  const auto last = first + std::min(most_calls_back, calls.rend() - first);
  const auto found = std::ranges::find(first, last, imported, &Call::imported);
  return found == last ? nullptr : &*found;
}

void CallGraph::for_each_call(const std::function<void(std::uint32_t, const Call&)>& visit) const {
  struct Frame {
    std::uint32_t function = 0;
    std::size_t next_call = 0;
  };
  std::vector<bool> entered(functions.size());
  std::vector<Frame> frames;
  const auto enter = [&](std::uint32_t function) {
    if (function == no_function || entered[function]) return;
    entered[function] = true;
    frames.push_back({function});
  };
  for (std::uint32_t root = 0; root < root_count; ++root) {
    for (enter(root); !frames.empty();) {
      Frame& frame = frames.back();
      if (frame.next_call == functions[frame.function].calls.size()) {
        frames.pop_back();
        continue;
      }
      const Call& call = functions[frame.function].calls[frame.next_call++];
      visit(frame.function, call);
      enter(call.callee);
    }
  }
}

CallGraph walk_calls(Code& code, std::span<const std::uint32_t> roots, std::size_t most_functions, LinkedCode* linked) {
  return CallWalker(most_functions, linked).walk(code, roots);
}

}  // namespace dllscope::pe
