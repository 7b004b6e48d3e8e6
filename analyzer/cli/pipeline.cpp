#include "analyzer/cli/pipeline.hpp"

#include <algorithm>
#include <iterator>
#include <unordered_set>

#include <fmt/format.h>
#include <tbb/parallel_invoke.h>

#include "analyzer/base/errors.hpp"
#include "analyzer/cli/parallel.hpp"
#include "analyzer/cli/progress.hpp"
#include "analyzer/cli/statements.hpp"
#include "analyzer/cli/target_options.hpp"
#include "analyzer/cli/what_if.hpp"
#include "analyzer/graph/chains.hpp"
#include "analyzer/graph/retained.hpp"
#include "analyzer/input/digest.hpp"
#include "analyzer/input/open.hpp"
#include "analyzer/pe/read_binaries.hpp"
#include "analyzer/pe/startup_reader.hpp"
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

Binaries read_binaries(const input::Environment& environment, const Needs& needs, Progress& progress) {
  const pe::Facts facts{.gpu_code = needs.gpu_code, .markers = needs.survey || needs.reach};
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

Load load_of(const Program& program, const Statement& statement, const Edits& edits) {
  Load load = graph::with_chains(python::evaluate(program, statement, edits));
  return graph::with_retained_sizes(std::move(load), program.environment().inventory());
}

/// Sets the loads, and returns the statements that they belong to.
std::vector<Statement> run_statements(Analysis& analysis, const Program& program, const Options& options,
                                      Progress& progress) {
  const std::vector<Candidate> candidates = candidate_statements(options, program);
  std::vector<Load> loads = parallel_map(candidates.size(), [&](std::size_t at) {
    progress.show(fmt::format("Evaluating {}", candidates[at].statement.label));
    return load_of(program, candidates[at].statement, {});
  });
  std::vector<Statement> statements;
  for (std::size_t at = 0; at < candidates.size(); ++at) {
    if (!candidates[at].always_reported && !loads_a_package_binary(loads[at], *analysis.inventory)) continue;
    statements.push_back(candidates[at].statement);
    analysis.loads.push_back(std::move(loads[at]));
  }
  analysis.statements_given = !options.imports.empty() || !options.scripts.empty();
  if (analysis.statements_given) refuse_unknown_modules(analysis.loads, program);
  if (options.what_if.any()) {
    analysis.unedited_loads = std::move(analysis.loads);
    analysis.loads = parallel_map(statements.size(),
                                  [&](std::size_t at) { return load_of(program, statements[at], analysis.edits); });
  }
  return statements;
}

/// Those that an installer wrote as RECORD says. conda rewrites files as it installs them, and Python its caches.
bool should_match_record(const File& file, const Inventory& inventory) {
  if (file.recorded_sha256.empty() || file.distribution == no_distribution) return false;
  const Distribution& owner = inventory.distributions[file.distribution];
  return !owner.installed_by_conda && !owner.supporting && !ends_with_ignoring_case(file.path, ".pyc");
}

std::vector<FileId> find_altered_files(const input::Environment& environment, std::vector<Diagnostic>& diagnostics) {
  const Inventory& inventory = environment.inventory();
  std::vector<FileId> files;
  for (FileId file = 0; file < inventory.files.size(); ++file) {
    if (should_match_record(inventory.files[file], inventory)) files.push_back(file);
  }
  const std::vector<input::FileDigest> digests = input::digest_files(environment, files);
  std::vector<FileId> altered;
  for (std::size_t at = 0; at < files.size(); ++at) {
    const File& file = inventory.files[files[at]];
    if (!digests[at].error.empty()) {
      diagnostics.push_back({file.path, digests[at].error});
    } else if (digests[at].sha256 != file.recorded_sha256) {
      altered.push_back(files[at]);
    }
  }
  return altered;
}

/// Sets the facts that do not depend on what is imported.
void examine_files(Analysis& analysis, const Program& program, const Needs& needs) {
  const input::Environment& environment = program.environment();
  analysis.ledger = size::make_ledger(environment, *analysis.binaries, analysis.diagnostics);
  if (needs.duplicates)
    analysis.duplicates = size::find_duplicates(environment, *analysis.binaries, analysis.diagnostics);
  if (needs.survey || needs.reach) analysis.survey = python::survey(program);
  if (needs.digests) analysis.altered_files = find_altered_files(environment, analysis.diagnostics);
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

void judge(Analysis& analysis, const Program& program) {
  // Importing each doubtful extension for itself is worth its cost only where all sources were read anyway.
  rules::ImportModule import_module;
  if (analysis.survey) {
    import_module = [&](std::string_view name) { return load_of(program, module_statement(name), analysis.edits); };
  }
  rules::Verdict verdict = rules::run_rules(analysis, program.catalog(), import_module);
  analysis.findings = std::move(verdict.findings);
  analysis.skipped_rules = std::move(verdict.skipped);
  analysis.runtimes = std::move(verdict.runtimes);
}

void gather_diagnostics(Analysis& analysis, const StartupFacts& startup) {
  std::vector<Diagnostic>& all = analysis.diagnostics;
  std::ranges::move(startup.failures(), std::back_inserter(all));
  all.insert(all.end(), analysis.inventory->diagnostics.begin(), analysis.inventory->diagnostics.end());
  if (analysis.survey) std::ranges::copy(analysis.survey->diagnostics, std::back_inserter(all));
  for (const Load& load : analysis.loads) all.insert(all.end(), load.diagnostics.begin(), load.diagnostics.end());
  const std::unordered_set<FileId> mapped = mapped_by_any_load(analysis, Certainty::possible);
  for (const Binary& binary : *analysis.binaries) {
    const File& file = analysis.inventory->files[binary.file];
    const bool idle_neighbour =
        file.supporting && file.distribution == no_distribution && !mapped.contains(binary.file);
    if (!binary.damage.empty() && !idle_neighbour) all.push_back({file.path, binary.damage});
  }
  std::ranges::sort(all);
  all.erase(std::unique(all.begin(), all.end()), all.end());
}

/// The stages, in order.
Analysis analyze_environment(const input::Environment& environment, const Options& options, const Needs& needs,
                             Progress& progress) {
  Analysis analysis{.inventory = environment.shared_inventory()};
  analysis.binaries = std::make_shared<const Binaries>(read_binaries(environment, needs, progress));
  const Binaries& binaries = *analysis.binaries;

  const std::unique_ptr<StartupFacts> startup = pe::make_startup_reader(environment, binaries);
  const loader::Catalog catalog(environment.inventory(), binaries, *startup);
  const Program program(environment, catalog);
  analysis.edits = what_if_edits(options.what_if, environment, binaries);
  std::vector<Statement> statements;
  // One evaluation keeps one thread busy, which leaves the others free.
  tbb::parallel_invoke([&] { statements = run_statements(analysis, program, options, progress); },
                       [&] { examine_files(analysis, program, needs); });

  if (needs.reach) analysis.ledger = size::with_reach(analysis, *startup);
  if (needs.import_orders) analysis.duplicates = with_import_orders(analysis, program, statements);
  if (needs.plans) {
    progress.show("Planning what could load later");
    analysis.plans = parallel_map(statements.size(), [&](std::size_t at) {
      return lazy::make_plan(program, statements[at], analysis.edits, analysis.loads[at], *needs.plans);
    });
  }

  progress.show("Checking");
  if (needs.rules) judge(analysis, program);
  gather_diagnostics(analysis, *startup);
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
