#include "gate/configuration.hpp"

#include <algorithm>
#include <functional>

#include <fmt/format.h>
#include <toml.hpp>

#include "analyzer/base/errors.hpp"
#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/base/units.hpp"
#include "gate/library_limits.hpp"
#include "gate/nesting.hpp"
#include "gate/rule_table.hpp"

namespace dllscope::gate {
namespace {

/// The parser's time grows faster than the file, and it frees the tables of a dotted key recursively.
constexpr std::uint64_t largest_configuration = 256 * kib;
constexpr std::ptrdiff_t most_dots_in_a_line = 1000;

class Setting;
struct Key {
  std::string_view name;
  std::function<void(const Setting&)> read;
};

/// A node that can complain with its name and line.
class Setting {
 public:
  Setting(const toml::value& node, std::string_view name, const std::string& path)
      : node_(&node),
        name_(name),
        path_(&path),
        line_(static_cast<std::uint32_t>(node.location().first_line_number())) {}

  [[nodiscard]] SettingPlace source() const { return {*path_, line_}; }
  [[noreturn]] void refuse(std::string_view problem) const {
    throw UsageError(fmt::format("{}: {}", source().describe(), problem));
  }

  /// Adds the line to what `parse` throws.
  template <typename Parse>
  auto parsed(std::string_view text, Parse parse) const {
    try {
      return parse(text);
    } catch (const UsageError& error) {
      refuse(error.what());
    }
  }

  [[nodiscard]] std::string text() const {
    if (!node_->is_string() || trim(node_->as_string()).empty())
      refuse(fmt::format("'{}' takes text in quotes.", name_));
    return node_->as_string();
  }
  /// Sizes and versions may be written without quotes.
  [[nodiscard]] std::string text_or_number() const {
    if (node_->is_integer()) return std::to_string(node_->as_integer());
    return node_->is_floating() ? fmt::format("{}", node_->as_floating()) : text();
  }
  [[nodiscard]] std::string rule_id() const {
    parsed(text(), rule_named);
    return text();
  }
  [[nodiscard]] std::string host_path() const {
    const std::string path = text();
    return is_absolute(path) ? path : join_path(parent_folder(*path_), path);
  }
  [[nodiscard]] Limit size() const { return {parsed(text_or_number(), parse_size), source()}; }
  [[nodiscard]] Limit count() const {
    if (!node_->is_integer() || node_->as_integer() < 0) refuse(fmt::format("'{}' takes a whole number.", name_));
    return {static_cast<std::uint64_t>(node_->as_integer()), source()};
  }

  /// A lone value stands for a list of one.
  [[nodiscard]] std::vector<Setting> items() const {
    if (!node_->is_array()) return {*this};
    std::vector<Setting> items;
    for (const toml::value& item : node_->as_array()) items.emplace_back(item, name_, *path_);
    return items;
  }
  [[nodiscard]] std::vector<std::string> list(std::string (Setting::*read)() const = &Setting::text) const {
    std::vector<std::string> texts;
    for (const Setting& item : items()) texts.push_back((item.*read)());
    return texts;
  }

  [[nodiscard]] std::string_view name() const { return name_; }
  [[nodiscard]] std::vector<Setting> members() const {
    if (!node_->is_table()) refuse(fmt::format("'{}' must be a table.", name_));
    std::vector<Setting> members;
    for (const auto& [key, node] : node_->as_table()) members.emplace_back(node, key, *path_);
    std::ranges::sort(members, {}, [](const Setting& member) { return std::pair(member.line_, member.name_); });
    return members;
  }
  void read_table(const std::vector<Key>& keys) const {
    for (const Setting& member : members()) {
      const auto key = std::ranges::find(keys, member.name_, &Key::name);
      if (key == keys.end()) member.refuse_key(keys);
      key->read(member);
    }
  }

