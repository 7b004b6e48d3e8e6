#include "analyzer/api/session.hpp"

#include <algorithm>
#include <unordered_set>

#include <fmt/format.h>

#include "analyzer/base/errors.hpp"
#include "analyzer/base/parallel.hpp"
#include "analyzer/cli/progress.hpp"
#include "analyzer/api/run_statements.hpp"
#include "analyzer/api/statements.hpp"
#include "analyzer/cli/target_options.hpp"
#include "analyzer/api/what_if.hpp"
#include "analyzer/input/open.hpp"
#include "analyzer/input/tree/record_check.hpp"
#include "analyzer/pe/read_binaries.hpp"
#include "analyzer/pe/startup/startup_reader.hpp"
#include "analyzer/python/survey.hpp"
#include "analyzer/size/duplicates.hpp"
#include "analyzer/size/import_orders.hpp"
#include "analyzer/size/ledger.hpp"
#include "analyzer/size/reach.hpp"
#include "rules/run_rules.hpp"

namespace dllscope::cli {
namespace {

using python::Program;
using python::Statement;

Binaries read_binaries(const input::Environment& environment, const Needs& needs, input::RecordCheck* record_check,
                       Progress& progress) {
  const pe::Facts facts{
      .gpu_code = needs.gpu_code, .markers = needs.survey || needs.reach, .record_check = record_check};
  Binaries binaries = pe::read_binaries(environment, facts, [&](std::size_t done, std::size_t total) {
    progress.show(fmt::format("Reading binaries: {} of {}", done, total));
  });
  const Inventory& inventory = environment.inventory();
  if (binaries.empty() && inventory.kind != InputKind::wheels && inventory.diagnostics.empty()) {
    throw UsageError(
        fmt::format("{} holds no Windows binary. Give a Windows environment, or Windows wheels, such as "
                    "those from `pip download --platform win_amd64 --only-binary :all:`.",
                    inventory.name));
  }
  return binaries;
}

/// The facts that do not depend on what is imported.
struct FileFacts {
  Ledger ledger;
  std::vector<Duplicate> duplicates;
  std::optional<Survey> survey;
  std::vector<Diagnostic> diagnostics;
};

FileFacts examine_files(const Program& program, const Needs& needs) {
  const input::Environment& environment = program.environment();
  const Binaries& binaries = program.catalog().binaries();
  FileFacts facts;
  facts.ledger = size::make_ledger(environment, binaries, facts.diagnostics);
  if (needs.duplicates) facts.duplicates = size::find_duplicates(environment, binaries, facts.diagnostics);
  if (needs.survey || needs.reach) facts.survey = python::survey(program);
  return facts;
}

std::vector<Duplicate> with_import_orders(const Analysis& analysis, const Program& program,
                                          std::span<const Statement> statements) {
  const auto evaluate_both = [&](std::size_t first, std::size_t second) {
    const Statement both{.label = statements[first].label + "; " + statements[second].label,
                         .source = statements[first].source + '\n' + statements[second].source};
    return python::evaluate(program, both, analysis.edits);
  };
  return size::with_import_orders(analysis.duplicates, analysis.loads, *analysis.inventory, evaluate_both);
}

std::vector<Plan> make_plans(const Analysis& analysis, const Program& program, std::span<const Statement> statements,
                             lazy::Depth depth) {
  return parallel_map(statements.size(), [&](std::size_t at) {
    return lazy::make_plan(program, statements[at], analysis.edits, analysis.loads[at], depth);
  });
}

rules::Verdict judge(const Analysis& analysis, const Program& program) {
  // Importing each doubtful extension for itself is worth its cost only where all sources were read anyway.
  rules::ImportModule import_module;
  if (analysis.survey) {
    import_module = [&](std::string_view name) { return load_of(program, module_statement(name), analysis.edits); };
  }
  return rules::run_rules(analysis, program.catalog(), import_module);
}

std::vector<Diagnostic> all_diagnostics(const Analysis& analysis, const StartupFacts& startup) {
  std::vector<Diagnostic> all = startup.failures();
  const auto add = [&](const std::vector<Diagnostic>& more) { all.insert(all.end(), more.begin(), more.end()); };
  add(analysis.diagnostics);
  add(analysis.inventory->diagnostics);
  if (analysis.survey) add(analysis.survey->diagnostics);
  for (const Load& load : analysis.loads) add(load.diagnostics);
  const std::unordered_set<FileId> mapped = mapped_by_any_load(analysis, Certainty::possible);
  for (const Binary& binary : *analysis.binaries) {
    const File& file = analysis.inventory->files[binary.file];
    const bool idle_neighbour =
        file.supporting && file.distribution == no_distribution && !mapped.contains(binary.file);
    if (!binary.damage.empty() && !idle_neighbour) all.push_back({file.path, binary.damage});
  }
  std::ranges::sort(all);
  all.erase(std::unique(all.begin(), all.end()), all.end());
  return all;
}

/// The stages, in order. One evaluation keeps one thread busy, so what does not depend on it runs beside it.
Analysis analyze_environment(const input::Environment& environment, const Options& options, const Needs& needs,
                             Progress& progress) {
  const auto record_check = needs.digests ? std::make_unique<input::RecordCheck>(environment) : nullptr;
  const auto binaries =
      std::make_shared<const Binaries>(read_binaries(environment, needs, record_check.get(), progress));
  const std::unique_ptr<StartupFacts> startup = pe::make_startup_reader(environment, *binaries);
  const loader::Catalog catalog(environment.inventory(), *binaries, *startup);
  const Program program(environment, catalog);
  const Edits edits = what_if_edits(options.what_if, environment, *binaries);

  auto [runs, files] = in_parallel([&] { return run_statements(program, options, edits, progress); },
                                   [&] { return examine_files(program, needs); });
  const std::vector<Statement> statements = std::move(runs.statements);
  Analysis analysis{.inventory = environment.shared_inventory(),
                    .binaries = binaries,
                    .edits = edits,
                    .loads = std::move(runs.loads),
                    .statements_given = runs.statements_given,
                    .unedited_loads = std::move(runs.unedited_loads),
                    .survey = std::move(files.survey),
                    .ledger = std::move(files.ledger),
                    .duplicates = std::move(files.duplicates),
                    .diagnostics = std::move(files.diagnostics)};
  if (needs.reach) analysis.ledger = size::with_reach(analysis, *startup);
  if (needs.import_orders) analysis.duplicates = with_import_orders(analysis, program, statements);
  if (record_check) analysis.altered_files = record_check->finish(analysis.diagnostics);

  progress.show(needs.plans ? "Planning what could load later" : "Checking");
  auto [plans, verdict] = in_parallel(
      [&] { return needs.plans ? make_plans(analysis, program, statements, *needs.plans) : std::vector<Plan>{}; },
      [&] { return needs.rules ? judge(analysis, program) : rules::Verdict{}; });
  analysis.plans = std::move(plans);
  analysis.findings = std::move(verdict.findings);
  analysis.skipped_rules = std::move(verdict.skipped);
  analysis.runtimes = std::move(verdict.runtimes);
  analysis.diagnostics = all_diagnostics(analysis, *startup);
  return analysis;
}

}  // namespace

Report analyze(const Options& options, const Needs& needs) {
  Progress progress;
  input::Inputs inputs = input::open_inputs({.paths = options.paths,
                                             .supporting_paths = options.supporting_paths,
                                             .scripts = options.scripts,
                                             .adjust_target = [&](Target& target) { apply(options.target, target); }});
  Report report{.notes = std::move(inputs.notes)};
  // One at a time, so that memory does not grow with their number. Each keeps all threads busy.
  for (const input::Environment& environment : inputs.environments) {
    report.environments.push_back(analyze_environment(environment, options, needs, progress));
  }
  return report;
}

Analysis analyze(const input::Environment& environment, const Options& options, const Needs& needs) {
  Progress progress;
  return analyze_environment(environment, options, needs, progress);
}

ExitStatus exit_status(const Report& report) { return report.complete() ? ExitStatus::done : ExitStatus::incomplete; }

}  // namespace dllscope::cli
