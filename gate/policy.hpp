#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analyzer/model/finding.hpp"

namespace dllscope::gate {

/// Where the user wrote a setting: a file and line, or a flag.
struct SettingPlace {
  std::string name;
  /// 0 for a flag.
  std::uint32_t line = 0;

  [[nodiscard]] std::string describe() const;
};

struct Waiver {
  std::string rule;
  /// A wildcard pattern.
  std::string path = "*";
  /// Patterns of the wheel's tag, and of the DLL that the finding is about. Empty for any.
  std::string tag;
  std::string dll;
  std::string reason;
  SettingPlace source;
};

struct Limit {
  std::uint64_t most = 0;
  SettingPlace source;
};

struct ImportBudget {
  /// As `--import` takes it. Empty for every statement.
  std::string modules;
  /// A pattern of the wheels' tag. Empty for any input.
  std::string tag;
  std::optional<Limit> size;
  std::optional<Limit> files;
  /// Wildcard patterns of DLLs.
  std::vector<std::string> must_not_load;
  SettingPlace source;
};

/// Takes the place of the general limits, for the wheels with that tag.
struct WheelBudget {
  std::string tag;
  std::optional<Limit> download_size;
  std::optional<Limit> installed_size;
  SettingPlace source;
};

/// How much each size may grow since an earlier report.
struct GrowthLimit {
  double amount = 0;
  bool is_percentage = false;
  SettingPlace source;
};

/// Forbids a library, or its older versions.
struct LibraryLimit {
  /// A name as reports or SBOMs spell it, or a wildcard pattern.
  std::string name;
  /// Empty if no version is allowed.
  std::string lowest_version;
  SettingPlace source;
};

/// What a project asks of the gate.
struct Policy {
  /// Empty for all rules.
  std::vector<std::string> select;
  std::vector<std::string> ignore;
  std::map<std::string, Severity> severities;
  /// Unset if nothing fails the gate.
  std::optional<Severity> fail_on = Severity::error;
  std::vector<Waiver> waivers;

  std::optional<Limit> download_size;
  std::optional<Limit> installed_size;
  std::vector<WheelBudget> wheel_budgets;
  ImportBudget every_import;
  std::vector<ImportBudget> import_budgets;
  std::optional<GrowthLimit> growth;
  std::vector<LibraryLimit> libraries;
};

/// Whether the pattern fits one of the tags, whole or by a run of its parts: "cp313t" and "abi3-win32" do.
bool names_tag(std::string_view pattern, std::span<const std::string> tags);

/// A pattern may leave out the hash and the folders, and the suffix too.
bool names_dll(const std::string& pattern, std::string_view path);

// These read what people type, and throw UsageError.
/// "4096", "100MB", "1.5 GiB". KB, MB and GB are powers of 1,000.
std::uint64_t parse_size(std::string_view text);
/// A size, or "10%".
GrowthLimit parse_growth(std::string_view text, SettingPlace source);
Severity parse_severity(std::string_view text);
/// A severity, or "never".
std::optional<Severity> parse_fail_on(std::string_view text);

}  // namespace dllscope::gate
