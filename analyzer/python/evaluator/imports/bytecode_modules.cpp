// Bytecode shows which imports a module has, but none of its values is known. So nothing here is certain: an
// import that always runs is likely, and one under a condition is possible. Only an import that always runs can fail
// for want of its own module.
#include "analyzer/python/evaluator/imports/bytecode_modules.hpp"

#include <set>

#include <fmt/format.h>

#include "analyzer/base/paths.hpp"
#include "analyzer/python/evaluator/imports/gaps.hpp"
#include "analyzer/python/evaluator/imports/import_statements.hpp"
#include "analyzer/python/evaluator/imports/importer.hpp"
#include "analyzer/python/evaluator/imports/module_search.hpp"
#include "analyzer/python/evaluator/imports/world.hpp"
#include "analyzer/python/evaluator/interpreter/exceptions.hpp"
#include "analyzer/python/evaluator/models/standard_names.hpp"

namespace dllscope::python {
namespace {

/// Whether `from package import member` can only mean a submodule.
bool must_be_submodule(const World& world, std::string_view package, std::string_view member) {
  const auto found = world.bytecode_packages.find(package);
  if (found == world.bytecode_packages.end() || member.starts_with("__")) return false;
  const Bytecode& bytecode = *found->second;
  if (bytecode.bound_names.contains(member) || bytecode.strings.contains(member) || bytecode.registers_modules)
    return false;
  if (bytecode.first_use({"__getattr__", "__dict__", "setattr", "globals", "vars", "locals", "exec"}) != 0)
    return false;
  return !bytecode.imports_all_of_a_module || (member.starts_with('_') && !world.names_in_bytecode.contains(member));
}

class BytecodeRun {
 public:
  BytecodeRun(State& state, const Bytecode& bytecode, Dict& names, FileId file)
      : state_(state), world_(state.world), bytecode_(bytecode), names_(names), file_(file) {}

  void run() {
    const Override place(state_.running.place, state_.running.place);
    note_unseen_modules();
    const std::string_view top = top_level_name(names_.get("__name__").text());
    if (!is_standard_module(top, world_.inventory.target.python)) {
      add_dll_folders(top);
      note_gap_at(bytecode_.first_library_load(), "is bytecode that may load a library");
      note_gap_at(bytecode_.first_computed_import(), "is bytecode that may import a module by a computed name");
    }
    for (const BytecodeImport& import : bytecode_.imports) consider(import);
  }

 private:
  void go_to(std::uint32_t line) { state_.running.module_place = state_.running.place = {file_, line}; }

  void note_gap_at(std::uint32_t line, const char* message) {
    if (line == 0) return;
    go_to(line);
    note_gap(state_, GapKind::call, message);
  }

  void note_unseen_modules() {
    const bool makes_modules = bytecode_.registers_modules || bytecode_.first_use({"meta_path"}) != 0;
    if (makes_modules || bytecode_.bound_names.contains("__all__")) {
      state_.spend_on_items(bytecode_.strings.size());
      for (const auto& [text, line] : bytecode_.strings) world_.names_in_bytecode[text] |= makes_modules;
    }
    Sequence* folders = names_.get("__path__").sequence();
    if (folders == nullptr) return;
    world_.bytecode_packages.insert_or_assign(std::string(names_.get("__name__").text()), &bytecode_);
    if (makes_modules) folders->items.emplace_back();
  }

