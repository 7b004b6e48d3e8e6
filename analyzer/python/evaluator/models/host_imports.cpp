// What the models of importlib, pkgutil and site ask of the import system.
#include <array>
#include <string>

#include <fmt/format.h>

#include "analyzer/base/paths.hpp"
#include "analyzer/python/evaluator/imports/compiled_code.hpp"
#include "analyzer/python/evaluator/imports/gaps.hpp"
#include "analyzer/python/evaluator/imports/import_statements.hpp"
#include "analyzer/python/evaluator/imports/importer.hpp"
#include "analyzer/python/evaluator/imports/module_search.hpp"
#include "analyzer/python/evaluator/interpreter/branches.hpp"
#include "analyzer/python/evaluator/interpreter/exceptions.hpp"
#include "analyzer/python/evaluator/models/builtin_call.hpp"
#include "analyzer/python/evaluator/models/library.hpp"

namespace dllscope::python {
namespace {

Value import_by_name(Call& call) {
  State& state = call.state;
  const std::string_view name = call.text(0);
  if (call.gives_unknown) return note_unknown(state, GapKind::import);
  if (name.empty()) return {};
  ++state.effects;
  if (call[0].doubtful()) note_doubtful_name(state, GapKind::import);
  const Override context(state.context, call[0].doubtful() ? lowered(state, Certainty::likely) : state.context);
  return import_module(state, name);
}

Value import_from(Call& call) {
  const std::string_view name = call.text(1);
  const std::string_view member = call.text(2);
  if (call.gives_unknown) return call[0].known() ? note_unknown(call.state, GapKind::import) : Value{};
  return import_member(call.state, call[0], name, member, IfAbsent::give_unbound);
}

Value resolve_name(Call& call) {
  const Dict* globals = call[2].dict();
  const auto level = static_cast<std::size_t>(call.integer(1));
  return call.state.text(absolute_name(call.text(0), level, globals != nullptr ? package_of(*globals) : call.text(2)));
}

template <Discovery (*Discover)(State&, std::string_view, Value)>
Value find_spec(Call& call) {
  const std::string_view name = call.text(0);
  if (call.gives_unknown) return {};
  ++call.state.effects;
  const Discovery discovery = Discover(call.state, name, call[1]);
  if (!discovery.exists()) note_absence(call.state, name == top_level_name(name));
  return make_spec(call.state, name, discovery).doubted(discovery.is_unsure);
}

Value list_modules(Call& call) {
  State& state = call.state;
  const SearchPath path = read_search_path(state, call[0]);
  const Value list = state.heap.sequence(Kind::list, {}, path.has_unknown_entries);
  for (const ListedModule& listed : state.world.finder.list(path.folders)) {
    state.spend();
    if (listed.module.kind == ModuleKind::namespace_package) continue;
    list.sequence()->items.push_back(
        state.heap.tuple({state.text(listed.name), Value::of_bool(!listed.module.folders.empty())}));
  }
  return list;
}

/// The level, the module and the names of each `from` import at the top level of a source.
Value parse_imports(Call& call) {
  Heap& heap = call.state.heap;
  const Value found = heap.sequence(Kind::list);
  for (const syntax::Statement* statement : parse_text(call.state, call.text(0)).statements) {
    if (statement->kind != syntax::StatementKind::import_from) continue;
    const auto& import = statement->as<syntax::Import>();
    const Value names = heap.sequence(Kind::list);
    for (const syntax::ImportedName& imported : import.names) {
      names.sequence()->items.push_back(
          heap.tuple({Value::of_str(imported.name.text()), Value::of_str(imported.alias.text())}));
    }
    found.sequence()->items.push_back(
        heap.tuple({Value::of_integer(import.level), Value::of_str(import.module), names}));
  }
  return found;
}

/// Runs the source or the extension at a path in a module that the caller has made.
template <ModuleKind What>
Value run_file(Call& call) {
  State& state = call.state;
  Instance* module = call[0].instance();
  const std::string_view name = call.text(1);
  const FileId file = state.world.file_at(call.path(2));
  if (module == nullptr || call.gives_unknown) note_unknown(state, GapKind::import);
  if (module == nullptr) return {};
  const Trigger trigger = current_trigger(state, "ImportError");
  const bool is_followed = !call.gives_unknown && file != no_file && trigger.certainty != Certainty::possible &&
                           state.running.import_depth < limits::import_depth;
  if (!is_followed) {
    module->attributes->is_partial = true;
    if (file != no_file) note_gap(state, GapKind::import, fmt::format("may run {}", file_name(call.path(2))));
    return call.gives_unknown || file != no_file
               ? Value{}
               : raise_error(state, What == ModuleKind::source ? "FileNotFoundError" : "ImportError");
  }
  if (What == ModuleKind::extension) {
    load_extension(state, trigger, *module, name, file);
  } else {
    run_source(state, trigger, *module->attributes, name, file);
  }
  return Value::none();
}

/// Runs an `import` line of a .pth file, which is a module of its own in the graph.
Value run_path_line(Call& call) {
  State& state = call.state;
  World& world = state.world;
  const FileId file = world.file_at(call.path(0));
  const auto line = static_cast<std::uint32_t>(call.integer(1));
  if (call.gives_unknown || file == no_file) return {};
  const NodeId node = world.load.module_node(NodeKind::module, file, file_name(world.inventory.files[file].path));
  world.load.add_import(current_trigger(state, "ImportError"), node);
  const EnteredModule running(state, node);
  state.running.place = state.running.module_place = {file, line};
  // The lines that setuptools writes for namespace packages read `sitedir` from their caller's frame.
  Frame caller{.enclosure = {state.heap.make(CodeUnit{}), &call.dict(3)}, .locals = &call.dict(3)};
  state.frame = &caller;
  return python::call(state, state.builtins->get("exec"), {call[2]});
}

/// The globals and locals of the scanned code that is `depth` calls up.
Value frame_namespaces(Call& call) {
  std::int64_t depth = call.integer(0);
  for (const Frame* frame = call.state.frame; frame != nullptr; frame = frame->caller) {
    if (frame->enclosure.unit->is_model || depth-- > 0) continue;
    capture(frame->enclosure.scope);
    return call.state.heap.tuple({frame->enclosure.globals, frame->locals});
  }
  return {};
}

}  // namespace

std::span<const BuiltinFunction> host_imports() {
  static constexpr auto table = std::to_array<BuiltinFunction>({
      {"import_module", import_by_name},
      {"import_from", import_from},
      {"resolve_name", resolve_name},
      {"find_spec", find_spec<discover_module>},
      {"find_spec_on_path", find_spec<discover_on_path>},
      {"list_modules", list_modules},
      {"parse_imports", parse_imports},
      {"run_source", run_file<ModuleKind::source>},
      {"run_extension", run_file<ModuleKind::extension>},
      {"run_path_line", run_path_line},
      {"frame_namespaces", frame_namespaces},
      {"model",
       [](Call& call) {
         Instance* model = model_module(call.state, call.text(0));
         return model != nullptr ? Value(model) : Value{};
       }},
  });
  return table;
}

}  // namespace dllscope::python
