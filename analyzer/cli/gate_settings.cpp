#include "analyzer/cli/gate_settings.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "analyzer/base/decode_text.hpp"
#include "analyzer/base/errors.hpp"
#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/cli/output.hpp"
#include "analyzer/platform/files.hpp"
#include "gate/configuration.hpp"
#include "gate/rule_table.hpp"
#include "gate/saved_report.hpp"

namespace dllscope::cli {
namespace {

using gate::Configuration;
using gate::read_configuration;

std::string read_text_file(const std::string& path, std::string_view what) {
  try {
    return decode_text(platform::read_file(path));
  } catch (const ReadError& error) {
    throw UsageError(fmt::format("cannot read {} {}: {}", what, path, error.what()));
  }
}

std::optional<Configuration> find_configuration() {
  std::string climb;
  for (std::string folder = platform::real_path(".");; folder = std::string(parent_folder(folder)), climb += "../") {
    for (const std::string_view name : {"dllscope.toml", "pyproject.toml"}) {
      const std::string path = climb + std::string(name);
      if (!platform::is_file(path)) continue;
      const std::string text = read_text_file(path, "the configuration");
      // A pyproject.toml that does not mention us is not ours to find fault with.
      if (name == "pyproject.toml" && text.find("dllscope") == std::string::npos) continue;
      if (std::optional<Configuration> configuration = read_configuration(text, path)) return configuration;
    }
    if (folder.find('/') == std::string::npos) return std::nullopt;
  }
}

Configuration choose_configuration(const GateOptions& gate) {
  if (gate.config && gate.no_config) throw UsageError("--config and --no-config exclude each other.");
  if (gate.no_config) return {};
  if (!gate.config) return find_configuration().value_or(Configuration{});
  std::optional<Configuration> configuration =
      read_configuration(read_text_file(*gate.config, "the configuration"), *gate.config);
  if (!configuration) throw UsageError(fmt::format("{} has no [tool.dllscope] table.", *gate.config));
  return std::move(*configuration);
}

void override_rules(gate::Policy& policy, const GateOptions& gate) {
  for (const auto* ids : {&gate.select, &gate.ignore}) std::ranges::for_each(*ids, gate::rule_named);
  if (!gate.select.empty()) policy.select = gate.select;
  std::erase_if(policy.ignore, [&](const std::string& id) { return std::ranges::count(gate.select, id) > 0; });
  policy.ignore.insert(policy.ignore.end(), gate.ignore.begin(), gate.ignore.end());
  for (const std::string& setting : gate.severities) {
    const std::vector<std::string_view> parts = split(setting, '=');
    if (parts.size() != 2) throw UsageError(fmt::format("--severity takes RULE=LEVEL, not '{}'.", setting));
    gate::rule_named(parts[0]);
    policy.severities[std::string(parts[0])] = gate::parse_severity(parts[1]);
  }
  if (gate.fail_on) policy.fail_on = gate::parse_fail_on(*gate.fail_on);
}

void override_budgets(gate::Policy& policy, const GateOptions& gate) {
  const auto set = [](std::optional<gate::Limit>& limit, const std::optional<std::string>& text, const char* flag) {
    if (text) limit = {gate::parse_size(*text), {flag}};
  };
  set(policy.download_size, gate.max_download_size, "--max-download-size");
  set(policy.installed_size, gate.max_installed_size, "--max-installed-size");
  for (gate::WheelBudget& budget : policy.wheel_budgets) {
    if (gate.max_download_size) budget.download_size.reset();
    if (gate.max_installed_size) budget.installed_size.reset();
  }
  gate::ImportBudget& imports = policy.every_import;
  set(imports.size, gate.max_import_size, "--max-import-size");
  if (gate.max_import_files) imports.files = {*gate.max_import_files, {"--max-import-files"}};
  for (gate::ImportBudget& budget : policy.import_budgets) {
    if (gate.max_import_size) budget.size.reset();
    if (gate.max_import_files) budget.files.reset();
  }
  if (imports.source.name.empty()) imports.source = {"the command line"};
  if (!gate.must_not_load.empty())
    policy.import_budgets.push_back({.must_not_load = gate.must_not_load, .source = {"--must-not-load"}});
  if (gate.max_growth) policy.growth = gate::parse_growth(*gate.max_growth, {"--max-growth"});
}

void fill_in(api::Request& request, const Configuration& configuration) {
  if (!request.names_statements()) request.imports = configuration.imports;
  if (request.supporting_paths.empty()) request.supporting_paths = configuration.supporting_paths;
  if (!request.target.oldest_windows) request.target.oldest_windows = configuration.oldest_windows;
  std::vector<std::string>& assumed = request.target.assumed_dlls;
  assumed.insert(assumed.end(), configuration.assumed_dlls.begin(), configuration.assumed_dlls.end());
}

}  // namespace

Settings load_settings(const Options& options) {
  const Configuration configuration = choose_configuration(options.gate);
  Settings settings{.request = options.request,
                    .baseline = options.gate.baseline ? options.gate.baseline : configuration.baseline,
                    .policy = configuration.policy,
                    .configuration = configuration.path};
  fill_in(settings.request, configuration);
  protect_inputs(options.outputs, settings.request, settings.configuration);
  override_rules(settings.policy, options.gate);
  override_budgets(settings.policy, options.gate);
  return settings;
}

std::vector<Snapshot> read_saved_report(const std::string& path) {
  try {
    return gate::read_snapshots(read_text_file(path, "the report"));
  } catch (const ReadError& error) {
    throw UsageError(fmt::format("{} is no JSON report of `dllscope check` or `scan`: {}", path, error.what()));
  }
}

}  // namespace dllscope::cli
