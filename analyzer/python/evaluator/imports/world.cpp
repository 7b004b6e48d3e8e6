#include "analyzer/python/evaluator/imports/world.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "analyzer/base/paths.hpp"
#include "analyzer/python/evaluator/interpreter/exceptions.hpp"
#include "analyzer/python/sources/read_ahead.hpp"

namespace dllscope::python {
namespace {

std::string doubt_reason(const State& state) {
  if (state.context.certainty == Certainty::certain) return {};
  const Place condition = state.context.condition;
  if (state.frame == nullptr || condition.file == no_file) {
    return state.context.certainty == Certainty::likely ? "compiled code imports it while it initialises"
                                                        : "compiled code holds its name, but no call was traced";
  }
  return fmt::format("depends on a condition at {}:{} that the files do not decide",
                     state.world.inventory.short_path(condition.file), condition.line);
}

}  // namespace

World::World(const Program& scanned, const Statement& statement, const Edits& changes)
    : program(scanned),
      environment(scanned.environment()),
      inventory(environment.inventory()),
      edits(changes),
      finder(environment, changes.removed),
      process(scanned.catalog(), changes),
      load(inventory, statement.label) {
  if (environment.find("Lib/os.py") != no_file && environment.is_folder("DLLs")) stdlib_folders = {"DLLs", "Lib"};
}

FileId World::file_at(std::string_view windows_path) const {
  const std::optional<std::string> path = to_environment_path(windows_path);
  const FileId file = path ? environment.find(*path) : no_file;
  return is_removed(file) ? no_file : file;
}

bool World::is_removed(FileId file) const { return std::ranges::binary_search(edits.removed, file); }

const Source& hold_source(State& state, FileId file) {
  std::shared_ptr<const Source>& held = state.world.sources[file];
  if (held) return *held;
  held = state.world.program.sources().get(file);
  state.world.program.read_ahead().offer(file);
  state.spend_on_code(held->bytes());
  return *held;
}

Trigger current_trigger(State& state, Name error) {
  const RunningModule& run = state.running;
  state.check_records(state.world.load.record_count() + state.world.waiting.size());
  return {.from = run.node,
          .where = run.place,
          .called_from = run.call_depth > 0 ? run.module_place : Place{},
          .certainty = state.context.certainty,
          .reason = doubt_reason(state),
          .guarded = is_guarded(state, error),
          .loop = run.loop};
}

}  // namespace dllscope::python
