// The other rules each look for one cause. This one starts from the effect, so that no import which is predicted to
// raise can pass for want of a rule. It stays silent where another finding already names the culprit, since that one
// has the better advice, and may be waived or in a baseline.

#include "rules/checks/import_fails.hpp"

#include <algorithm>
#include <optional>
#include <set>

#include <fmt/format.h>

#include "analyzer/base/paths.hpp"
#include "analyzer/model/module_names.hpp"
#include "rules/evidence/entry_points.hpp"
#include "rules/evidence/evidence.hpp"

namespace dllscope::rules {
namespace {

/// The exception that ends an import, and the one that its handler was answering, if any.
struct Raised {
  const Load* load = nullptr;
  const ImportFailure* last = nullptr;
  const ImportFailure* first = nullptr;
};

std::optional<Raised> raised_by(const Load& load) {
  const ImportFailure* fatal = load.fatal_failure();
  if (fatal == nullptr) return std::nullopt;
  const bool is_answer = fatal != load.failures.data() && need_of(*(fatal - 1), load) == Need::required;
  return Raised{&load, fatal, is_answer ? fatal - 1 : fatal};
}

/// The first name that the message quotes or puts in brackets: a module, a function or a folder.
std::string_view named_in(std::string_view message) {
  const std::size_t start = message.find_first_of("'(");
  if (start == std::string_view::npos) return {};
  const std::string_view rest = message.substr(start + 1);
  return rest.substr(0, rest.find_first_of("')"));
}

bool lacks_module(const ImportFailure& failure) { return failure.message.starts_with("ModuleNotFoundError"); }

bool mentions(const Finding& finding, std::string_view word) {
  return !word.empty() && fold_case(finding.subject + ' ' + finding.message).find(fold_case(word)) != std::string::npos;
}

bool is_about(const Finding& finding, FileId file, const Evidence& evidence) {
  return file != no_file &&
         (finding.path == evidence.path(file) || std::ranges::count(finding.other_paths, evidence.path(file)) > 0);
}

bool explains(const Finding& finding, const ImportFailure& failure, const Evidence& evidence) {
  if (failure.load) {
    const Link& broken = failure.load->chain.back();
    const std::string_view dll = file_name(broken.name);
    const bool is_on_the_way = broken.importer == no_file || is_about(finding, broken.importer, evidence);
    return (is_on_the_way && mentions(finding, dll)) || is_about(finding, broken.resolution.file, evidence) ||
           equal_ignoring_case(file_name(finding.path), dll);
  }
  const std::string_view name = named_in(failure.message);
  if (!lacks_module(failure) && failure.message.find("cannot import name") == std::string::npos) {
    return mentions(finding, name);
  }
  return is_pyd(finding.path) && ('.' + module_name_of(finding.path)).ends_with(fmt::format(".{}", name));
}

/// Marks those of `others` that explain it, and are at least as grave as it would be.
bool mark_explanations(const Raised& raised, Severity severity, Findings& others, const Evidence& evidence) {
  bool is_explained = false;
  for (Finding& finding : others) {
    if (finding.severity > severity) continue;
    if (!explains(finding, *raised.last, evidence) && !explains(finding, *raised.first, evidence)) continue;
    finding.explains_failure = true;
    is_explained = true;
  }
  return is_explained;
}

std::string_view top_name_of(std::string_view module) { return module.substr(0, module.find('.')); }

/// Of a statement that dllscope chose itself.
std::string_view imported_by(const Load& load) {
  return std::string_view(load.statement).substr(load.statement.find(' ') + 1);
}

/// Whether the module that is missing belongs to another package than the one that is imported.
bool lacks_foreign_module(const Raised& raised) {
  return lacks_module(*raised.first) &&
         top_name_of(named_in(raised.first->message)) != top_name_of(imported_by(*raised.load));
}

/// Says how grave each failure is.
class FailureGrader {
 public:
  explicit FailureGrader(const Evidence& evidence) : evidence_(&evidence) {
    for (const Load* load : all_loads(evidence.analysis)) {
      if (load->fatal_failure() != nullptr) continue;
      for (const Node& node : load->nodes) {
        if (node.file != no_file && node.name.find('.') == std::string::npos) working_.insert(node.name);
      }
    }
  }

  /// Empty if it does no harm.
  [[nodiscard]] std::optional<Severity> of_statement(const Raised& raised) const {
    if (evidence_->analysis.statements_given) return Severity::error;
    const std::string_view module = imported_by(*raised.load);
    // Nobody imports a top-level `_core` but its package, which may first prepare the ground.
    if (module.starts_with('_') && working_.contains(module)) return std::nullopt;
    if (has_role(top_name_of(module), Role::side_folder) || needs_an_extra(raised) || imports_a_program(*raised.load))
      return Severity::warning;
    return Severity::error;
  }

  /// An extension may serve an optional feature, or expect that its wrapper is imported first.
  [[nodiscard]] Severity of_trial(const Raised& raised, FileId extension) const {
    if (extension == no_file || lacks_foreign_module(raised)) return Severity::warning;
    const std::vector<const Edge*> chain = raised.load->chain_to(raised.first->from);
    const bool is_within =
        std::ranges::any_of(chain, [&](const Edge* edge) { return raised.load->nodes[edge->to].file == extension; });
    // The rules on DLLs have tried it in the process that its importer leaves behind, which is the fairer test.
    if (raised.first->load || (is_within && !lacks_module(*raised.first))) return Severity::warning;
    return limited_by(std::min(evidence_->usage.need_of(extension), Need::optional), Severity::error);
  }

