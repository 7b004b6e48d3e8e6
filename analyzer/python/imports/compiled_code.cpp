#include "analyzer/python/imports/compiled_code.hpp"

#include <algorithm>
#include <string>

#include "analyzer/python/imports/failures.hpp"
#include "analyzer/python/interpreter/branches.hpp"

namespace dllscope::python {
namespace {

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

std::optional<FileId> load_library(State& state, std::string_view name, std::uint32_t flags) {
  World& world = state.world;
  const Origin origin = current_origin(state, "OSError");
  loader::Attempt attempt = world.process.attempt(name, flags);
  const FileId image = attempt.links.front().resolution.file;
  const SearchState folders = world.process.search_state();
  state.spend(attempt.links.size() * (4 + folders.added_folders.size() + folders.path_folders.size()));
  // A loop of loads is making progress.
  if (!attempt.mapped.empty()) state.run.progress_step = state.steps;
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