 private:
  [[noreturn]] void refuse_key(const std::vector<Key>& keys) const {
    std::vector<std::string> names;
    for (const Key& key : keys) names.emplace_back(key.name);
    const std::optional<std::string> nearest = nearest_name(name_, names);
    refuse(fmt::format(
        "'{}' is no setting here. {}", name_,
        nearest ? fmt::format("Did you mean '{}'?", *nearest) : fmt::format("Choose from {}.", join(names, ", "))));
  }

  const toml::value* node_;
  std::string_view name_;
  const std::string* path_;
  std::uint32_t line_;
};

Waiver read_waiver(const Setting& table) {
  Waiver waiver{.source = table.source()};
  table.read_table({{"rule", [&](const Setting& value) { waiver.rule = value.rule_id(); }},
                    {"path", [&](const Setting& value) { waiver.path = value.text(); }},
                    {"tag", [&](const Setting& value) { waiver.tag = value.text(); }},
                    {"dll", [&](const Setting& value) { waiver.dll = value.text(); }},
                    {"reason", [&](const Setting& value) { waiver.reason = value.text(); }}});
  if (waiver.rule.empty() || waiver.reason.empty()) table.refuse("a waiver needs a 'rule' and a 'reason'.");
  return waiver;
}

ImportBudget read_import_budget(const Setting& table) {
  ImportBudget budget{.source = table.source()};
  table.read_table({{"import", [&](const Setting& value) { budget.modules = value.text(); }},
                    {"tag", [&](const Setting& value) { budget.tag = value.text(); }},
                    {"size", [&](const Setting& value) { budget.size = value.size(); }},
                    {"files", [&](const Setting& value) { budget.files = value.count(); }},
                    {"must-not-load", [&](const Setting& value) { budget.must_not_load = value.list(); }}});
  if (budget.modules.empty() || !(budget.size || budget.files || !budget.must_not_load.empty())) {
    table.refuse("an import's budget needs 'import', and one of 'size', 'files' and 'must-not-load'.");
  }
  return budget;
}

WheelBudget read_wheel_budget(const Setting& table) {
  WheelBudget budget{.source = table.source()};
  table.read_table({{"tag", [&](const Setting& value) { budget.tag = value.text(); }},
                    {"download-size", [&](const Setting& value) { budget.download_size = value.size(); }},
                    {"installed-size", [&](const Setting& value) { budget.installed_size = value.size(); }}});
  if (budget.tag.empty() || !(budget.download_size || budget.installed_size)) {
    table.refuse("a wheel's budget needs 'tag', and 'download-size' or 'installed-size'.");
  }
  return budget;
}

void read_budgets(const Setting& table, Policy& policy) {
  ImportBudget& imports = policy.every_import;
  imports.source = table.source();
  table.read_table({
      {"download-size", [&](const Setting& value) { policy.download_size = value.size(); }},
      {"installed-size", [&](const Setting& value) { policy.installed_size = value.size(); }},
      {"import-size", [&](const Setting& value) { imports.size = value.size(); }},
      {"import-files", [&](const Setting& value) { imports.files = value.count(); }},
      {"must-not-load", [&](const Setting& value) { imports.must_not_load = value.list(); }},
      {"growth",
       [&](const Setting& value) {
         policy.growth = value.parsed(value.text_or_number(),
                                      [&](std::string_view text) { return parse_growth(text, value.source()); });
       }},
      {"imports",
       [&](const Setting& value) {
         for (const Setting& item : value.items()) policy.import_budgets.push_back(read_import_budget(item));
       }},
      {"wheels",
       [&](const Setting& value) {
         for (const Setting& item : value.items()) policy.wheel_budgets.push_back(read_wheel_budget(item));
       }},
  });
}

void read_library_limits(const Setting& table, Policy& policy) {
  const auto read_forbidden = [&](const Setting& list) {
    for (const Setting& item : list.items()) policy.libraries.push_back({item.text(), "", item.source()});
  };
  const auto read_lowest = [&](const Setting& versions) {
    for (const Setting& member : versions.members()) {
      if (!is_version(member.text()))
        member.refuse(fmt::format("'{}' takes a version, such as \"3.0.15\".", member.name()));
      policy.libraries.push_back({std::string(member.name()), member.text(), member.source()});
    }
  };
  table.read_table({{"forbid", read_forbidden}, {"lowest-versions", read_lowest}});
}

void read_severities(const Setting& table, Policy& policy) {
  for (const Setting& member : table.members()) {
    member.parsed(member.name(), rule_named);
    policy.severities[std::string(member.name())] = member.parsed(member.text(), parse_severity);
  }
}

Configuration read_settings(const Setting& table, const std::string& path) {
  Configuration configuration{.path = path};
  Policy& policy = configuration.policy;
  table.read_table({
      {"select", [&](const Setting& value) { policy.select = value.list(&Setting::rule_id); }},
      {"ignore", [&](const Setting& value) { policy.ignore = value.list(&Setting::rule_id); }},
      {"severity", [&](const Setting& value) { read_severities(value, policy); }},
      {"fail-on", [&](const Setting& value) { policy.fail_on = value.parsed(value.text(), parse_fail_on); }},
      {"imports", [&](const Setting& value) { configuration.imports = value.list(); }},
      {"with", [&](const Setting& value) { configuration.supporting_paths = value.list(&Setting::host_path); }},
      {"baseline", [&](const Setting& value) { configuration.baseline = value.host_path(); }},
      {"assume-dlls", [&](const Setting& value) { configuration.assumed_dlls = value.list(); }},
      {"oldest-windows",
       [&](const Setting& value) {
         configuration.oldest_windows = value.parsed(value.text_or_number(), parse_windows_version);
       }},
      {"waivers",
       [&](const Setting& value) {
         for (const Setting& item : value.items()) policy.waivers.push_back(read_waiver(item));
       }},
      {"budgets", [&](const Setting& value) { read_budgets(value, policy); }},
      {"libraries", [&](const Setting& value) { read_library_limits(value, policy); }},
  });
  return configuration;
}

/// The first error, without the name of the parser's function that leads it.
[[noreturn]] void refuse_syntax(const toml::error_info& error, const std::string& path) {
  std::string_view title = error.title();
  if (title.starts_with("toml::") && title.find(": ") != std::string_view::npos)
    title.remove_prefix(title.find(": ") + 2);
  const std::size_t line = error.locations().empty() ? 1 : error.locations().front().first.first_line_number();
  throw UsageError(fmt::format("{}:{}: {}", path, line, title));
}

toml::value parse_toml(std::string_view text, const std::string& path) {
  const std::vector<std::string_view> lines = split(text, '\n');
  const auto deep = std::ranges::find_if(
      lines, [](std::string_view line) { return std::ranges::count(line, '.') > most_dots_in_a_line; });
  if (deep != lines.end()) {
    throw UsageError(
        fmt::format("{}:{}: a line may hold {} dots at most.", path, deep - lines.begin() + 1, most_dots_in_a_line));
  }
  try {
    if (text.size() > largest_configuration) {
      throw ReadError(fmt::format("it is larger than the limit of {}", format_size(largest_configuration)));
    }
    refuse_deep_nesting(text);
  } catch (const ReadError& error) {
    throw UsageError(fmt::format("{}: {}.", path, error.what()));
  }
  auto parsed = toml::try_parse_str(std::string(text), toml::spec::v(1, 1, 0));
  if (parsed.is_err()) refuse_syntax(parsed.unwrap_err().front(), path);
  return std::move(parsed.unwrap());
}

}  // namespace

std::optional<Configuration> read_configuration(std::string_view text, const std::string& path) {
  const toml::value document = parse_toml(text, path);
  if (document.contains("tool") && document.at("tool").is_table() && document.at("tool").contains("dllscope"))
    return read_settings({document.at("tool").at("dllscope"), "tool.dllscope", path}, path);
  if (equal_ignoring_case(file_name(path), "pyproject.toml")) return std::nullopt;
  return read_settings({document, "", path}, path);
}

}  // namespace dllscope::gate