  /// Which folder it adds is unknown. It is probably one of its own package, or one that it names.
  void add_dll_folders(std::string_view package) {
    const std::uint32_t line = bytecode_.first_use(
        {"add_dll_directory", "AddDllDirectory", "SetDllDirectoryW", "WinDLL", "CDLL", "LoadLibraryExW"});
    if (line == 0) return;
    go_to(line);
    std::set<std::string_view> folders;
    state_.spend_on_items(world_.program.catalog().binaries().size());
    for (const Binary& binary : world_.program.catalog().binaries()) {
      const std::string_view path = world_.inventory.short_path(binary.file);
      if (!ends_with_ignoring_case(path, ".dll")) continue;
      const std::string_view folder = parent_folder(world_.inventory.files[binary.file].path);
      const bool is_meant =
          path.substr(0, path.find_first_of("./")) == package || bytecode_.strings.contains(file_name(folder));
      if (folders.contains(folder)) continue;
      if (is_meant) {
        folders.insert(folder);
        world_.process.add_dll_directory(to_windows_path(folder));
      }
      note_possible_dll_folder(state_, std::string(folder), "is bytecode that may add a DLL folder");
    }
  }

  void consider(const BytecodeImport& import) {
    state_.spend();
    const CodePath& path = import.path;
    if (path.passage == Passage::in_function ||
        (import.position > failed_at_ && import.position < resumes_at_ && path.part_of == 0))
      return;
    go_to(import.line);
    const bool is_expected = path.passage != Passage::perhaps || entered_handlers_.contains(path.part_of);
    const Override context(state_.context, {.certainty = is_expected ? Certainty::likely : Certainty::possible,
                                            .condition = state_.running.place});
    if (path.handler == 0 && path.passage == Passage::always) return run_import_of(import);
    Instance* exception = attempt(import);
    if (exception == nullptr || !is_expected) return;
    if (path.handler != 0) {
      entered_handlers_.insert(path.handler);
      failed_at_ = import.position;
      resumes_at_ = path.resumes_at;
    } else if (path.passage == Passage::probably && is_broken_installation(*exception)) {
      raise_exception(state_, exception);
    }
  }

  /// Returns what it raises.
  Instance* attempt(const BytecodeImport& import) {
    try {
      const Guard guard{.outer = state_.guard, .classes = state_.builtin_class("BaseException")};
      const Override guarded(state_.guard, &guard);
      run_import_of(import);
      return nullptr;
    } catch (const Raised& raised) {
      return raised.exception.instance();
    }
  }

  /// That a whole package is absent rather suggests that the import does not run.
  [[nodiscard]] bool is_broken_installation(const Instance& exception) const {
    if (exception.failure == Instance::no_failure) return false;
    const ImportFailure& failure = world_.load.failure(exception.failure);
    if (failure.load || failure.file != no_file) return true;
    const bool is_nested = failure.from != state_.running.node;
    return is_nested && (failure.module.find('.') != std::string::npos || failure.module.starts_with('_'));
  }

  void run_import_of(const BytecodeImport& import) {
    const std::string name = absolute_name(import.module, import.level, package_of(names_));
    if (name.empty()) return;
    const Value module = import_module(state_, name);
    for (const std::string& member : import.names) {
      if (member == "*" ||
          import_member(state_, module, name, std::string_view(member), IfAbsent::give_unbound).known())
        continue;
      const std::string submodule = fmt::format("{}.{}", name, member);
      const bool is_lost = state_.context.certainty != Certainty::possible && must_be_submodule(world_, name, member) &&
                           module.is(Kind::instance) && !world_.modules->get(std::string_view(submodule)).bound() &&
                           !discover_module(state_, submodule, module.instance()->attributes->get("__path__")).exists();
      if (is_lost) import_absent_member(state_, module, submodule);
    }
  }

  State& state_;
  World& world_;
  const Bytecode& bytecode_;
  Dict& names_;
  FileId file_;
  std::set<std::uint32_t> entered_handlers_;
  /// The code between these positions was skipped by an exception.
  std::uint32_t failed_at_ = 0;
  std::uint32_t resumes_at_ = 0;
};

}  // namespace

void run_bytecode(State& state, const Bytecode& bytecode, Dict& names, FileId file) {
  names.is_partial = true;
  if (names.get("__name__").is(Kind::str)) BytecodeRun(state, bytecode, names, file).run();
}

}  // namespace dllscope::python
