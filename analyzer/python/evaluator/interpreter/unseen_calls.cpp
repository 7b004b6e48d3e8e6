#include "analyzer/python/evaluator/interpreter/unseen_calls.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "analyzer/base/paths.hpp"
#include "analyzer/base/table.hpp"
#include "analyzer/model/module_names.hpp"
#include "analyzer/python/evaluator/imports/compiled_code.hpp"
#include "analyzer/python/evaluator/imports/gaps.hpp"
#include "analyzer/python/evaluator/imports/importer.hpp"
#include "analyzer/python/evaluator/imports/module_search.hpp"
#include "analyzer/python/evaluator/interpreter/attributes.hpp"
#include "analyzer/python/evaluator/interpreter/branches.hpp"
#include "analyzer/python/evaluator/interpreter/iteration.hpp"
#include "analyzer/python/syntax/skimmer.hpp"
#include "embedded/inert_functions.hpp"

namespace dllscope::python {
namespace {

/// How far `could_import` follows calls, and how far into containers and how many values `hand_over` looks.
constexpr int deepest_callee = 3;
constexpr int deepest_container = 3;
constexpr int most_values_seen = 64;

bool is_importing_word(std::string_view word) {
  static constexpr std::array<std::string_view, 16> words{
      "global", "import",       "__import__", "import_module", "exec",   "exec_module", "load_module",       "CDLL",
      "WinDLL", "load_library", "dlopen",     "LoadLibrary",   "windll", "cdll",        "add_dll_directory", "reload"};
  return std::ranges::find(words, word) != words.end();
}

/// What the name means where the function was defined.
Value meaning_in(const Function& function, Name name) {
  for (const Scope* scope = function.enclosure.scope; scope != nullptr; scope = scope->parent) {
    if (const Value outer = scope->names.get(name); outer.bound()) return outer;
  }
  return function.enclosure.globals->get(name);
}

bool speaks_of_importing(State& state, const Function& function, int depth) {
  if (function.definition == nullptr) return true;
  if (depth > deepest_callee) return false;
  const auto [known, is_new] = state.importing_functions.try_emplace(&function, false);
  if (!is_new) return known->second;
  const std::string_view text = function.definition->body_text;
  state.spend_operations(text.size() / 8);
  for (auto next = text.begin(); next != text.end();) {
    const auto start = std::find_if(next, text.end(), syntax::is_name_character);
    next = std::find_if_not(start, text.end(), syntax::is_name_character);
    const std::string_view word(start, next);
    const bool is_called = next != text.end() && *next == '(' && start != text.begin() && start[-1] != '.';
    const Value callee = is_called ? meaning_in(function, word) : Value{};
    const Function* called = (callee.type() != nullptr ? callee.type()->lookup("__init__") : callee).function();
    if (is_importing_word(word) || (called != nullptr && speaks_of_importing(state, *called, depth + 1)))
      return state.importing_functions[&function] = true;
  }
  return false;
}

/// Explores the action. What it would import or load hangs on a new gap.
void explore_as_gap(State& state, std::string_view message, Callback<void()> action) {
  if (state.context.certainty == Certainty::possible || state.world.load.has_ended()) return;
  std::deque<WaitingImport>& waiting = state.world.waiting;
  const std::size_t first = waiting.size();
  {
    const Override handed(state.running.handed_over, std::optional(state.context.certainty));
    explore_sample(state, action);
  }
  if (waiting.size() == first) return;
  const std::uint32_t gap = note_gap(state, GapKind::call, std::string(message));
  for (std::size_t position = first; position < waiting.size(); ++position) {
    waiting[position].trigger.gap = gap;
    waiting[position].trigger.reason = fmt::format(
        "{} {}",
        state.running.place.file != no_file ? short_place(state.running.place, state.world.inventory) : "the statement",
        message);
  }
}

void call_blindly(State& state, Value callee, const Function& function) {
  if (!could_import(state, function) || state.context.certainty == Certainty::possible) return;
  // A model's function, such as import_module, is a new risk at each place.
  if (!function.enclosure.unit->is_model && !state.explored.insert(&function).second) return;
  const std::string_view name = function.definition != nullptr ? function.definition->name.text() : "a lambda";
  explore_as_gap(state, fmt::format("lets unknown code call {}, which could import or load", name), [&] {
    Arguments unknown;
    unknown.is_partial = true;
    const Value result = call(state, callee, std::move(unknown));
    if (result.is(Kind::generator)) items_of(state, result);
  });
}

void call_member_blindly(State& state, Value receiver, Value member) {
  const Function* function = (member.descriptor() != nullptr ? member.descriptor()->function : member).function();
  if (function == nullptr || function->enclosure.unit->is_model) return;
  const Value plain(Kind::function, function);
  const bool takes_object = receiver.is(Kind::instance) && member.is(Kind::function);
  call_blindly(state, takes_object ? state.heap.method(plain, receiver) : plain, *function);
}

void hand_over_text(State& state, Value value, FileId image);

class Handing {
 public:
  Handing(State& state, bool reads_texts) : state_(state), reads_texts_(reads_texts) {}

