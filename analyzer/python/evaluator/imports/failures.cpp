#include "analyzer/python/evaluator/imports/failures.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "analyzer/base/paths.hpp"
#include "analyzer/loader/suppliers.hpp"
#include "analyzer/model/module_names.hpp"
#include "analyzer/python/evaluator/imports/compiled_code.hpp"
#include "analyzer/python/evaluator/imports/gaps.hpp"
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

void fail_absent(State& state, const Trigger& trigger, std::string_view module, Name type, std::string_view message,
                 std::string_view remark) {
  // A package that works imports nothing absent, so a guess that leads here is probably wrong.
  const std::uint32_t failure = record(state, {.from = trigger.from,
                                               .where = trigger.where,
                                               .message = fmt::format("{}: {}{}", type.text(), message, remark),
                                               .certainty = trigger.is_guess ? Certainty::possible : trigger.certainty,
                                               .module = std::string(module)});
  Instance* exception = make_exception(state, type, message);
  exception->failure = failure;
  exception->attributes->set("name", state.text(type == "ImportError" ? parent_module(module) : module));
  raise_exception(state, exception);
}

/// A folder in site-packages shares a word with the distribution that installs it, unless that one gathers others'
/// DLLs.
bool could_requirement_install(const World& world, std::string_view windows_path) {
  const std::string path = fold_case(to_environment_path(windows_path).value_or(""));
  constexpr std::string_view site = "site-packages/";
  if (path.find(site) == std::string::npos) return true;
  const std::string_view inside = std::string_view(path).substr(path.find(site) + site.size());
  const std::string top = normalize_distribution_name(inside.substr(0, inside.find('/')));
  return std::ranges::any_of(world.program.catalog().absent_requirements(), [&](const std::string& requirement) {
    const auto is_shared = [&](std::string_view word) {
      return word.size() > 1 && requirement.find(word) != std::string::npos;
    };
    return loader::brings_dlls(requirement) || top.find(requirement) != std::string::npos ||
           std::ranges::any_of(split(top, '-'), is_shared);
  });
}

/// A package may well complain of a requirement that was left out of the scan, once it has looked for one.
bool may_miss_requirement(const State& state, const Instance& exception) {
  const World& world = state.world;
  const std::string message = message_of(exception);
  const std::size_t path = message.find(imagined_root);
  if (exception.type->name == "FileNotFoundError" && path != std::string::npos &&
      (is_own_path(state, message.substr(path)) || !could_requirement_install(world, message.substr(path))))
    return false;
  return world.inventory.kind != InputKind::prefix && !world.program.catalog().absent_requirements().empty() &&
         world.has_missed_foreign;
}

void report_raise(State& state, const Instance& exception) {
  if (state.context.certainty == Certainty::possible || state.context.is_guess) return;
  if (state.running.place.file == no_file || exception.type->derives_from(state.builtin_class("SystemExit"))) return;
  if (!can_end_module(state, exception)) {
    if (state.running.call_depth == 1)
      bear_on_verdict(state, note_gap(state, GapKind::call, fmt::format("seems to raise {}", message_of(exception))));
    return;
  }
  const bool is_excused = may_miss_requirement(state, exception) || bear_on_verdict(state, state.running.code_gap);
  const std::uint32_t failure = record(state, {.from = state.running.node,
                                               .where = state.running.place,
                                               .message = message_of(exception),
                                               .certainty = is_excused ? Certainty::possible : Certainty::likely});
  state.world.load.failure(failure).caught = false;
}

}  // namespace

void fail_import(State& state, const Trigger& trigger, std::string_view module, std::string_view remark) {
  fail_absent(state, trigger, module, "ModuleNotFoundError", fmt::format("No module named '{}'", module), remark);
}

void fail_member(State& state, const Trigger& trigger, std::string_view module, std::string_view remark) {
  const std::string_view package = parent_module(module);
  fail_absent(state, trigger, module, "ImportError",
              fmt::format("cannot import name '{}' from '{}'", module.substr(package.size() + 1), package), remark);
}

void fail_file(State& state, const Trigger& trigger, FileId file, Name type, std::string_view message) {
  const std::uint32_t failure = record(state, {.from = trigger.from,
                                               .where = trigger.where,
                                               .message = fmt::format("{}: {}", type.text(), message),
                                               .certainty = trigger.certainty,
                                               .file = file});
  raise_exception(state, exception_for(state, type, failure));
}

void check_syntax(State& state, FileId file, const syntax::Module& module) {
  const Inventory& inventory = state.world.inventory;
  // Parsing every function takes time, which is worth it for a release.
  const bool is_release = inventory.kind == InputKind::wheels && inventory.is_judged(file);
  const syntax::Flaws& flaws = is_release ? module.all_flaws() : module.body().flaws;
  const PythonVersion python = inventory.target.python;
  std::optional<syntax::SyntaxError> error = module.text_error() ? module.text_error() : flaws.first_error;
  if (!error && inventory.target.python_known && flaws.newest.minor > python.minor) {
    error = {flaws.newest.line, fmt::format("{} needs Python 3.{}, and this is {}", flaws.newest.feature,
                                            flaws.newest.minor, name_of(python))};
  }
  if (error) fail_file(state, {state.running.node, {file, error->line}}, file, "SyntaxError", error->message);
}

std::uint32_t record_refusal(State& state, const Trigger& trigger, loader::Attempt attempt, std::string_view error) {
  World& world = state.world;
  note_absence(state, attempt.failure->chain.front().resolution.file == no_file &&
                          !is_own_path(state, attempt.links.front().name));
  const bool is_in_doubt = could_gap_undo(state, *attempt.failure);
  world.last_failure =
      record(state, {.from = trigger.from,
                     .where = trigger.where,
                     .message = fmt::format("{}: {}", error, describe(*attempt.failure, world.inventory)),
                     .load = attempt.failure,
                     .certainty = is_in_doubt ? Certainty::possible : trigger.certainty});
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
  const auto is_a = [&](Name type) { return exception.type->derives_from(state.builtin_class(type)); };
  if (exception.failure != Instance::no_failure || state.running.call_depth == 0 || is_a("ImportError")) return true;
  // Deep in calls, a complaint about a value is more probably about one of our making. One about the machine is not.
  const bool is_about_machine =
      state.running.has_missed || is_a("OSError") || (is_a("RuntimeError") && state.running.call_depth == 1);
  return is_about_machine && !state.context.is_guess;
}

void report_uncaught(State& state, const Instance& exception) {
  if (exception.failure == Instance::no_failure) return report_raise(state, exception);
  ImportFailure& failure = state.world.load.failure(exception.failure);
  if (!std::exchange(failure.caught, false)) return;
  // The load is taken as made, so that the rest of the path is still seen.
  const auto refused = state.world.refused_loads.find(exception.failure);
  if (refused != state.world.refused_loads.end()) commit_load(state, refused->second.trigger, refused->second.attempt);
}

}  // namespace dllscope::python
