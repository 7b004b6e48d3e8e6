// Finds the loop that fills Cython's string variables. A trace of its first turn shows where the table and the array of
// variables begin.
#include "analyzer/pe/startup/cython_strings.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <ranges>
#include <span>
#include <vector>

namespace dllscope::pe {
namespace {

constexpr std::size_t most_loops = 4;
constexpr std::size_t most_stores = 16;
// How many guesses are tried for the blob and its list of lengths.
constexpr std::size_t most_constants = 64;
constexpr std::size_t fewest_strings = 8;
constexpr std::size_t most_lists = 8;
/// For one list.
constexpr std::uint64_t most_unpacked_bytes = 32 * mib;
constexpr std::size_t most_unpackers = 2;
constexpr std::uint64_t longest_unpacker = 2048;
constexpr std::uint32_t no_end = std::numeric_limits<std::uint32_t>::max();
/// How far the loop goes on after it has made a string.
constexpr std::uint32_t record_loop_tail = 256;
constexpr std::uint32_t blob_loop_tail = 96;
constexpr int most_caller_levels = 3;

template <typename Item>
std::span<Item> last_of(std::span<Item> items, std::size_t count) {
  return items.last(std::min(items.size(), count));
}

/// One function that fills the variables, traced with the arguments that its caller gives it.
class StringLoop {
 public:
  StringLoop(const CallGraph& graph, const CallGraph::Function& function)
      : graph_(&graph), function_(&function), image_(&function.code->image()) {}

  StringVariables read() {
    const TracedArguments arguments = trace_callers(*function_, most_caller_levels);
    if (StringVariables strings = read_stack_records(*image_, trace_); is_string_table(strings)) return strings;
    trace_ = trace_to(*function_, loop_end(), arguments);
    if (StringVariables strings = read_stack_records(*image_, trace_); is_string_table(strings)) return strings;
    for (const Trace::Store store : last_of(std::span(trace_.stores), most_stores)) {
      const CallGraph::Call* call = function_->find_call(trace_.calls[store.call]);
      if (call == nullptr) continue;
      if (call->symbol() == "PyUnicode_DecodeUTF8") return read_blob(store);
      if (StringVariables strings = read_ordered_records(*image_, trace_, store); is_string_table(strings))
        return strings;
    }
    return {};
  }

 private:
  static Trace trace_to(const CallGraph::Function& function, std::uint64_t end, const TracedArguments& arguments) {
    return function.code->trace({function.bounds,
                                 {function.bounds.start, std::min(function.bounds.size, end - function.bounds.start)},
                                 arguments});
  }

  /// A trace must not go much further, since later code reuses the stack.
  [[nodiscard]] std::uint64_t loop_end() const {
    const CallGraph::Call* decode = function_->find_call("PyUnicode_DecodeUTF8");
    const CallGraph::Call* intern = function_->find_call("PyUnicode_InternInPlace");
    if (decode != nullptr && intern != nullptr)
      return std::uint64_t{std::max(decode->end, intern->end)} + blob_loop_tail;
    return std::uint64_t{function_->find_call("PyObject_Hash")->end} + record_loop_tail;
  }

  /// The addresses that the function is given, which may come down from its caller's caller. Leaves the caller's
  /// trace in `trace_`.
  TracedArguments trace_callers(const CallGraph::Function& function, int levels) {
    if (levels == 0 || function.callers.empty()) return {};
    const CallGraph::Function& caller = graph_->functions[function.callers.front()];
    const auto position = static_cast<std::uint32_t>(&function - graph_->functions.data());
    const std::uint32_t end = std::ranges::find(caller.calls, position, &CallGraph::Call::callee)->end;

    trace_ = trace_to(caller, end, trace_callers(caller, levels - 1));
    if (trace_.calls.empty() || trace_.calls.back().end != end) return {};
    TracedArguments arguments = trace_.calls.back().arguments;
    std::ranges::replace_if(arguments, [](Traced value) { return !value.is(Traced::address); }, Traced{});
    return arguments;
  }

