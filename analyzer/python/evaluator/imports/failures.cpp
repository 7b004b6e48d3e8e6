#include "analyzer/python/evaluator/imports/failures.hpp"

#include <utility>

#include <fmt/format.h>

#include "analyzer/python/evaluator/imports/compiled_code.hpp"
#include "analyzer/python/evaluator/interpreter/exceptions.hpp"

namespace dllscope::python {
namespace {

std::uint32_t record(State& state, ImportFailure failure) {
  failure.caught = true;
  return state.world.load.add_failure(std::move(failure));
}

std::string message_of(const Instance& exception) {
  constexpr std::size_t longest = 200;
  const Sequence* arguments = exception.attributes->get("args").sequence();
  const bool has_text = arguments != nullptr && !arguments->items.empty() && arguments->items.front().is(Kind::str);
  if (!has_text) return std::string(exception.type->name);
  const std::string_view text = trim(arguments->items.front().text());
  return fmt::format("{}: {:.{}}", exception.type->name, trim(text.substr(0, text.find('\n'))), longest);
}

}  // namespace

void fail_import(State& state, const Trigger& trigger, std::string_view module) {
  // A package that works imports nothing absent, so a guess that leads here is probably wrong.
  const Certainty certainty = trigger.certainty == Certainty::certain ? Certainty::certain : Certainty::possible;
  const std::uint32_t failure =
      record(state, {.from = trigger.from,
                     .where = trigger.where,
                     .message = fmt::format("ModuleNotFoundError: No module named '{}'", module),
                     .certainty = certainty});
  Instance* exception = exception_for(state, "ModuleNotFoundError", failure);
  exception->attributes->set("name", state.text(module));
  raise_exception(state, exception);
}

std::uint32_t record_refusal(State& state, const Trigger& trigger, loader::Attempt attempt, std::string_view error) {
  World& world = state.world;
  world.last_failure =
      record(state, {.from = trigger.from,
                     .where = trigger.where,
                     .message = fmt::format("{}: {}", error, describe(*attempt.failure, world.inventory)),
                     .load = attempt.failure,
                     .certainty = trigger.certainty});
  world.refused_loads.emplace(world.last_failure, RefusedLoad{trigger, std::move(attempt)});
  return world.last_failure;
}

Instance* exception_for(State& state, Name type, std::uint32_t failure) {
  const ImportFailure& recorded = state.world.load.failure(failure);
  const std::string_view message = recorded.message;
  Instance* exception = make_exception(state, type, trim(message.substr(message.find(':') + 1)));
  exception->failure = failure;
  if (recorded.load) exception->attributes->set("winerror", Value::of_integer(static_cast<int>(recorded.load->error)));
  return exception;
}

bool is_load_failure(const State& state, const Instance& exception) {
  const auto refused = state.world.refused_loads.find(exception.failure);
  return refused != state.world.refused_loads.end() && refused->second.attempt.links.front().resolution.found();
}

bool can_end_module(const State& state, const Instance& exception) {
  return exception.failure != Instance::no_failure || state.running.call_depth == 0 ||
         exception.type->derives_from(state.builtin_class("ImportError"));
}

void report_uncaught(State& state, const Instance& exception) {
  LoadBuilder& load = state.world.load;
  if (exception.failure == Instance::no_failure) {
    if (state.context.certainty != Certainty::certain || !can_end_module(state, exception)) return;
    if (state.running.place.file == no_file || exception.type->derives_from(state.builtin_class("SystemExit"))) return;
    // A package may well complain of a requirement that was left out of the scan.
    const bool lacks_requirements =
        state.world.inventory.kind != InputKind::prefix && !state.world.program.catalog().absent_requirements().empty();
    const std::uint32_t failure =
        record(state, {.from = state.running.node,
                       .where = state.running.place,
                       .message = message_of(exception),
                       .certainty = lacks_requirements ? Certainty::possible : Certainty::likely});
    load.failure(failure).caught = false;
    return;
  }
  ImportFailure& failure = load.failure(exception.failure);
  if (!std::exchange(failure.caught, false)) return;
  // The load is taken as made, so that the rest of the path is still seen.
  const auto refused = state.world.refused_loads.find(exception.failure);
  if (refused != state.world.refused_loads.end()) commit_load(state, refused->second.trigger, refused->second.attempt);
}

}  // namespace dllscope::python
