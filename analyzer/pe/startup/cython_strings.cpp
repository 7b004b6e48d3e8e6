// Cython compiles `import a.b` to a call whose argument is a global variable. One loop fills all such variables at
// start-up, from a table whose layout depends on Cython's version:
//
//     0.29   records of (&variable, text, size, ...) in the data
//     3.0    the same records, which the code builds on the stack
//     3.1    records of (text, size, ...), in the order of an array of variables
//     3.2    all texts in one blob, mostly compressed, and a list of their lengths, in the order of such an array
//
// For the last two, a trace of the loop's first turn shows where the table and the array begin.
#include "analyzer/pe/startup/cython_strings.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <optional>
#include <ranges>
#include <span>
#include <vector>

#include "analyzer/pe/contents/chunks.hpp"
#include "analyzer/pe/startup/decompress.hpp"
#include "analyzer/pe/startup/module_names.hpp"

namespace dllscope::pe {
namespace {

using enum Value::Kind;
using Function = CallGraph::Function;

constexpr std::size_t most_strings = 200'000;
constexpr std::size_t largest_blob = 8 * mib;
constexpr std::size_t most_loops = 4;
constexpr std::size_t most_stores = 16;
// How many guesses are tried for the blob and its list of lengths.
constexpr std::size_t most_constants = 64;
constexpr std::size_t most_lists = 8;
constexpr std::size_t most_helpers = 2;
constexpr std::uint64_t longest_helper = 2048;
constexpr std::uint32_t no_end = std::numeric_limits<std::uint32_t>::max();
/// How far the loop goes on after it has made a string.
constexpr std::uint32_t record_loop_reach = 256;
constexpr std::uint32_t blob_loop_reach = 96;
constexpr int most_caller_levels = 3;

/// Every module has it, so it tells the table from other data.
constexpr std::string_view universal_string = "__name__";
constexpr std::size_t fewest_strings = 8;

bool is_table(const StringVariables& strings) {
  return std::ranges::any_of(strings, [](const auto& entry) { return entry.second == universal_string; });
}

template <typename Item>
std::span<Item> last_of(std::span<Item> items, std::size_t count) {
  return items.last(std::min(items.size(), count));
}

void keep(StringVariables& strings, std::uint64_t variable, std::string_view text) {
  // `from . import a` names the module "".
  if (text.empty() || is_module_name(text)) strings.try_emplace(variable, text);
}

/// A record of 0.29 or 3.0. The size counts the NUL.
void keep_record(const Image& image, StringVariables& strings, std::uint64_t variable, std::uint64_t text,
                 std::uint64_t size) {
  const std::uint32_t mapped_size = image.binary().mapped_size;
  if (size == 0 || size > longest_module_name || variable >= mapped_size || text >= mapped_size) return;
  const std::optional<std::string> found = image.string(text, size);
  if (found && found->size() + 1 == size) keep(strings, variable, *found);
}

StringVariables read_static_records(const Image& image, bool writable) {
  StringVariables strings;
  const std::uint64_t base = image.binary().image_base;
  const auto search = [&](const Chunk& chunk) {
    for (std::size_t at = chunk.begin; at < chunk.end && at + 24 <= chunk.bytes.size(); at += 8) {
      const auto field = [&](std::size_t number) { return number_at<std::uint64_t>(chunk.bytes, at + 8 * number); };
      if (strings.size() < most_strings) keep_record(image, strings, field(0) - base, field(1) - base, field(2));
    }
  };
  for (const Section& section : image.binary().sections) {
    if (section.writable == writable && is_data_section(section)) for_each_chunk(image, section, search);
  }
  return strings;
}

Value stack_value(const Trace& trace, std::uint64_t place) {
  const auto found = trace.stack.find(static_cast<std::int64_t>(place));
  return found == trace.stack.end() ? Value{} : found->second.value;
}

/// The four bytes at `place`, in the image or on the stack.
std::optional<std::uint32_t> length_at(const Image& image, const Trace& trace, Value::Kind memory,
                                       std::uint64_t place) {
  if (memory == address)
    return image.stored_from(place).size >= 4 ? std::optional(image.number<std::uint32_t>(place)) : std::nullopt;
  for (const std::uint64_t skipped : {0, 4}) {
    const auto found = trace.stack.find(static_cast<std::int64_t>(place - skipped));
    if (found == trace.stack.end() || found->second.size <= skipped) continue;
    const Value value = found->second.value;
    if (value.is(number)) return static_cast<std::uint32_t>(static_cast<std::uint64_t>(value.number) >> (8 * skipped));
    if (value.is(variable)) return image.number<std::uint32_t>(value.number + skipped);
  }
  return std::nullopt;
}

StringVariables read_stack_records(const Image& image, const Trace& trace) {
  StringVariables strings;
  for (const auto& [place, cell] : trace.stack) {
    const Value text = stack_value(trace, static_cast<std::uint64_t>(place) + 8);
    if (!cell.value.is(address) || !text.is(address)) continue;
    const std::optional<std::uint32_t> size = length_at(image, trace, stack, static_cast<std::uint64_t>(place) + 16);
    keep_record(image, strings, cell.value.number, text.number, size.value_or(0));
  }
  return strings;
}

/// The table of 3.1, if `store` is the first turn of its loop.
StringVariables read_ordered_records(const Image& image, const Trace& trace, Trace::Store store) {
  constexpr std::uint64_t record_size = 16;
  const Value text = trace.calls[store.call].arguments[0];
  if (!text.is(address)) return {};
  const auto table = std::ranges::find_if(
      trace.reads, [&](Value place) { return place.is(address) && image.pointer(place.number) == text.number; });
  if (table == trace.reads.end()) return {};
  StringVariables strings;
  for (std::uint64_t position = 0; position < most_strings; ++position) {
    const std::uint32_t next_text = image.pointer(table->number + record_size * position);
    if (next_text == 0) break;
    if (const auto found = image.string(next_text, longest_module_name))
      keep(strings, store.variable + 8 * position, *found);
  }
  return strings;
}

/// The list has no known end, so this may take in what follows it.
std::vector<std::uint32_t> read_lengths(const Image& image, const Trace& trace, Value first) {
  std::vector<std::uint32_t> lengths;
  std::uint64_t total = 0;
  for (std::uint64_t place = first.number; lengths.size() < most_strings; place += 4) {
    const std::optional<std::uint32_t> length = length_at(image, trace, first.kind, place);
    total += length.value_or(0);
    // Texts are unique, so two empty ones are past the end.
    if (!length || total > largest_blob || (*length == 0 && !lengths.empty() && lengths.back() == 0)) break;
    lengths.push_back(*length);
  }
  return lengths;
}

StringVariables split_blob(std::string_view blob, std::span<const std::uint32_t> lengths,
                           std::uint64_t first_variable) {
  StringVariables strings;
  for (std::size_t position = 0; position < lengths.size() && lengths[position] <= blob.size(); ++position) {
    keep(strings, first_variable + 8 * position, blob.substr(0, lengths[position]));
    blob.remove_prefix(lengths[position]);
  }
  return strings;
}

/// Empty unless the data at `start` is the blob, stored in one of Cython's ways.
StringVariables unpack_blob(const Image& image, std::uint32_t start, std::span<const std::uint32_t> lengths,
                            std::uint64_t first_variable) {
  const std::size_t size = std::accumulate(lengths.begin(), lengths.end(), std::size_t{0});
  // Compressed data can be a little longer than the texts, and holds the bytes objects too.
  const std::string data = image.read_available({start, 2 * size + 64 * kib});
  for (const std::string& blob : {decompress_standard(data, size), decompress_lzss(data, size), data}) {
    if (blob.find(universal_string) == std::string::npos) continue;
    if (StringVariables strings = split_blob(blob, lengths, first_variable); is_table(strings)) return strings;
  }
  return {};
}

/// One function that fills the variables, traced with the arguments that its caller gives it.
class StringLoop {
 public:
  StringLoop(const CallGraph& graph, const Function& function)
      : graph_(&graph), function_(&function), image_(&function.code->image()) {}

