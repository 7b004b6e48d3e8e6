#include "analyzer/python/evaluator/models/library.hpp"

#include <map>
#include <memory>
#include <string>

#include "analyzer/base/paths.hpp"
#include "analyzer/python/evaluator/imports/importer.hpp"
#include "analyzer/python/evaluator/imports/world.hpp"
#include "analyzer/python/evaluator/interpreter/statements.hpp"
#include "analyzer/python/evaluator/models/builtin_call.hpp"
#include "embedded/library_models.hpp"

namespace dllscope::python {
namespace {

using Sources = std::map<std::string_view, std::unique_ptr<const syntax::Module>>;

/// The files are compiled in as one text. Each opens with a line such as `"""Model of `os.path`.`
const Sources& model_sources() {
  static const Sources sources = [] {
    constexpr std::string_view opening = R"("""Model of `)";
    Sources parsed;
    const std::string_view all = embedded::library_models();
    for (std::size_t start = all.find(opening); start != std::string_view::npos;) {
      const std::size_t name = start + opening.size();
      const std::size_t next = all.find(opening, name);
      parsed.emplace(all.substr(name, all.find('`', name) - name),
                     syntax::Module::from_file(std::string(all.substr(start, next - start))));
      start = next;
    }
    return parsed;
  }();
  return sources;
}

void run_model(State& state, const syntax::Module& source, Dict& names) {
  const EnteredModule running(state, state.running.node);
  const Override unguarded(state.guard, nullptr);
  run_body(state, source.body().statements, state.heap.make(CodeUnit{no_file, true, false}), &names, &names);
}

void describe_target(State& state, Dict& host) {
  const Inventory& inventory = state.world.inventory;
  const Target& target = inventory.target;
  host.set("root", Value::of_str(imagined_root));
  host.set("minor_version", Value::of_integer(target.python.minor));
  host.set("free_threaded", Value::of_bool(target.free_threaded));
  host.set("layout", Value::of_str(name_of(target.layout)));
  host.set("platform_tag", Value::of_str(platform_tag(target.machine)));
  host.set("extension_suffix", state.text(extension_suffix(target)));

  const Value sites = state.heap.sequence(Kind::list);
  for (const std::string& site : inventory.site_folders)
    sites.sequence()->items.push_back(state.text(to_windows_path(site)));
  if (inventory.site_folders.empty()) sites.sequence()->items.push_back(Value::of_str(imagined_root));
  host.set("site_folders", sites);

  Dict* variables = state.heap.dict();
  for (const auto& [name, value] : target.variables) variables->set(std::string_view(name), Value::of_str(value));
  variables->set("PATH", state.text(state.world.process.path_variable()));
  host.set("variables", variables);
}

Instance* make_host(State& state) {
  Instance* host = make_module(state, Value::of_str("host"));
  for (const auto table : {host_imports, host_loader, host_files, host_paths, host_regex})
    define(*host->attributes, table());
  host->attributes->set("modules", state.world.modules);
  host->attributes->set("Module", state.module_class);
  host->attributes->set("UNKNOWN", {});
  describe_target(state, *host->attributes);
  return host;
}

}  // namespace

void install_models(State& state) {
  World& world = state.world;
  world.modules = state.heap.dict();
  install_builtin_classes(state);
  define(*state.builtins, builtin_functions());
  define(*state.builtins, execution_functions());
  world.models.emplace("host", make_host(state));

  Instance* builtins = model_module(state, "builtins");
  world.modules->set("builtins", builtins);
  Instance* sys = model_module(state, "sys");
  world.modules->set("sys", sys);
  world.sys = sys->attributes;
}

bool has_model(std::string_view name) { return model_sources().contains(name); }

Instance* model_module(State& state, std::string_view name) {
  if (const auto known = state.world.models.find(name); known != state.world.models.end()) return known->second;
  const auto source = model_sources().find(name);
  if (source == model_sources().end()) return nullptr;
  Instance* module = make_module(state, Value::of_str(source->first));
  state.world.models.emplace(name, module);
  if (name == "builtins") module->attributes = state.builtins;
  run_model(state, *source->second, *module->attributes);
  // Of the builtins we have all that matter, and code tests for others by NameError and hasattr.
  module->attributes->is_partial = name != "builtins";
  module->attributes->is_unscanned = true;
  for (const Name untracked : {"__spec__", "__file__"})
    module->attributes->set(untracked, state.heap.opaque(untracked.text()));
  return module;
}

}  // namespace dllscope::python
