#include "tests/rules/checking.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <catch2/catch_test_macros.hpp>

#include "analyzer/api/api.hpp"
#include "analyzer/api/session.hpp"

namespace dllscope::testing {

Analysis check(const FileContents& files, const Lines& imports, Inventory inventory) {
  if (inventory.distributions.empty()) {
    std::set<std::string> folders;
    for (const auto& [path, contents] : files) folders.insert(path.substr(0, path.find('/')));
    for (const std::string& folder : folders) inventory.distributions.push_back({.name = folder});
  }
  if (inventory.kind == InputKind::folder) inventory.kind = InputKind::wheels;
  return api::Session(memory_environment(files, std::move(inventory)),
                      {.imports = imports, .facts = api::facts_for_all_rules()})
      .analyze();
}

Lines found(const Analysis& analysis, std::string_view rule) {
  Lines lines;
  for (const Finding& finding : analysis.findings) {
    if (finding.rule == rule) lines.push_back(std::string(name_of(finding.severity)) + " " + finding.path);
  }
  return lines;
}

Finding only(const Analysis& analysis, std::string_view rule) {
  const Lines lines = found(analysis, rule);
  CAPTURE(rule, lines);
  REQUIRE(lines.size() == 1);
  return *std::ranges::find(analysis.findings, rule, &Finding::rule);
}

std::string linking(const Lines& dlls) {
  PeSpec spec;
  for (const std::string& dll : dlls) spec.imports.push_back({dll});
  return build_pe(spec);
}

std::string extension(const Lines& dlls, PeSpec spec) {
  for (const std::string& dll : dlls) spec.imports.push_back({dll});
  spec.exports.push_back({"PyInit__core"});
  return build_pe(spec);
}

FileContents package(std::string core, FileContents more) {
  more.emplace("a/__init__.py", "from . import _core\n");
  more.emplace("a/_core.pyd", std::move(core));
  return more;
}

}  // namespace dllscope::testing
