// The argument of LoadLibrary is mostly a path that the code has put together, which a trace cannot follow. So a DLL
// counts as loaded if start-up code takes the address of its name, in a function that leads to LoadLibrary.
#include "analyzer/pe/startup/library_use.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <utility>

#include "analyzer/base/text.hpp"
#include "analyzer/pe/code/call_graph.hpp"
#include "analyzer/pe/code/limits.hpp"
#include "analyzer/pe/startup/clues.hpp"
#include "analyzer/pe/startup/plug_ins.hpp"
#include "analyzer/pe/startup/roots.hpp"

namespace dllscope::pe {
namespace {

/// Loads stand near the start. What lies deeper is mostly error handling and work that waits for a first use.
constexpr std::size_t most_loading_functions = 3000;
/// A library with more initialisers than this uses them to register its operators.
constexpr std::size_t most_loading_initialisers = 200;
/// Libraries that load others as they start are small ones. In a wheel, a walk would inflate a large one again.
constexpr std::uint64_t largest_loading_library = 32 * mib;
constexpr int most_calls_above_load = 2;
constexpr std::size_t most_loads = 256;
/// From the instruction that takes a string's address to the end of the call that it is an argument of.
constexpr std::uint32_t farthest_argument = 32;

/// The functions that call LoadLibrary, and those a few calls above them. Others use a DLL's name for something else.
std::set<std::uint32_t> find_load_library_callers(const CallGraph& graph) {
  std::set<std::uint32_t> loaders;
  for (std::uint32_t position = 0; position < graph.functions.size(); ++position) {
    if (std::ranges::any_of(graph.functions[position].calls, is_load_library, &CallGraph::Call::symbol))
      loaders.insert(position);
  }
  for (int level = 0; level < most_calls_above_load; ++level) {
    for (const std::uint32_t position : std::set(loaders)) {
      loaders.insert(graph.functions[position].callers.begin(), graph.functions[position].callers.end());
    }
  }
  return loaders;
}

/// The string at `address`, narrow or wide, if it is the name or the relative path of a DLL.
std::optional<std::string> dll_name_at(const Image& image, std::uint32_t address) {
  const std::string name = relative_path_at(image, address);
  const bool is_name = name.size() > 4 && name.find('*') == std::string::npos && ends_with_ignoring_case(name, ".dll");
  return is_name ? std::optional(name) : std::nullopt;
}

/// The call that a reference is an argument of, or null.
const CallGraph::Call* call_after(const CallGraph::Function& function, CodeReference reference) {
  const auto call = std::ranges::upper_bound(function.calls, reference.end, {}, &CallGraph::Call::end);
  return call != function.calls.end() && call->end - reference.end <= farthest_argument ? &*call : nullptr;
}

void add_dll_names(const CallGraph::Function& function, std::vector<StartupLoad>& loads) {
  const Image& image = function.code->image();
  for (const CodeReference reference : function.references) {
    std::optional<std::string> name =
        image.is_code(reference.target) ? std::nullopt : dll_name_at(image, reference.target);
    if (!name || loads.size() == most_loads) continue;
    const CallGraph::Call* call = call_after(function, reference);
    const std::string_view symbol = call != nullptr ? call->symbol() : std::string_view{};
    // That only asks whether the DLL is loaded.
    if (symbol.starts_with("GetModuleHandle")) continue;
    if (std::ranges::any_of(loads, [&name](const StartupLoad& load) { return equal_ignoring_case(load.name, *name); }))
      continue;
    loads.push_back({.name = std::move(*name),
                     .kind = is_load_library(symbol) ? StartupLoad::Kind::passed : StartupLoad::Kind::joined});
  }
}

}  // namespace

std::vector<StartupLoad> find_startup_loads(LinkedCode& linked, const Binary& binary) {
  if (!is_decodable(binary) || !imports_any(binary, is_load_library)) return {};
  if (binary.mapped_size > largest_loading_library && !imports_python(binary)) return {};
  Code& code = linked.open(binary);
  std::vector<StartupLoad> loads;

  std::vector<std::uint32_t> roots = find_initialisers(code);
  if (roots.size() > most_loading_initialisers) roots.clear();
  roots.insert(roots.begin(), binary.entry_point);
  const std::array starts{walk_calls(code, roots, most_loading_functions),
                          walk_calls(code, find_all_module_roots(code), most_loading_functions)};
  const auto& [from_entry, from_modules] = starts;
  for (const std::uint32_t position : find_load_library_callers(from_entry))
    add_dll_names(from_entry.functions[position], loads);

  // A module's path to LoadLibrary can lead through a virtual function, so here any function's names count.
  for (const CallGraph::Function& function : from_modules.functions) add_dll_names(function, loads);
  std::ranges::move(find_plug_ins(linked.environment(), code.image(), starts), std::back_inserter(loads));
  return loads;
}

std::vector<std::string> find_called_dlls(LinkedCode& linked, const Binary& binary) {
  if (!is_decodable(binary)) return {};
  Code& code = linked.open(binary);
  const CallGraph graph = walk_calls(code, find_all_roots(code), most_walked_functions);
  std::set<const Import*> called;
  for (const CallGraph::Function& function : graph.functions) {
    for (const CallGraph::Call& call : function.calls) {
      if (call.imported != nullptr) called.insert(call.imported->dll);
    }
  }
  std::set<std::string> names;
  for (const Import* dll : called) names.insert(fold_case(dll->name));
  return {names.begin(), names.end()};
}

}  // namespace dllscope::pe
