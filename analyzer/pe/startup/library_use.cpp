// The argument of LoadLibrary is mostly a path that the code has put together, which a trace cannot follow. So a DLL
// counts as loaded if start-up code takes the address of its name, in a function that leads to LoadLibrary.
#include "analyzer/pe/startup/library_use.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "analyzer/base/text.hpp"
#include "analyzer/pe/code/call_graph.hpp"
#include "analyzer/pe/limits.hpp"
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
constexpr std::size_t most_init_functions = 8;
constexpr std::size_t most_loads = 256;
constexpr std::size_t longest_dll_name = 128;
/// From the instruction that takes a string's address to the end of the call that it is an argument of.
constexpr std::uint32_t farthest_argument = 32;

bool is_load_library(std::string_view symbol) { return symbol.starts_with("LoadLibrary"); }

bool imports_load_library(const Binary& binary) {
  return std::ranges::any_of(binary.imports, [](const Import& dll) {
    return std::ranges::any_of(dll.symbols, is_load_library, &ImportedSymbol::name);
  });
}

std::vector<std::uint32_t> find_all_module_roots(Code& code) {
  std::vector<std::uint32_t> roots;
  std::size_t modules = 0;
  for (const ExportTable::ModuleEntry& entry : code.image().binary().exports.module_entries()) {
    if (!entry.name.starts_with("PyInit_") || ++modules > most_init_functions) continue;
    std::ranges::copy(find_module_roots(code, entry.address), std::back_inserter(roots));
  }
  return roots;
}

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
  const std::string bytes = image.read_available({address, 2 * longest_dll_name});
  const std::size_t letter_size = bytes.size() > 1 && bytes[1] == '\0' ? 2 : 1;
  std::string name;
  for (std::size_t at = 0; at + letter_size <= bytes.size() && bytes[at] != '\0'; at += letter_size) {
    if (bytes[at] <= ' ' || bytes[at] > '~' || (letter_size == 2 && bytes[at + 1] != '\0')) return std::nullopt;
    name += bytes[at];
  }
  // What stands before the last slash is joined to a folder, by a pattern or by the code.
  if (name.starts_with("%s")) name.erase(0, 2);
  name.erase(0, name.find_first_not_of("\\/"));
  const bool is_name =
      name.size() > 4 && name.find_first_of("%*:") == std::string::npos && ends_with_ignoring_case(name, ".dll");
  return is_name ? std::optional(name) : std::nullopt;
}

/// The call that a reference is an argument of, or null.
const CallGraph::Call* call_after(const CallGraph::Function& function, Outline::Reference reference) {
  const auto call = std::ranges::upper_bound(function.calls, reference.end, {}, &CallGraph::Call::end);
  return call != function.calls.end() && call->end - reference.end <= farthest_argument ? &*call : nullptr;
}

void add_dll_names(const CallGraph::Function& function, std::vector<StartupLoad>& loads) {
  const Image& image = function.code->image();
  for (const Outline::Reference reference : function.references) {
    std::optional<std::string> name =
        image.is_code(reference.target) ? std::nullopt : dll_name_at(image, reference.target);
    if (!name || loads.size() == most_loads) continue;
    const CallGraph::Call* call = call_after(function, reference);
    const std::string_view symbol = call != nullptr ? call->symbol() : std::string_view{};
    // That only asks whether the DLL is loaded.
    if (symbol.starts_with("GetModuleHandle")) continue;
    if (std::ranges::any_of(loads, [&name](const StartupLoad& load) { return equal_ignoring_case(load.name, *name); }))
      continue;
    loads.push_back({.name = std::move(*name), .passed_directly = is_load_library(symbol)});
  }
}

}  // namespace

std::vector<StartupLoad> find_startup_loads(LinkedCode& linked, const Binary& binary) {
  if (binary.machine != Machine::x64 || binary.hybrid || !imports_load_library(binary)) return {};
  if (binary.mapped_size > largest_loading_library && !imports_python(binary)) return {};
  Code& code = linked.open(binary);
  std::vector<StartupLoad> loads;

  std::vector<std::uint32_t> roots = find_initialisers(code);
  if (roots.size() > most_loading_initialisers) roots.clear();
  roots.insert(roots.begin(), binary.entry_point);
  const CallGraph from_entry = walk_calls(code, roots, most_loading_functions);
  for (const std::uint32_t position : find_load_library_callers(from_entry))
    add_dll_names(from_entry.functions[position], loads);

  // A module's path to LoadLibrary can lead through a virtual function, so here any function's names count.
  const CallGraph from_modules = walk_calls(code, find_all_module_roots(code), most_loading_functions);
  for (const CallGraph::Function& function : from_modules.functions) add_dll_names(function, loads);
  return loads;
}

std::vector<std::string> find_called_dlls(LinkedCode& linked, const Binary& binary) {
  if (binary.machine != Machine::x64 || binary.hybrid) return {};
  Code& code = linked.open(binary);
  std::vector<std::uint32_t> roots = find_all_module_roots(code);
  roots.push_back(binary.entry_point);
  std::ranges::copy(find_initialisers(code), std::back_inserter(roots));
  const CallGraph graph = walk_calls(code, roots, most_walked_functions);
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