  StringVariables read() {
    const Arguments arguments = trace_callers(*function_, most_caller_levels);
    if (StringVariables strings = read_stack_records(*image_, trace_); is_table(strings)) return strings;
    trace_ = trace_to(*function_, loop_end(), arguments);
    if (StringVariables strings = read_stack_records(*image_, trace_); is_table(strings)) return strings;
    for (const Trace::Store store : last_of(std::span(trace_.stores), most_stores)) {
      const CallGraph::Call* call = function_->find_call(trace_.calls[store.call]);
      if (call == nullptr) continue;
      StringVariables strings =
          call->symbol() == "PyUnicode_DecodeUTF8" ? read_blob(store) : read_ordered_records(*image_, trace_, store);
      if (is_table(strings)) return strings;
    }
    return {};
  }

 private:
  static Trace trace_to(const Function& function, std::uint64_t end, const Arguments& arguments) {
    return function.code->trace({function.bounds,
                                 {function.bounds.start, std::min(function.bounds.size, end - function.bounds.start)},
                                 arguments});
  }

  /// A trace must not go much further, since later code reuses the stack.
  [[nodiscard]] std::uint64_t loop_end() const {
    const CallGraph::Call* decode = function_->find_call("PyUnicode_DecodeUTF8");
    const CallGraph::Call* intern = function_->find_call("PyUnicode_InternInPlace");
    if (decode != nullptr && intern != nullptr)
      return std::uint64_t{std::max(decode->end, intern->end)} + blob_loop_reach;
    return std::uint64_t{function_->find_call("PyObject_Hash")->end} + record_loop_reach;
  }

