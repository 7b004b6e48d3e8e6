// The only file that includes toml++.
#include "analyzer/cli/gate/configuration.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include <fmt/format.h>

// toml++ asserts things that bad input such as `[!]` disproves, just before it reports the error. With NDEBUG it lets
// the optimiser assume them, which is worse. These two lines turn both off.
#undef NDEBUG
#define TOML_ASSERT(condition) static_assert(true)
#include <toml++/toml.h>

#include "analyzer/base/errors.hpp"
#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/cli/target_options.hpp"
#include "rules/table.hpp"

namespace dllscope::cli {
namespace {

/// toml++ limits the nesting of values but not of dotted keys, whose tables it frees recursively.
constexpr std::ptrdiff_t most_dots_in_a_line = 1000;

class Value;
struct Key {
  std::string_view name;
  std::function<void(const Value&)> read;
};

/// A node that can complain with its name and line.
class Value {
 public:
  Value(const toml::node& node, std::string_view name, const std::string& path)
      : node_(&node), name_(name), path_(&path) {}

  [[nodiscard]] rules::Source source() const { return {*path_, node_->source().begin.line}; }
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
    if (!node_->is_string() || trim(node_->as_string()->get()).empty())
      refuse(fmt::format("'{}' takes text in quotes.", name_));
    return node_->as_string()->get();
  }
  /// Sizes and versions may be written without quotes.
  [[nodiscard]] std::string text_or_number() const {
    if (node_->is_integer()) return std::to_string(node_->as_integer()->get());
    return node_->is_floating_point() ? fmt::format("{}", node_->as_floating_point()->get()) : text();
  }
  [[nodiscard]] std::string rule_id() const {
    parsed(text(), rules::rule_position);
    return text();
  }
  [[nodiscard]] std::string host_path() const {
    const std::string path = text();
    const bool is_absolute = path.starts_with('/') || path.starts_with('\\') || (path.size() > 1 && path[1] == ':');
    return is_absolute ? path : join_path(parent_folder(*path_), path);
  }
  [[nodiscard]] rules::Limit size() const { return {parsed(text_or_number(), rules::parse_size), source()}; }
  [[nodiscard]] rules::Limit count() const {
    if (!node_->is_integer() || node_->as_integer()->get() < 0)
      refuse(fmt::format("'{}' takes a whole number.", name_));
    return {static_cast<std::uint64_t>(node_->as_integer()->get()), source()};
  }

  /// A lone value stands for a list of one.
  [[nodiscard]] std::vector<Value> items() const {
    if (!node_->is_array()) return {*this};
    std::vector<Value> items;
    for (const toml::node& item : *node_->as_array()) items.emplace_back(item, name_, *path_);
    return items;
  }
  [[nodiscard]] std::vector<std::string> list(std::string (Value::*read)() const = &Value::text) const {
    std::vector<std::string> texts;
    for (const Value& item : items()) texts.push_back((item.*read)());
    return texts;
  }

