#include "analyzer/python/evaluator/imports/compiled_code.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analyzer/base/paths.hpp"
#include "analyzer/base/table.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/python/evaluator/imports/failures.hpp"
#include "analyzer/python/evaluator/interpreter/attributes.hpp"
#include "analyzer/python/evaluator/interpreter/branches.hpp"
#include "analyzer/python/evaluator/interpreter/calls.hpp"
#include "analyzer/python/evaluator/models/library.hpp"
#include "embedded/library_facts.hpp"
#include "embedded/processor_features.hpp"

namespace dllscope::python {
namespace {

/// The probable answer of a function that asks what the processor can do.
Truth probe_processor(std::string_view function, const Arguments& arguments) {
  static constexpr std::array<std::string_view, 4> questions{"*has*", "*have*", "*support*", "*available*"};
  static const std::vector<TableRow> features = read_table(embedded::processor_features(), 2);
  if (arguments.positional.size() > 1 || !matches_any(questions, function)) return Truth::unknown;
  std::string_view subject = function;
  for (const Value argument : arguments.positional) {
    subject = argument.is(Kind::opaque) ? argument.opaque()->name : argument.is(Kind::str) ? argument.text() : "";
  }
  for (const TableRow& row : features) {
    if (matches_any(words(row[1]), subject)) return doubted(truth_if(row[0] == "yes"));
  }
  return Truth::unknown;
}

/// The library that a function which we cannot look into probably loads, going by its name and its first argument.
std::optional<std::string_view> library_loaded_by(State& state, std::string_view function, const Arguments& arguments) {
  static constexpr std::array<std::string_view, 2> loaders{"*load*", "dlopen"};
  if (arguments.positional.empty()) return std::nullopt;
  Value path = arguments.positional.front();
  if (!path.is(Kind::instance) && !names_library(path)) return std::nullopt;
  if (!matches_any(loaders, function) || matches_wildcard("*download*", function)) return std::nullopt;
  if (path.is(Kind::instance)) path = call_special(state, path, "__fspath__");
  return names_library(path) ? std::optional(path.text()) : std::nullopt;
}

/// What a function such as GetFullPathName probably returns, going by its name: its argument, in the normal spelling.
std::optional<std::string> path_spelled_by(std::string_view function, const Arguments& arguments) {
  static constexpr std::array<std::string_view, 8> spellers{"*full*path*", "*abs*path*",    "*real*path*",
                                                            "*norm*path*", "*long*path*",   "*short*path*",
                                                            "*canon*",     "*resolve*path*"};
  if (arguments.positional.size() != 1 || !arguments.positional.front().is(Kind::str)) return std::nullopt;
  if (!matches_any(spellers, function)) return std::nullopt;
  const std::optional<std::string> path = to_environment_path(arguments.positional.front().text());
  return path ? std::optional(to_windows_path(*path)) : std::nullopt;
}

/// PyInstaller makes ctypes try its own folder for a library that is not where the code looks.
std::string frozen_name(const World& world, std::string_view name) {
  const std::optional<Application>& application = world.inventory.application;
  if (!application || !application->is_frozen || world.file_at(name) != no_file) return std::string(name);
  const std::string path = to_windows_path(join_path(application->home, file_name(name)));
  return world.file_at(path) != no_file ? path : std::string(name);
}

}  // namespace

void commit_load(State& state, const Trigger& trigger, const loader::Attempt& attempt) {
  World& world = state.world;
  if (trigger.certainty == Certainty::possible && state.context.certainty == Certainty::possible) {
    world.waiting.push_back({.trigger = trigger, .attempt = attempt});
    return;
  }
  if (!attempt.mapped.empty()) state.note_effect();
  state.spend(attempt.links.size());
  world.load.add_links(trigger, attempt.mapped, attempt.links);
  world.load.add_links(trigger, {}, world.process.commit(attempt));
}

std::optional<FileId> load_library(State& state, std::string_view name, std::uint32_t flags) {
  World& world = state.world;
  const Trigger trigger = current_trigger(state, "OSError");
  loader::Attempt attempt = world.process.attempt(frozen_name(world, name), flags);
  const FileId image = attempt.links.front().resolution.file;
  const SearchState folders = world.process.search_state();
  state.spend(attempt.links.size() * (4 + folders.added_folders.size() + folders.path_folders.size()));
  // A loop of loads is making progress.
  if (!attempt.mapped.empty()) state.running.progress_step = state.steps;
  if (trigger.loop != 0 && std::ranges::count(world.edits.dropped_preloads, image) != 0) return no_file;
  if (attempt.failure) {
    record_refusal(state, trigger, std::move(attempt), "OSError");
    return std::nullopt;
  }
  commit_load(state, trigger, attempt);
  return image;
}

bool names_library(Value value) {
  static constexpr std::array<std::string_view, 3> suffixes{".dll", ".pyd", ".so"};
  return value.is(Kind::str) && std::ranges::any_of(suffixes, [&](std::string_view suffix) {
           return ends_with_ignoring_case(value.text(), suffix);
         });
}

Value call_compiled(State& state, const Opaque& function, const Arguments& arguments) {
  if (function.image != no_file) {
    state.world.load.add_native_call(function.image, function.name, state.running.place);
    for (const Value argument : arguments.positional) {
      if (Dict* filled = argument.dict()) filled->is_partial = true;
    }
  }
  if (const std::optional<std::string_view> library = library_loaded_by(state, function.name, arguments)) {
    const Override context(state.context, lowered(state, Certainty::likely));
    const std::uint32_t flags = loader::load_flags::search_default_dirs | loader::load_flags::search_dll_load_dir;
    return Value::made_by(load_library(state, *library, flags).value_or(no_file));
  }
  if (const std::optional<std::string> path = path_spelled_by(function.name, arguments)) return state.text(*path);
  const Truth answer = probe_processor(function.name, arguments);
  return answer == Truth::unknown ? Value::made_by(function.image) : Value(answer);
}

void apply_library_facts(State& state, Instance& module, std::string_view name) {
  static const std::vector<TableRow> rows = read_table(embedded::library_facts(), 4);
  for (const TableRow& row : rows) {
    if (!matches_wildcard(row[0], name)) continue;
    const std::vector<std::string_view> path = split(row[1], '.');
    Value owner = &module;
    for (const std::string_view part : std::span(path).first(path.size() - 1))
      owner = get_attribute(state, owner, part);
    Dict* names = model_module(state, "stand_ins")->attributes;
    set_own_attribute(state, owner, path.back(), evaluate_text(state, row[2], names, names));
  }
}

}  // namespace dllscope::python
