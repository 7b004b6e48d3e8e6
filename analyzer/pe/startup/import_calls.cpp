// Few modules call Python's import functions themselves. They call a helper, which may call another:
//
//     module_::import("numpy")  ->  PyImport_ImportModule(name)
//     __Pyx_ImportDottedModule(name)  ->  __Pyx_Import(name, ..., 0)  ->  PyImport_ImportModuleLevelObject(name, ...)
//
// A small function that hands one of its arguments on as the name becomes an import function itself. Only the code
// just before a call of an import function is decoded.
#include "analyzer/pe/startup/import_calls.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string_view>
#include <utility>

#include "analyzer/pe/startup/cython_strings.hpp"

namespace dllscope::pe {
namespace {

using Function = CallGraph::Function;
using Call = CallGraph::Call;

constexpr std::uint64_t longest_helper = 2048;
constexpr int most_helper_levels = 6;
/// How far before a call a trace begins.
constexpr std::uint32_t shortest_approach = 64;
constexpr std::uint32_t longest_approach = 4096;
/// An import whose level is unknown is tried both ways, so knowing it is worth only a short trace.
constexpr std::uint64_t longest_level_search = 32768;
/// How long after loading an import function's address the code may still call it.
constexpr std::uint64_t register_lifetime = 16384;
constexpr std::size_t most_variables = 512;
constexpr std::size_t most_examined_calls = 10'000;

/// How one of Python's functions imports, in terms of its arguments.
std::optional<ImportCall> python_import(std::string_view symbol) {
  constexpr Traced first{Traced::argument, 0};
  if (symbol == "PyCapsule_Import") return ImportCall{.name = first, .capsule = true};
  if (symbol.starts_with("PyImport_ImportModuleLevel"))
    return ImportCall{.name = first, .level = {Traced::argument, 4}};
  if (symbol.starts_with("PyImport_ImportModule") || symbol == "PyImport_Import" ||
      symbol.starts_with("_PyImport_GetModuleAttr")) {
    return ImportCall{.name = first};
  }
  return std::nullopt;
}

/// How a function that makes a Python string is given the text.
enum class TextArgument : std::uint8_t { none, terminated, with_length };

TextArgument python_text_argument(std::string_view symbol) {
  if (symbol == "PyUnicode_FromStringAndSize" || symbol == "PyUnicode_DecodeUTF8") return TextArgument::with_length;
  const bool is_terminated = symbol == "PyUnicode_FromString" || symbol == "PyUnicode_InternFromString" ||
                             symbol == "PyUnicode_DecodeFSDefault";
  return is_terminated ? TextArgument::terminated : TextArgument::none;
}

class ImportFinder {
 public:
  explicit ImportFinder(const CallGraph& graph)
      : graph_(&graph), is_cython_(std::ranges::any_of(graph.functions, creates_cython_strings)) {}

  std::vector<ImportCall> find() {
    std::set<std::uint32_t> importers;
    for (std::uint32_t position = 0; position < graph_->functions.size(); ++position) {
      const auto imports = [this](const Call& call) { return import_function(call).has_value(); };
      if (std::ranges::any_of(graph_->functions[position].calls, imports)) importers.insert(position);
    }
    std::set<std::uint32_t> added = importers;
    for (int level = 0; level < most_helper_levels; ++level) {
      added = find_helpers(added);
      importers.insert(added.begin(), added.end());
    }

    Found found;
    for (const std::uint32_t position : importers) found.merge(imports_of(graph_->functions[position]));
    std::vector<ImportCall> ordered;
    graph_->for_each_call([&](std::uint32_t /*function*/, const Call& call) {
      const auto [first, last] = found.equal_range(&call);
      for (auto entry = first; entry != last; ++entry) ordered.push_back(std::move(entry->second));
    });
    return ordered;
  }

 private:
  /// The calls of one function lie in one array, so they come in the order of the code.
  using Found = std::multimap<const Call*, ImportCall>;