  /// The addresses that the function is given, which may come down from its caller's caller. Leaves the caller's
  /// trace in `trace_`.
  Arguments trace_callers(const Function& function, int levels) {
    if (levels == 0 || function.callers.empty()) return {};
    const Function& caller = graph_->functions[function.callers.front()];
    const auto position = static_cast<std::uint32_t>(&function - graph_->functions.data());
    const std::uint32_t end = std::ranges::find(caller.calls, position, &CallGraph::Call::callee)->end;

    trace_ = trace_to(caller, end, trace_callers(caller, levels - 1));
    if (trace_.calls.empty() || trace_.calls.back().end != end) return {};
    Arguments arguments = trace_.calls.back().arguments;
    std::ranges::replace_if(arguments, [](Value value) { return !value.is(address); }, Value{});
    return arguments;
  }

  [[nodiscard]] StringVariables read_blob(Trace::Store store) const {
    const Trace::Call& decode = trace_.calls[store.call];
    std::vector<std::uint32_t> constants = constants_before(decode.end);
    // A blob that is not compressed is the call's own argument.
    if (decode.arguments[0].is(address)) constants.insert(constants.begin(), decode.arguments[0].number);
    // One of the last reads before the call fetched the first length. If that lies on the stack, the list may be a
    // copy that the trace could not follow, and its original is among the constants.
    std::vector<Value> lists;
    std::ranges::reverse_copy(last_of(std::span(trace_.reads).first(decode.reads_before), 3),
                              std::back_inserter(lists));
    for (const std::uint32_t constant : constants) lists.push_back({address, constant});

    std::size_t attempts = 0;
    for (const Value list : lists) {
      const std::vector<std::uint32_t> lengths = read_lengths(*image_, trace_, list);
      if (lengths.size() < fewest_strings || ++attempts > most_lists) continue;
      for (const std::uint32_t blob : constants) {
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
    for (const Function* helper : helpers_before(*function_, end)) {
      std::vector<const Function*> nested = helpers_before(*helper, no_end);
      nested.push_back(helper);
      for (const Function* function : nested) add_constants(*function, trace_to(*function, no_end, {}), no_end, used);
    }
    return used;
  }

  /// The last few functions of the binary itself that `function` calls before `end`.
  [[nodiscard]] std::vector<const Function*> helpers_before(const Function& function, std::uint32_t end) const {
    std::vector<const Function*> helpers;
    for (const CallGraph::Call& call : function.calls | std::views::reverse) {
      if (call.end >= end || call.callee == CallGraph::no_function || call.imported != nullptr) continue;
      const Function& helper = graph_->functions[call.callee];
      if (helpers.size() < most_helpers && helper.bounds.size <= longest_helper) helpers.push_back(&helper);
    }
    return helpers;
  }

  void add_constants(const Function& function, const Trace& trace, std::uint32_t end,
                     std::vector<std::uint32_t>& used) const {
    const auto add = [&](std::uint32_t place) {
      const bool is_data = !image_->is_code(place) && image_->stored_from(place).size > 0;
      if (!is_data || function.code->imported_at(place) != nullptr || used.size() == 2 * most_constants) return;
      if (std::ranges::count(used, place) == 0) used.push_back(place);
    };
    for (const Outline::Reference reference : function.references | std::views::reverse) {
      if (reference.end < end) add(reference.target);
    }
    // An array can also be reached from the image's base, without its address ever being taken.
    for (const Value place : trace.reads) {
      if (place.is(address) && !image_->is_variable(place.number)) add(place.number);
    }
  }

  const CallGraph* graph_;
  const Function* function_;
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
  if (StringVariables strings = read_static_records(code.image(), true); is_table(strings)) return strings;
  std::size_t loops = 0;
  for (const Function& function : graph.functions) {
    if (function.code != &code || !creates_cython_strings(function) || ++loops > most_loops) continue;
    if (StringVariables strings = StringLoop(graph, function).read(); !strings.empty()) return strings;
  }
  // clang moves the records of 0.29 among the constants, which can be large.
  StringVariables strings = loops > 0 ? read_static_records(code.image(), false) : StringVariables{};
  return is_table(strings) ? strings : StringVariables{};
}

}  // namespace dllscope::pe