  [[nodiscard]] StringVariables read_blob(Trace::Store store) const {
    const Trace::Call& decode = trace_.calls[store.call];
    std::vector<std::uint32_t> constants = constants_before(decode.end);
    // A blob that is not compressed is the call's own argument.
    if (decode.arguments[0].is(Traced::address))
      constants.insert(constants.begin(), static_cast<std::uint32_t>(decode.arguments[0].number));
    // One of the last reads before the call fetched the first length. If that lies on the stack, the list may be a
    // copy that the trace could not follow, and its original is among the constants.
    std::vector<Traced> lists;
    std::ranges::reverse_copy(last_of(std::span(trace_.reads).first(decode.reads_before), 3),
                              std::back_inserter(lists));
    for (const std::uint32_t constant : constants) lists.push_back({Traced::address, constant});

    std::size_t attempts = 0;
    for (const Traced list : lists) {
      const std::vector<std::uint32_t> lengths = read_lengths(*image_, trace_, list);
      if (lengths.size() < fewest_strings) continue;
      if (++attempts > most_lists) break;
      const std::uint64_t size = std::accumulate(lengths.begin(), lengths.end(), std::uint64_t{1});
      for (const std::uint32_t blob : constants | std::views::take(most_unpacked_bytes / size)) {
        StringVariables strings = unpack_blob(*image_, blob, lengths, store.variable);
        if (!strings.empty()) return strings;
      }
    }
    return {};
  }

  /// The constant data that the code uses before `end`, the latest first. A helper that unpacks the blob, or a helper
  /// of that helper, may hold the blob's address itself.
  [[nodiscard]] std::vector<std::uint32_t> constants_before(std::uint32_t end) const {
    std::vector<std::uint32_t> used;
    add_constants(*function_, trace_, end, used);
    used.resize(std::min(used.size(), most_constants));
    for (const CallGraph::Function* helper : helpers_before(*function_, end)) {
      std::vector<const CallGraph::Function*> nested = helpers_before(*helper, no_end);
      nested.push_back(helper);
      for (const CallGraph::Function* function : nested)
        add_constants(*function, trace_to(*function, no_end, {}), no_end, used);
    }
    return used;
  }

  /// The last few functions of the binary itself that `function` calls before `end`.
  [[nodiscard]] std::vector<const CallGraph::Function*> helpers_before(const CallGraph::Function& function,
                                                                       std::uint32_t end) const {
    std::vector<const CallGraph::Function*> helpers;
    for (const CallGraph::Call& call : function.calls | std::views::reverse) {
      if (call.end >= end || call.callee == CallGraph::no_function || call.imported != nullptr) continue;
      const CallGraph::Function& helper = graph_->functions[call.callee];
      if (helpers.size() < most_unpackers && helper.bounds.size <= longest_unpacker) helpers.push_back(&helper);
    }
    return helpers;
  }

  void add_constants(const CallGraph::Function& function, const Trace& trace, std::uint32_t end,
                     std::vector<std::uint32_t>& used) const {
    const auto add = [&](std::uint32_t place) {
      const bool is_data = !image_->is_code(place) && image_->stored_from(place).size > 0;
      if (!is_data || function.code->imported_at(place) != nullptr || used.size() == 2 * most_constants) return;
      if (std::ranges::count(used, place) == 0) used.push_back(place);
    };
    for (const CodeReference reference : function.references | std::views::reverse) {
      if (reference.end < end) add(reference.target);
    }
    // An array can also be reached from the image's base, without its address ever being taken.
    for (const Traced place : trace.reads) {
      if (place.is(Traced::address) && !image_->is_variable(place.number))
        add(static_cast<std::uint32_t>(place.number));
    }
  }

  const CallGraph* graph_;
  const CallGraph::Function* function_;
  const Image* image_;
  Trace trace_;
};

}  // namespace

bool creates_cython_strings(const CallGraph::Function& function) {
  return function.find_call("PyObject_Hash") != nullptr &&
         (function.find_call("PyUnicode_InternFromString") != nullptr ||
          function.find_call("PyUnicode_DecodeUTF8") != nullptr);
}

StringVariables read_cython_strings(const CallGraph& graph, const Code& code) {
  if (StringVariables strings = read_static_records(code.image(), DataKind::writable); is_string_table(strings))
    return strings;
  std::size_t loops = 0;
  for (const CallGraph::Function& function : graph.functions) {
    if (function.code != &code || !creates_cython_strings(function) || ++loops > most_loops) continue;
    if (StringVariables strings = StringLoop(graph, function).read(); !strings.empty()) return strings;
  }
  // clang moves the records of 0.29 among the constants, which can be large.
  StringVariables strings = loops > 0 ? read_static_records(code.image(), DataKind::read_only) : StringVariables{};
  return is_string_table(strings) ? strings : StringVariables{};
}

}  // namespace dllscope::pe
