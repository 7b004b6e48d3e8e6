// Finds the imports that a source spells out, without evaluating it, and tells how surely each would run.

#include "analyzer/python/survey/written_imports.hpp"

#include <algorithm>
#include <utility>

#include "analyzer/base/text.hpp"
#include "analyzer/python/survey/conditions.hpp"

namespace dllscope::python {
namespace {

using namespace syntax;

ImportContext under_guard(ImportContext context) { return std::max(context, ImportContext::guarded); }

bool is_own_name(const Expression& argument) {
  const Expression& value = argument.is(ExpressionKind::keyword) ? argument[0] : argument;
  return value.is(ExpressionKind::name) && (value.text() == "__name__" || value.text() == "__package__");
}

/// As `lazy.attach_stub(__name__, __file__)` and `_LazyModule(__name__, ...)` do.
bool hands_module_to_lazy_loader(const Expression& call) {
  if (std::ranges::none_of(call.operands(), is_own_name)) return false;
  const std::string callee = fold_case(last_name(call[0]));
  return callee.starts_with("attach") || callee.find("lazy") != std::string::npos;
}

class ImportFinder {
 public:
  /// It leaves out what is less sure to run than `weakest`.
  explicit ImportFinder(ImportContext weakest) : weakest_(weakest) {}

  WrittenImports find(const Module& module) && {
    visit(module.body().statements, ImportContext::unguarded);
    return std::move(found_);
  }

 private:
  void visit(Block block, ImportContext context) {
    if (context > weakest_) return;
    for (const syntax::Statement* statement : block) visit(*statement, context);
  }

  void visit(const syntax::Statement& statement, ImportContext context) {
    // clang-format off
    switch (statement.kind) {
      case StatementKind::import:
      case StatementKind::import_from: return add(statement.as<Import>(), context);
      case StatementKind::expression:
      case StatementKind::return_value: return visit(statement.as<Simple>().values, context);
      case StatementKind::assignment: return visit(statement.as<Assignment>().value, context);
      case StatementKind::augmented_assignment: return visit(statement.as<AugmentedAssignment>().value, context);
      case StatementKind::annotated_assignment: return visit(statement.as<AnnotatedAssignment>().value, context);
      case StatementKind::if_chain: return visit_branches(statement.as<If>(), context);
      case StatementKind::while_loop: return visit_loop(statement.as<While>(), context);
      case StatementKind::for_loop: return visit_loop(statement.as<For>(), context);
      case StatementKind::with: return visit(statement.as<With>().body, under_guard(context));
      case StatementKind::try_block: return visit_clauses(statement.as<Try>(), context);
      case StatementKind::match: return visit_cases(statement.as<Match>(), context);
      case StatementKind::function: return visit_function(statement.as<Function>());
      case StatementKind::class_definition: return visit(statement.as<Class>().body, context);
      default: return;
    }
    // clang-format on
  }

  void visit_branches(const If& chain, ImportContext context) {
    for (const Branch& branch : chain.branches) {
      visit(branch.condition, context);
      const std::optional<bool> truth = truth_on_windows(branch.condition);
      visit(branch.body, truth == true ? context : under_guard(context));
      if (truth != false) context = under_guard(context);
    }
    visit(chain.otherwise, context);
  }

  template <typename Loop>
  void visit_loop(const Loop& loop, ImportContext context) {
    visit(loop.body, under_guard(context));
    visit(loop.otherwise, under_guard(context));
  }

  void visit_clauses(const Try& attempt, ImportContext context) {
    // Even a handler that only raises again shows that the author expects the import to fail for some users.
    visit(attempt.body, under_guard(context));
    for (const Handler& handler : attempt.handlers) visit(handler.body, under_guard(context));
    visit(attempt.otherwise, under_guard(context));
    visit(attempt.finally, context);
  }

  void visit_cases(const Match& match, ImportContext context) {
    for (const Case& option : match.cases) visit(option.body, under_guard(context));
  }

  void visit_function(const Function& function) {
    if (weakest_ < ImportContext::deferred) return;
    // Few functions import, and a search is far cheaper than parsing. "m" is a rarer start than "i".
    if (function.body_text.find("mport") == std::string_view::npos) return;
    visit(function.body().statements, ImportContext::deferred);
  }

  void visit(Expressions expressions, ImportContext context) {
    for (const Expression& expression : expressions) visit(expression, context);
  }

  void visit(const Expression& expression, ImportContext context) {
    if (expression.is(ExpressionKind::lambda)) context = ImportContext::deferred;
    if (context > weakest_) return;
    if (expression.is(ExpressionKind::call)) {
      add_call(expression, context);
    } else if (!expression.is(ExpressionKind::attribute)) {
      context = under_guard(context);
    }
    visit(expression.operands(), context);
  }

  void add(const Import& statement, ImportContext context) {
    WrittenImport import{.line = statement.line,
                         .context = statement.is_lazy ? ImportContext::deferred : context,
                         .level = statement.level,
                         .module = std::string(statement.module)};
    if (import.context > weakest_) return;
    for (const ImportedName& imported : statement.names) {
      if (statement.kind == StatementKind::import_from) {
        import.names.emplace_back(imported.name.text());
      } else {
        found_.imports.emplace_back(import).module = imported.name.text();
      }
    }
    if (statement.kind == StatementKind::import_from) found_.imports.push_back(std::move(import));
  }

  void add_call(const Expression& call, ImportContext context) {
    const std::string_view callee = last_name(call[0]);
    if (!callee.ends_with("import_module") && callee != "__import__") {
      if (hands_module_to_lazy_loader(call)) note_computed(call);
      return;
    }
    if (!call[1].is(ExpressionKind::string)) return note_computed(call);
    const std::string_view name = call[1].text();
    const std::size_t dots = std::min(name.find_first_not_of('.'), name.size());
    const Expression& package = call[2].is(ExpressionKind::keyword) ? call[2][0] : call[2];
    WrittenImport import{.line = call.line(), .context = context, .module = std::string(name.substr(dots))};
    if (dots == 1 && package.is(ExpressionKind::string)) {
      import.module = std::string(package.text()).append(name);
    } else {
      import.level = static_cast<std::uint32_t>(dots);
    }
    found_.imports.push_back(std::move(import));
  }

  void note_computed(const Expression& call) {
    if (!found_.first_computed) found_.first_computed = call.line();
  }

  ImportContext weakest_;
  WrittenImports found_;
};

}  // namespace

WrittenImports find_written_imports(const Module& module) { return ImportFinder(ImportContext::deferred).find(module); }

std::vector<WrittenImport> find_unguarded_imports(const Module& module) {
  return ImportFinder(ImportContext::unguarded).find(module).imports;
}

}  // namespace dllscope::python
