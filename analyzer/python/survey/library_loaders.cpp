// The text only nominates functions. Whether one loads anything, and what, is left to the evaluator.

#include "analyzer/python/survey/library_loaders.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "analyzer/python/syntax/lexer.hpp"

namespace dllscope::python {
namespace {

/// Each costs a search of the module.
constexpr std::size_t most_loading_functions = 32;

struct Callable {
  std::string_view class_name;
  const syntax::Function* function;
  bool loads = false;

  [[nodiscard]] bool is_constructor() const { return !class_name.empty() && function->name == "__init__"; }
  [[nodiscard]] std::string_view called_as() const { return is_constructor() ? class_name : function->name.text(); }
};

/// A literal argument without a folder names a DLL of the system.
bool loads_by_path(std::string_view text) {
  constexpr std::array<std::string_view, 5> calls{"CDLL(", "WinDLL(", "LoadLibrary(", "dlopen(", "PyDLL("};
  return std::ranges::any_of(calls, [text](std::string_view call) {
    for (std::size_t at = text.find(call); at != std::string_view::npos; at = text.find(call, at + 1)) {
      const std::string_view argument = text.substr(at + call.size());
      if (!argument.starts_with('"') && !argument.starts_with('\'') && !argument.starts_with("None")) return true;
    }
    return false;
  });
}

/// Its definition does not count, nor does a method of another object than `self`, as in `json.load(`.
bool calls_name(std::string_view text, std::string_view name) {
  const std::string call = std::string(name) + '(';
  for (std::size_t at = text.find(call); at != std::string_view::npos; at = text.find(call, at + 1)) {
    const std::string_view before = text.substr(0, at);
    if (at > 0 && syntax::is_name_character(before.back())) continue;
    if (before.ends_with('.') && !before.ends_with("self.") && !before.ends_with("cls.")) continue;
    if (!before.ends_with("def ") && !before.ends_with("class ")) return true;
  }
  return false;
}

void gather_callables(syntax::Block block, std::string_view class_name, std::vector<Callable>& callables) {
  for (const syntax::Statement* statement : block) {
    if (statement->kind == syntax::StatementKind::function) {
      callables.push_back({class_name, &statement->as<syntax::Function>()});
    } else if (statement->kind == syntax::StatementKind::class_definition && class_name.empty()) {
      const auto& definition = statement->as<syntax::Class>();
      gather_callables(definition.body, definition.name.text(), callables);
    } else if (statement->kind == syntax::StatementKind::if_chain) {
      const auto& chain = statement->as<syntax::If>();
      for (const syntax::Branch& branch : chain.branches) gather_callables(branch.body, class_name, callables);
      gather_callables(chain.otherwise, class_name, callables);
    }
  }
}

/// Those that load, and then their callers.
std::vector<const Callable*> loading_callables(std::vector<Callable>& callables) {
  std::vector<const Callable*> loading;
  const auto add_where = [&](const auto& fits) {
    for (Callable& callable : callables) {
      if (callable.loads || loading.size() == most_loading_functions || !fits(callable.function->body_text)) continue;
      callable.loads = true;
      loading.push_back(&callable);
    }
  };
  add_where(loads_by_path);
  // The list grows as it is read.
  for (std::size_t next = 0; next < loading.size();) {
    const std::string_view name = loading[next++]->called_as();
    add_where([name](std::string_view body) { return calls_name(body, name); });
  }
  return loading;
}

}  // namespace

std::vector<LibraryLoader> find_library_loaders(FileId source, const syntax::Module& module) {
  if (!loads_by_path(module.text())) return {};
  std::vector<Callable> callables;
  gather_callables(module.body().statements, {}, callables);
  std::vector<LibraryLoader> loaders{{source}};
  const std::string_view imported_text = module.text().substr(0, module.text().find("\nif __name__ =="));
  for (const Callable* callable : loading_callables(callables)) {
    if (calls_name(imported_text, callable->called_as())) continue;
    loaders.push_back({source, std::string(callable->class_name),
                       callable->is_constructor() ? "" : std::string(callable->called_as())});
  }
  return loaders;
}

}  // namespace dllscope::python