  /// Notes which of the candidates are helpers, and returns their callers.
  std::set<std::uint32_t> find_helpers(const std::set<std::uint32_t>& candidates) {
    std::set<std::uint32_t> callers;
    for (const std::uint32_t position : candidates) {
      const Function& function = graph_->functions[position];
      if (function.bounds.size > longest_helper || helpers_.contains(position)) continue;
      for (const auto& [call, import] : trace_imports(function, function.bounds)) {
        if (!import.name.is(Traced::argument)) continue;
        ImportCall& helper = helpers_.try_emplace(position, import).first->second;
        // Code that tries a relative import and then an absolute one has two calls.
        if (helper.level != import.level && !helper.level.is(Traced::argument))
          helper.level = import.level.is(Traced::argument) ? import.level : Traced{Traced::integer, -1};
        callers.insert(function.callers.begin(), function.callers.end());
      }
    }
    return callers;
  }

  [[nodiscard]] std::optional<ImportCall> import_function(const Call& call) const {
    // Cython's modules can share one copy of their helpers, and then call `__Pyx__Import` through a pointer.
    if (call.through_variable && is_cython_)
      return ImportCall{.name = {Traced::argument, 0}, .level = {Traced::argument, 5}};
    const auto helper = helpers_.find(call.callee);
    return helper != helpers_.end() ? helper->second : python_import(call.symbol());
  }

  Found imports_of(const Function& function) {
    if (function.bounds.size <= longest_helper) return trace_imports(function, function.bounds);
    if (!function.code->is_x64()) return trace_to_last_import(function);
    Found found;
    // A name, a level or the function to call can wait in a register since long before. A second trace then starts
    // at the top, and goes this far.
    std::uint64_t second_size = 0;
    for (const Call& call : function.calls) {
      if (!import_function(call) || ++examined_ > most_examined_calls) continue;
      const std::uint32_t start = trace_start(function, call);
      const auto traced = trace_imports(function, {start, call.end - start}).extract(&call);
      const bool has_name = traced && !traced.mapped().name.is(Traced::unknown);
      const std::uint64_t offset = call.end - function.bounds.start;
      if (!has_name && !call.through_variable) second_size = offset + register_lifetime;
      if (!has_name) continue;
      if (traced.mapped().level.is(Traced::unknown) && offset < longest_level_search)
        second_size = std::max(second_size, offset);
      found.emplace(&call, traced.mapped());
    }
    for (auto& [call, import] :
         trace_imports(function, {function.bounds.start, std::min(second_size, function.bounds.size)})) {
      const auto known = found.find(call);
      if (known == found.end() || known->second.name != import.name) {
        found.emplace(call, std::move(import));
      } else if (known->second.level.is(Traced::unknown)) {
        known->second.level = import.level;
      }
    }
    return found;
  }

  /// Code for ARM64 reaches all its data from a few registers that it sets at the top, and that for x86 needs its
  /// stack.
  Found trace_to_last_import(const Function& function) {
    std::uint64_t size = 0;
    for (const Call& call : function.calls) {
      if (import_function(call)) size = call.end - function.bounds.start;
    }
    return trace_imports(function, {function.bounds.start, size});
  }

  /// Where the code of the import statement begins: after the last call that has nothing to do with it. The end of a
  /// call is known to start an instruction.
  [[nodiscard]] std::uint32_t statement_start(const Function& function, const Call& call) const {
    const std::span<const Call> earlier(function.calls.data(), &call);
    auto last = earlier.rbegin();
    // Where Cython's helper is inlined, it first looks whether the module is there already.
    for (auto other = last;
         other != earlier.rend() && call.end - other->end < longest_helper && !import_function(*other); ++other) {
      if (other->symbol() == "PyImport_GetModule" && call.imported != nullptr) last = std::next(other);
    }
    while (last != earlier.rend() && call.end - last->end < longest_approach && builds_list(*last)) ++last;
    return last == earlier.rend() ? static_cast<std::uint32_t>(function.bounds.start) : last->end;
  }

  /// Where to begin a trace towards `call`. A string may have been made just before the statement.
  [[nodiscard]] std::uint32_t trace_start(const Function& function, const Call& call) const {
    const std::uint32_t latest = std::min(statement_start(function, call), call.end - shortest_approach);
    const auto after = std::ranges::upper_bound(function.calls, latest, {}, &Call::end);
    return after == function.calls.begin() ? static_cast<std::uint32_t>(function.bounds.start) : (after - 1)->end;
  }

