// Most start-up code is not called directly. `PyInit` only hands a definition to Python, which then runs its slots:
//
//     PyInit_m  ->  PyModuleDef_Init(&definition)        definition.m_slots = {{Py_mod_exec, body}, {0}}
//
// Likewise the C runtime runs the initialisers of global objects from a table. Both structures are recognised by their
// shape, among the addresses that the code near `PyInit` or the entry point takes.
#include "analyzer/pe/startup/roots.hpp"

#include <algorithm>

#include "analyzer/pe/code/call_graph.hpp"
#include "analyzer/pe/startup/module_names.hpp"

namespace dllscope::pe {
namespace {

/// A `PyInit` up to this size only passes the work on. A larger one takes the addresses of methods, which do not run.
constexpr std::uint64_t longest_stub = 256;
constexpr std::uint64_t longest_wrapper = 2048;
/// How many functions next to `PyInit` may hold the module's definition, and how many references of each are tried.
constexpr std::size_t functions_near_init = 8;
constexpr std::size_t most_references = 2000;
constexpr std::size_t most_slots = 16;
constexpr std::size_t most_init_functions = 8;
constexpr std::size_t functions_near_entry = 64;
constexpr std::size_t most_tables = 64;
constexpr std::uint64_t most_initialisers = 20'000;

/// Offsets in a PyModuleDef, counted in words from `m_name`.
constexpr std::uint64_t m_methods_offset = 3;
constexpr std::uint64_t m_slots_offset = 4;
constexpr std::uint64_t definition_end = 8;

/// The address of the name field of the PyModuleDef at or shortly after `address`, or 0. The object header before it
/// varies with the build of Python, but always ends in four empty fields.
std::uint64_t find_definition(const Image& image, std::uint64_t address) {
  if (!image.is_variable(address)) return 0;
  const std::size_t word = image.pointer_size();
  const std::string bytes = image.read_available({address, 14 * word});
  for (std::size_t name = 5 * word; name + word <= bytes.size(); name += word) {
    const bool follows_header = bytes.find_first_not_of('\0', name - 4 * word) >= name;
    if (follows_header && module_name_at(image, image.pointer(address + name))) return address + name;
  }
  return 0;
}

void add_definition_roots(const Image& image, std::uint64_t definition, std::vector<std::uint32_t>& roots) {
  constexpr std::uint32_t py_mod_create = 1;
  constexpr std::uint32_t py_mod_exec = 2;
  const std::uint64_t word = image.pointer_size();
  const std::uint64_t slots = image.pointer(definition + m_slots_offset * word);
  for (std::uint64_t slot = slots; slots != 0 && slot < slots + 2 * word * most_slots; slot += 2 * word) {
    const auto kind = image.number<std::uint32_t>(slot);
    if (kind == 0) break;
    if (kind == py_mod_create || kind == py_mod_exec) roots.push_back(image.pointer(slot + word));
  }
  // PyO3 gives a module neither slots nor methods, and keeps its initialiser right beside the definition.
  if (slots != 0 || image.pointer(definition + m_methods_offset * word) != 0) return;
  for (const std::uint64_t beside : {definition - 6 * word, definition + definition_end * word})
    roots.push_back(image.pointer(beside));
}

/// Adds the functions of each module definition that `function` refers to, and with `passes_code`, all functions whose
/// addresses it takes.
void add_passed_roots(const CallGraph::Function& function, bool passes_code, std::vector<std::uint32_t>& roots) {
  const Image& image = function.code->image();
  for (const auto [end, target] :
       std::span(function.references).first(std::min(function.references.size(), most_references))) {
    if (passes_code && image.is_code(target)) roots.push_back(target);
    if (const std::uint64_t definition = find_definition(image, target)) add_definition_roots(image, definition, roots);
  }
}

/// The C runtime passes the bounds of each table of initialisers to `_initterm`. A table starts with a null.
void add_initialisers(const Image& image, Extent table, std::vector<std::uint32_t>& roots) {
  if (image.stored_from(table.start).size < table.size || image.word(table.start) != 0) return;
  std::vector<std::uint32_t> initialisers;
  for (std::uint64_t entry = table.start; entry < table.start + table.size; entry += image.pointer_size()) {
    if (image.word(entry) == 0) continue;
    if (!image.is_code(image.pointer(entry))) return;
    initialisers.push_back(image.pointer(entry));
  }
  roots.insert(roots.end(), initialisers.begin(), initialisers.end());
}

}  // namespace

std::vector<std::uint32_t> find_module_roots(Code& code, std::uint32_t init_function) {
  std::vector<std::uint32_t> roots{init_function};
  const CallGraph nearby = walk_calls(code, roots, functions_near_init);
  for (const CallGraph::Function& function : nearby.functions) {
    // pybind11 and nanobind fill in the slots at run time, and Boost.Python passes the module's body as an argument.
    const bool is_stub = &function == nearby.functions.data() && function.bounds.size <= longest_stub;
    add_passed_roots(function, is_stub || function.find_call("PyModuleDef_Init") != nullptr, roots);
  }
  // PyO3 puts one more small function in between, which holds the definition or passes the body on.
  const CallGraph passed = walk_calls(code, std::span(roots).subspan(1), std::min(roots.size() - 1, most_slots));
  for (const CallGraph::Function& function : passed.functions) {
    if (function.bounds.size > longest_wrapper) continue;
    add_passed_roots(function, function.bounds.size <= longest_stub && function.references.size() == 1, roots);
  }
  return roots;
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

std::vector<std::uint32_t> find_all_roots(Code& code) {
  std::vector<std::uint32_t> roots = find_all_module_roots(code);
  roots.push_back(code.image().binary().entry_point);
  std::ranges::copy(find_initialisers(code), std::back_inserter(roots));
  return roots;
}

std::vector<std::uint32_t> find_initialisers(Code& code) {
  // The code that takes the second address: one instruction, or two on ARM64.
  constexpr std::uint32_t longest_step = 8;
  const std::uint32_t word = code.image().pointer_size();
  const CallGraph nearby = walk_calls(code, {&code.image().binary().entry_point, 1}, functions_near_entry);
  std::vector<std::uint32_t> roots;
  std::size_t tables = 0;
  for (const CallGraph::Function& function : nearby.functions) {
    const std::size_t count = std::min(function.references.size(), functions_near_entry);
    for (std::size_t second = 1; second < count && roots.size() < most_initialisers; ++second) {
      const CodeReference one = function.references[second - 1];
      const CodeReference other = function.references[second];
      const auto [start, end] = std::minmax(one.target, other.target);
      const bool could_be_table =
          other.end - one.end <= longest_step && (end - start) % word == 0 && end - start <= word * most_initialisers;
      if (could_be_table && ++tables <= most_tables) add_initialisers(code.image(), {start, end - start}, roots);
    }
  }
  return roots;
}

}  // namespace dllscope::pe