  void visit(Value value, int depth = 0) {
    if (value.is(Kind::str) && depth > 0 && reads_texts_) hand_over_text(state_, value, no_file);
    if (value.kind() < Kind::tuple || depth > deepest_container || ++seen_ > most_values_seen) return;
    const Value callee = value.method() != nullptr ? value.method()->function : value;
    if (const Function* function = callee.function()) {
      call_blindly(state_, value, *function);
    } else if (const Sequence* sequence = value.sequence()) {
      for (std::size_t at = 0; at < std::min<std::size_t>(sequence->items.size(), most_values_seen); ++at)
        visit(sequence->items[at], depth + 1);
    } else if (const Dict* dict = value.dict()) {
      visit_values(*dict, depth);
    } else if (value.is(Kind::generator)) {
      explore_as_gap(state_, "lets unknown code run a generator that could import or load",
                     [&] { items_of(state_, value); });
    } else if (value.is(Kind::type)) {
      call_member_blindly(state_, value, value.type()->lookup("__init__"));
    } else if (value.is(Kind::instance) && !is_module(state_, value)) {
      visit_object(value, depth);
    }
  }

 private:
  void visit_values(const Dict& dict, int depth) {
    if (dict.size() <= most_values_seen)
      state_.for_each(dict, [&](Value /*key*/, Value item) { visit(item, depth + 1); });
  }

  void visit_object(Value object, int depth) {
    const Instance& instance = *object.instance();
    // A partial, or any other wrapper, holds what it calls.
    if (instance.type->lookup("__call__").bound()) visit_values(*instance.attributes, depth);
    if (!state_.explored.insert(instance.type).second) return;
    for (const Class* ancestor : instance.type->order) {
      state_.for_each(*ancestor->attributes, [&](Value name, Value member) {
        if (name.is(Kind::str) && name.text() != "__init__") call_member_blindly(state_, object, member);
      });
    }
  }