 private:
  /// A .pyw file can be imported, but is made to be started.
  [[nodiscard]] bool imports_a_program(const Load& load) const {
    return std::ranges::any_of(load.nodes, [&](const Node& node) {
      return node.file != no_file && node.name == imported_by(load) &&
             ends_with_ignoring_case(evidence_->path(node.file), ".pyw");
    });
  }

  /// A second package of a distribution whose own package works may be there for an extra alone.
  [[nodiscard]] bool needs_an_extra(const Raised& raised) const {
    const FileId file = raised.load->nodes[raised.first->from].file;
    if (!lacks_module(*raised.first) || file == no_file || evidence_->owner(file) == no_distribution) return false;
    const Distribution& owner = evidence_->inventory.distributions[evidence_->owner(file)];
    std::string main_package = normalize_distribution_name(owner.name);
    std::ranges::replace(main_package, '-', '_');
    const std::string missing = normalize_distribution_name(top_name_of(named_in(raised.first->message)));
    return working_.contains(main_package) && std::ranges::count(owner.requirements, missing, &Requirement::name) > 0;
  }

  const Evidence* evidence_;
  /// The top-level modules that ran in an import that works.
  StringSet working_;
};

/// The innermost judged file on the way to the failure, since that is where its author can act.
FileId file_to_blame(const Raised& raised, const Evidence& evidence) {
  const Load& load = *raised.load;
  std::vector<FileId> files;
  for (const Edge* edge : load.chain_to(raised.first->from)) files.push_back(load.nodes[edge->to].file);
  files.push_back(raised.first->where.file);
  std::erase(files, no_file);
  const auto judged = std::find_if(files.rbegin(), files.rend(), [&](FileId file) { return evidence.is_judged(file); });
  if (judged != files.rend()) return *judged;
  return files.empty() ? no_file : files.back();
}

std::string_view fix_of(const Raised& raised, const Evidence& evidence) {
  const std::string& message = raised.first->message;
  if (message.starts_with("SyntaxError") || message.starts_with("IndentationError") ||
      message.starts_with("TabError")) {
    return "Correct the source, or raise the wheel's tag and Requires-Python to a Python that accepts it.";
  }
  if (!lacks_module(*raised.first) || evidence.inventory.kind == InputKind::binary) return {};
  if (!lacks_foreign_module(raised)) {
    return "Ship the module. An extension needs a suffix that this Python tries on Windows, such as .pyd.";
  }
  return "Declare the requirement that supplies the module, or guard the import if Windows has no such module.";
}

Finding about_failure(const Raised& raised, Severity severity, const Evidence& evidence) {
  const Inventory& inventory = evidence.inventory;
  const ImportFailure& cause = *raised.first;
  const std::string what = abridged(describe(cause, inventory));
  const FileId file = file_to_blame(raised, evidence);
  Finding finding{
      .severity = severity,
      .path = file == no_file ? inventory.name : evidence.path(file),
      .message = fmt::format("{} {}: {}", raised.load->statement,
                             raised.last->certainty == Certainty::certain ? "fails" : "probably fails", what),
      .subject = what,
      .chain = steps_to(*raised.load, cause.from, inventory),
      .fix = std::string(fix_of(raised, evidence)),
      .distribution = file == no_file ? "" : std::string(inventory.owner_name(file))};
  if (raised.first != raised.last) finding.symptom = abridged(raised.last->message) + '.';
  if (cause.where.file != no_file) finding.chain.push_back(short_place(cause.where, inventory));
  if (cause.load) {
    for (const Link& link : cause.load->chain) finding.chain.emplace_back(file_name(link.name));
  }
  return finding;
}

}  // namespace

Findings unexplained_failures(const Evidence& evidence, Findings& others) {
  // Nothing says where a lone binary will lie, so that it cannot be loaded from its own folder proves little.
  if (evidence.inventory.kind == InputKind::binary && !evidence.analysis.statements_given) return {};
  const FailureGrader grader(evidence);
  Findings findings;
  const auto report = [&](const Raised& raised, std::optional<Severity> severity) {
    if (!severity || mark_explanations(raised, *severity, others, evidence)) return;
    findings.push_back(about_failure(raised, *severity, evidence));
  };
  for (const Load& load : evidence.analysis.loads) {
    if (const std::optional<Raised> raised = raised_by(load)) report(*raised, grader.of_statement(*raised));
  }
  for (const Trial& trial : evidence.analysis.trials) {
    const std::optional<Raised> raised = raised_by(trial.load);
    if (raised && grader.of_statement(*raised)) report(*raised, grader.of_trial(*raised, trial.extension));
  }
  // Several imports may end at one line.
  std::ranges::stable_sort(findings, {}, &Finding::severity);
  std::set<std::pair<std::string, std::string>> seen;
  std::erase_if(findings, [&](const Finding& finding) { return !seen.emplace(finding.path, finding.subject).second; });
  return findings;
}

const Rule import_fails{
    .info = {
        .id = import_fails_id,
        .severity = Severity::error,
        .summary = "An import raises an exception that nothing catches.",
        .details =
            "A module may be lost, undeclared or for Unix only, a folder absent, or a source no valid "
            "Python. Where another finding names the cause, it stands in this one's place. A failure is "
            "a warning in tests, examples and .pyw programs, in a pure package of an installed environment, and in an "
            "extension module that its package treats as optional.",
        .symptom = "The import ends with that exception.",
        .fix = "Follow the chain to its last line, and mend or guard what fails there.",
        .bad = "codec/__init__.py    from ._core import encode\ncodec/_core.cpython-312-x86_64-linux-gnu.so",
        .good = "codec/__init__.py    from ._core import encode\ncodec/_core.cp312-win_amd64.pyd"}};

}  // namespace dllscope::rules