  [[nodiscard]] std::string_view name() const { return name_; }
  [[nodiscard]] std::vector<Value> members() const {
    if (!node_->is_table()) refuse(fmt::format("'{}' must be a table.", name_));
    std::vector<Value> members;
    for (const auto& [key, node] : *node_->as_table()) members.emplace_back(node, key.str(), *path_);
    std::ranges::stable_sort(members, {}, [](const Value& member) { return member.node_->source().begin.line; });
    return members;
  }
  void read_table(const std::vector<Key>& keys) const {
    for (const Value& member : members()) {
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

  const toml::node* node_;
  std::string_view name_;
  const std::string* path_;
};

rules::Waiver read_waiver(const Value& table) {
  rules::Waiver waiver{.source = table.source()};
  table.read_table({{"rule", [&](const Value& value) { waiver.rule = value.rule_id(); }},
                    {"path", [&](const Value& value) { waiver.path = value.text(); }},
                    {"reason", [&](const Value& value) { waiver.reason = value.text(); }}});
  if (waiver.rule.empty() || waiver.reason.empty()) table.refuse("a waiver needs a 'rule' and a 'reason'.");
  return waiver;
}

rules::ImportBudget read_import_budget(const Value& table) {
  rules::ImportBudget budget{.source = table.source()};
  table.read_table({{"import", [&](const Value& value) { budget.modules = value.text(); }},
                    {"size", [&](const Value& value) { budget.size = value.size(); }},
                    {"files", [&](const Value& value) { budget.files = value.count(); }},
                    {"must-not-load", [&](const Value& value) { budget.must_not_load = value.list(); }}});
  if (budget.modules.empty() || !(budget.size || budget.files || !budget.must_not_load.empty())) {
    table.refuse("an import's budget needs 'import', and one of 'size', 'files' and 'must-not-load'.");
  }
  return budget;
}

void read_budgets(const Value& table, rules::Policy& policy) {
  rules::ImportBudget& imports = policy.every_import;
  imports.source = table.source();
  table.read_table({
      {"download-size", [&](const Value& value) { policy.download_size = value.size(); }},
      {"installed-size", [&](const Value& value) { policy.installed_size = value.size(); }},
      {"import-size", [&](const Value& value) { imports.size = value.size(); }},
      {"import-files", [&](const Value& value) { imports.files = value.count(); }},
      {"must-not-load", [&](const Value& value) { imports.must_not_load = value.list(); }},
      {"growth",
       [&](const Value& value) {
         policy.growth = value.parsed(value.text_or_number(),
                                      [&](std::string_view text) { return rules::parse_growth(text, value.source()); });
       }},
      {"imports",
       [&](const Value& value) {
         for (const Value& item : value.items()) policy.import_budgets.push_back(read_import_budget(item));
       }},
  });
}

void read_severities(const Value& table, rules::Policy& policy) {
  for (const Value& member : table.members()) {
    member.parsed(member.name(), rules::rule_position);
    policy.severities[std::string(member.name())] = member.parsed(member.text(), rules::parse_severity);
  }
}

std::optional<WindowsVersion> parse_windows(std::string_view text) {
  TargetOptions options;
  read_target_options({.windows = std::string(text)}, options);
  return options.oldest_windows;
}

Configuration read_settings(const Value& table, const std::string& path) {
  Configuration configuration{.path = path};
  rules::Policy& policy = configuration.policy;
  table.read_table({
      {"select", [&](const Value& value) { policy.select = value.list(&Value::rule_id); }},
      {"ignore", [&](const Value& value) { policy.ignore = value.list(&Value::rule_id); }},
      {"severity", [&](const Value& value) { read_severities(value, policy); }},
      {"fail-on", [&](const Value& value) { policy.fail_on = value.parsed(value.text(), rules::parse_fail_on); }},
      {"imports", [&](const Value& value) { configuration.imports = value.list(); }},
      {"with", [&](const Value& value) { configuration.supporting_paths = value.list(&Value::host_path); }},
      {"baseline", [&](const Value& value) { configuration.baseline = value.host_path(); }},
      {"assume-dlls", [&](const Value& value) { configuration.assumed_dlls = value.list(); }},
      {"oldest-windows",
       [&](const Value& value) { configuration.oldest_windows = value.parsed(value.text_or_number(), parse_windows); }},
      {"waivers",
       [&](const Value& value) {
         for (const Value& item : value.items()) policy.waivers.push_back(read_waiver(item));
       }},
      {"budgets", [&](const Value& value) { read_budgets(value, policy); }},
  });
  return configuration;
}

toml::table parse_toml(std::string_view text, const std::string& path) {
  const std::vector<std::string_view> lines = split(text, '\n');
  const auto deep = std::ranges::find_if(
      lines, [](std::string_view line) { return std::ranges::count(line, '.') > most_dots_in_a_line; });
  if (deep != lines.end()) {
    throw UsageError(
        fmt::format("{}:{}: a line may hold {} dots at most.", path, deep - lines.begin() + 1, most_dots_in_a_line));
  }
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw UsageError(fmt::format("{}:{}: {}", path, error.source().begin.line, error.description()));
  }
}

}  // namespace

std::optional<Configuration> read_configuration(std::string_view text, const std::string& path) {
  const toml::table document = parse_toml(text, path);
  if (const toml::node* ours = document.at_path("tool.dllscope").node())
    return read_settings({*ours, "tool.dllscope", path}, path);
  if (equal_ignoring_case(file_name(path), "pyproject.toml")) return std::nullopt;
  return read_settings({document, "", path}, path);
}

}  // namespace dllscope::cli