  State& state_;
  bool reads_texts_;
  int seen_ = 0;
};

/// As `runpy.run_module("a.b")` and `pydoc.locate("a.b.c")` take it.
void hand_over_module_name(State& state, std::string_view text) {
  const std::string_view name = text.substr(0, text.find(':'));
  const auto is_in_name = [](char letter) { return letter == '.' || syntax::is_name_character(letter); };
  if (name.find('.') == std::string_view::npos || !std::ranges::all_of(name, is_in_name)) return;
  const World& world = state.world;
  if (!world.module_nodes.contains(top_level_name(name)) || world.modules->get(name).bound()) return;
  explore_as_gap(state, fmt::format("hands the name {} to unknown code, which could import it", name),
                 [&] { import_module(state, name, IfAbsent::give_unbound); });
}

void hand_over_path(State& state, std::string_view windows_path, std::string path) {
  const World& world = state.world;
  const FileId file = world.file_at(windows_path);
  const std::string message = fmt::format("hands {} to unknown code", file_name(path));
  const auto is_dll = [](const input::FolderEntry& entry) { return ends_with_ignoring_case(entry.name, ".dll"); };
  if (file == no_file) {
    state.spend_on_items(world.environment.list(path).size());
    if (std::ranges::any_of(world.environment.list(path), is_dll))
      note_possible_dll_folder(state, std::move(path), message + ", which could search it for DLLs");
  } else if (world.program.catalog().binaries().find(file) != nullptr) {
    if (!world.process.is_mapped(file)) note_gap(state, GapKind::load, message + ", which could load it");
  } else if (ends_with_ignoring_case(path, ".py") && !world.sources.contains(file)) {
    note_gap(state, GapKind::code, message + ", which could run it");
  }
}

void hand_over_text(State& state, Value value, FileId image) {
  constexpr std::size_t longest_name = 512;
  if (value.is(Kind::instance) && value.instance()->type->lookup("__fspath__").bound())
    value = call_special(state, value, "__fspath__");
  if (!value.is_string() || value.text().size() > longest_name) return;
  if (std::optional<std::string> path = is_absolute(value.text()) ? to_environment_path(value.text()) : std::nullopt) {
    hand_over_path(state, value.text(), std::move(*path));
  } else if (image == no_file) {
    hand_over_module_name(state, value.text());
  }
}

bool is_inert(const Opaque& function) {
  static const std::vector<std::string_view> patterns = [] {
    std::vector<std::string_view> all;
    for (const TableRow& row : read_table(embedded::inert_functions(), 2))
      std::ranges::copy(words(row[0]), std::back_inserter(all));
    return all;
  }();
  return function.image == no_file && matches_any(patterns, function.name);
}

/// Any item may have been added, removed or moved.
void put_in_doubt(State& state, Value container) {
  if (container.is(Kind::list)) {
    Sequence& list = writable(state, *container.sequence());
    state.spend_on_items(list.items.size());
    for (Value& item : list.items) item = item.doubted();
    list.is_partial = true;
  } else if (Dict* dict = container.dict_or_set(); dict != nullptr && state.context.discards_older_than == 0) {
    dict->is_partial = dict->is_shuffled = true;
  }
}

}  // namespace

bool could_import(State& state, const Function& function) { return speaks_of_importing(state, function, 0); }

void hand_over(State& state, Value value) {
  // A decorator gives its function to much that only looks at it, and later calls of it are followed anyway.
  if (!state.running.is_decorating && state.context.certainty != Certainty::possible)
    Handing(state, value.is(Kind::dict) && !value.dict()->get("__name__").bound()).visit(value);
}

Value call_unseen(State& state, const Opaque& function, const Arguments& arguments) {
  const Value result = call_compiled(state, function, arguments);
  const auto is_plain = [](Value value) { return value.kind() < Kind::str || !value.known(); };
  if (std::ranges::all_of(arguments.positional, is_plain) && arguments.keywords.empty()) return result;
  if (state.context.certainty == Certainty::possible || is_inert(function)) return result;
  const auto give = [&](Value value) {
    hand_over_text(state, value, function.image);
    // Compiled code keeps classes and objects by the thousand, and seldom calls them before it is used.
    if (function.image == no_file || value.function() != nullptr || value.method() != nullptr) hand_over(state, value);
    if (state.frame != nullptr && value.dict() == state.frame->enclosure.globals) value.dict()->is_partial = true;
  };
  std::ranges::for_each(arguments.positional, give);
  for (const auto& [name, value] : arguments.keywords) give(value);
  // As `random.shuffle` and `heapq.heappush` do.
  if (!function.name.empty() && function.image == no_file && !arguments.positional.empty() &&
      arguments.positional.front().is(Kind::list) && state.frame != nullptr && state.frame->drops_result) {
    put_in_doubt(state, arguments.positional.front());
  }
  return result;
}

void call_unseen_method(State& state, Value receiver, Name method) {
  // An attribute that holds an unknown function is not given the object.
  if (receiver.is(Kind::instance) && receiver.instance()->attributes->get(method).bound()) return;
  put_in_doubt(state, unwrapped(receiver));
  if (receiver.is(Kind::instance) || receiver.is(Kind::generator)) hand_over(state, receiver);
}

void explore_namesakes(State& state, Name method) {
  const auto defined = state.classes.find(state.frame->enclosure.globals);
  if (defined == state.classes.end() || state.context.certainty == Certainty::possible) return;
  state.spend_operations(defined->second.size());
  // Exploring may define further classes.
  for (Class* type : std::vector(defined->second)) explore_member(state, *type, method);
}

void explore_member(State& state, Class& type, Name method) { call_member_blindly(state, &type, type.lookup(method)); }

Value rival_of(const State& state, Value value) {
  const bool can_have_one = value.is(Kind::function) || value.is(Kind::type) || value.is(Kind::instance);
  if (!value.doubtful() || !can_have_one) return Value::unbound();
  const auto rival = state.rivals.find(value.is(Kind::instance) ? value.instance()->type : value.address());
  return rival != state.rivals.end() ? rival->second : Value::unbound();
}

void explore_passed_over(State& state, Callback<void()> make_call) {
  explore_as_gap(state, "calls a function that is not followed, and could import or load", make_call);
}

}  // namespace dllscope::python
