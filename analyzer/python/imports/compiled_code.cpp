#include "analyzer/python/imports/compiled_code.hpp"

#include <algorithm>
#include <string>

#include "analyzer/base/paths.hpp"
#include "analyzer/python/imports/failures.hpp"
#include "analyzer/python/imports/import_statements.hpp"
#include "analyzer/python/imports/importer.hpp"
#include "analyzer/python/imports/library_facts.hpp"
#include "analyzer/python/imports/module_search.hpp"
#include "analyzer/python/interpreter/branches.hpp"
#include "analyzer/python/interpreter/exceptions.hpp"
#include "analyzer/python/interpreter/statements.hpp"
#include "analyzer/python/source_cache.hpp"

namespace dllscope::python {
namespace {

/// The module that compiled code means, or nothing. A name of unknown level is relative if it cannot be absolute.
std::string resolve_compiled_name(State& state, const CompiledImport& import, std::string_view package) {
  if (import.level > 0) return absolute_name(import.module, static_cast<std::size_t>(import.level), package);
  const bool is_absolute = import.level == 0 || is_importable(state, top_level_name(import.module));
  return is_absolute ? import.module : absolute_name(import.module, 1, package);
}

void follow_compiled_import(State& state, const CompiledImport& import, std::string_view package) {
  const std::string name = resolve_compiled_name(state, import, package);
  if (name.empty() || name.front() == '.') return;
  const Override context(state.context, {.certainty = import.traced ? Certainty::likely : Certainty::possible});
  // Compiled code often guards its imports, and we cannot see whether it does.
  catching(state, state.builtin_class("Exception"), [&] {
    const Value module = import_module(state, name, Need::optional);
    for (const std::string& member : import.names) {
      if (module.bound()) import_member(state, module, name, state.heap.text(member).text(), Need::optional);
    }
    return module;
  });
}

/// mypyc leaves the work to a shared module, where no import can be traced to its importer.
bool hides_imports(const std::vector<CompiledImport>& imports) {
  return std::ranges::none_of(imports, &CompiledImport::traced) ||
         std::ranges::any_of(imports, [](const CompiledImport& import) { return import.module.ends_with("__mypyc"); });
}

/// A module that was compiled from the .py file beside it imports what that file does.
FileId source_beside(const World& world, FileId extension) {
  const std::string_view path = world.inventory.files[extension].path;
  const std::string stem(path.substr(0, path.find('.', path.size() - file_name(path).size())));
  const FileId source = world.environment.find(stem + ".py");
  return source != no_file &&
                 world.inventory.files[source].distribution == world.inventory.files[extension].distribution
             ? source
             : no_file;
}

void run_twin(State& state, Instance& module, FileId source) {
  const syntax::Module* tree = state.world.program.sources().get(source).module.get();
  // setuptools once wrote a stub of this kind beside every extension.
  if (tree == nullptr || tree->text().starts_with("def __bootstrap__")) return;
  const Override context(state.context, {.certainty = Certainty::likely});
  catching(state, state.builtin_class("Exception"), [&] {
    Unit* unit = state.heap.make(Unit{.evaluates_annotations = false});
    run_body(state, tree->body().statements, unit, module.attributes, module.attributes);
    return Value{};
  });
}

bool names_library(Value value) { return value.is(Kind::text) && ends_with_ignoring_case(value.text(), ".dll"); }

}  // namespace

void commit_load(State& state, const Origin& origin, const loader::Attempt& attempt) {
  World& world = state.world;
  if (origin.certainty == Certainty::possible && state.context.certainty == Certainty::possible) {
    world.pending.push_back({.origin = origin, .attempt = attempt});
    return;
  }
  if (!attempt.mapped.empty()) state.note_effect();
  state.spend(attempt.links.size());
  world.recorder.add_links(origin, attempt.mapped, attempt.links);
  world.recorder.add_links(origin, {}, world.process.commit(attempt));
}

void load_extension(State& state, const Origin& origin, Instance& module, std::string_view name, FileId file) {
  World& world = state.world;
  module.attributes->open = true;
  module.attributes->filled_by = file;
  const loader::Attempt attempt = world.process.attempt_extension(file);
  const bool is_mappable = attempt.links.front().resolution.file == file;
  if (attempt.failure) {
    const Override place(state.run.place, origin.where);
    const std::uint32_t failure = record_refusal(state, origin, attempt, "ImportError: DLL load failed");
    if (would_be_caught(state, "ImportError") || !is_mappable) {
      raise_exception(state, exception_for(state, "ImportError", failure));
      return;
    }
    world.recorder.module_node(NodeKind::image, file, name);
    report_uncaught(state, *exception_for(state, "ImportError", failure));
  }
  const NodeId node = world.recorder.module_node(NodeKind::image, file, name);
  world.module_nodes.insert_or_assign(std::string(name), node);
  world.packages_with_extensions.emplace(top_level_name(name));

  const ModuleRun running(state, node);
  if (!attempt.failure) commit_load(state, origin, attempt);
  apply_library_facts(state, module, name);
  if (!world.initialised_extensions.insert(file).second) return;
  const std::size_t dot = name.rfind('.');
  const bool is_package = module.attributes->get("__path__").bound();
  const std::string_view package = is_package ? name : name.substr(0, dot == std::string_view::npos ? 0 : dot);
  const std::vector<CompiledImport>& imports = world.program.catalog().startup().imports(file, name.substr(dot + 1));
  for (const CompiledImport& import : imports) follow_compiled_import(state, import, package);
  const FileId source = hides_imports(imports) ? source_beside(world, file) : no_file;
  if (source != no_file) run_twin(state, module, source);
}

std::optional<FileId> load_library(State& state, std::string_view name, std::uint32_t flags) {
  World& world = state.world;
  const Origin origin = current_origin(state, "OSError");
  loader::Attempt attempt = world.process.attempt(name, flags);
  const FileId image = attempt.links.front().resolution.file;
  state.spend(attempt.links.size() * 8);
  if (origin.loop != 0 && std::ranges::count(world.edits.dropped_preloads, image) != 0) return no_file;
  if (attempt.failure) {
    record_refusal(state, origin, std::move(attempt), "OSError");
    return std::nullopt;
  }
  commit_load(state, origin, attempt);
  return image;
}

Value call_compiled(State& state, const Opaque& function, const Arguments& arguments) {
  if (function.image == no_file) return {};
  state.world.recorder.add_native_call(function.image, function.name, state.run.place);
  for (const Value argument : arguments.positional) {
    if (names_library(argument) && fold_case(function.name).find("load") != std::string::npos) {
      const Override context(state.context, lowered(state, Certainty::likely));
      load_library(state, argument.text(), loader::search::default_folders | loader::search::load_folder);
    }
    if (Dict* filled = argument.dict()) filled->open = true;
  }
  return Value::made_by(function.image);
}

}  // namespace dllscope::python