  [[nodiscard]] const Function* small_callee(const Call& call) const {
    if (call.callee == CallGraph::no_function) return nullptr;
    const Function& callee = graph_->functions[call.callee];
    return callee.bounds.size <= longest_helper ? &callee : nullptr;
  }

  [[nodiscard]] bool builds_list(const Call& call) const {
    // Cython's helper, if it is inlined, makes an empty dictionary after the list.
    if (call.symbol() == "PyList_New" || call.symbol() == "PyList_SetItem" || call.symbol() == "PyDict_New")
      return true;
    const Function* callee = small_callee(call);
    if (callee == nullptr || helpers_.contains(call.callee)) return false;
    // One that calls nothing is a macro that the compiler left out of line, such as PyList_SET_ITEM.
    return callee->calls.empty() || callee->find_call("PyList_New") != nullptr;
  }

  [[nodiscard]] TextArgument text_argument(const Call& call) const {
    const Function* callee = small_callee(call);
    if (callee == nullptr) return python_text_argument(call.symbol());
    for (const Call& inner : callee->calls) {
      if (const TextArgument form = python_text_argument(inner.symbol()); form != TextArgument::none) return form;
    }
    return TextArgument::none;
  }

  Found trace_imports(const Function& function, Extent range) {
    const Trace trace = function.code->trace(
        {function.bounds, range, range.start == function.bounds.start ? own_arguments() : TracedArguments{}});
    Found found;
    for (std::size_t position = 0; position < trace.calls.size(); ++position) {
      const Call* call = function.find_call(trace.calls[position]);
      std::optional<ImportCall> import = call != nullptr ? import_function(*call) : std::nullopt;
      if (import && ++examined_ > most_examined_calls) break;
      // The fifth argument of `__Pyx__Import` is the module's dictionary.
      if (!import || (call->through_variable && !trace.calls[position].arguments[4].is(Traced::variable))) continue;
      for (Traced* value : {&import->name, &import->length, &import->level}) {
        if (value->is(Traced::argument)) *value = trace.calls[position].arguments[value->number];
      }
      import->code = function.code;
      import->variables = variables_passed(trace, statement_start(function, *call), position);
      if (import->name.is(Traced::result)) {
        take_text(function, trace.calls[import->name.number], *import);
      } else if ((import->name.is(Traced::stack) || import->name.is(Traced::unknown)) && position > 0) {
        take_text(function, trace.calls[position - 1], *import);  // A C++ string object, just constructed.
      }
      found.emplace(call, std::move(*import));
    }
    return found;
  }

  /// If `made` made a Python string, the name is the text that it was given.
  void take_text(const Function& function, const Trace::Call& made, ImportCall& import) const {
    const Call* call = function.find_call(made);
    const TextArgument form = call != nullptr ? text_argument(*call) : TextArgument::none;
    if (form == TextArgument::none) return;
    // A constructor's first argument is the object. On x86, registers come before the stack.
    const bool uses_ecx = call->imported == nullptr && made.arguments[ecx_argument].is(Traced::address);
    const Traced first = made.arguments[0];
    const std::size_t text = uses_ecx ? ecx_argument : first.is(Traced::address) || first.is(Traced::argument) ? 0 : 1;
    import.name = made.arguments[text];
    import.length = form == TextArgument::with_length ? made.arguments[text + 1] : Traced{};
  }

  /// The variables handed on from `start` to the call at `position`.
  static std::vector<std::uint32_t> variables_passed(const Trace& trace, std::uint32_t start, std::size_t position) {
    const auto after = std::ranges::upper_bound(trace.calls, start, {}, &Trace::Call::end);
    const std::size_t last = trace.calls[position].passed_before;
    const std::size_t first = after == trace.calls.begin() ? 0 : std::min(last, (after - 1)->passed_before);
    return {trace.passed.begin() + std::max(first, last - std::min(last, most_variables)), trace.passed.begin() + last};
  }

  const CallGraph* graph_;
  bool is_cython_;
  std::size_t examined_ = 0;
  /// How each helper imports, in terms of its arguments.
  std::map<std::uint32_t, ImportCall> helpers_;
};

}  // namespace

std::vector<ImportCall> find_import_calls(const CallGraph& graph) { return ImportFinder(graph).find(); }

}  // namespace dllscope::pe
