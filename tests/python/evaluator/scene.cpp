#include "tests/python/evaluator/scene.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>

#include "analyzer/base/paths.hpp"
#include "analyzer/base/table.hpp"
#include "analyzer/pe/read_binaries.hpp"
#include "tests/support/pe_builder.hpp"

namespace dllscope::python {
namespace {

constexpr std::string_view site_folder = "Lib/site-packages";

class ListedStartup : public StartupFacts {
 public:
  explicit ListedStartup(const Scene& scene) : scene_(&scene) {}

  [[nodiscard]] const std::vector<CompiledImport>& imports(FileId /*extension*/,
                                                           std::string_view module) const override {
    const auto listed = scene_->compiled_imports.find(std::string(module));
    return listed != scene_->compiled_imports.end() ? listed->second : no_imports_;
  }
  [[nodiscard]] const std::vector<StartupLoad>& loads(FileId /*binary*/) const override { return no_loads_; }

 private:
  const Scene* scene_;
  std::vector<CompiledImport> no_imports_;
  std::vector<StartupLoad> no_loads_;
};

std::string environment_path(const std::string& path) {
  return path.starts_with('/') ? path.substr(1) : join_path(site_folder, path);
}

std::string binary_linking(std::string_view path, std::string_view dlls) {
  testing::PeSpec spec;
  const std::string_view name = file_name(path);
  if (path.ends_with(".pyd"))
    spec.exports.push_back({.name = fmt::format("PyInit_{}", name.substr(0, name.find('.')))});
  // What the others link, and two functions for ctypes to take.
  if (path.ends_with(".dll")) spec.exports = {{.name = "f"}, {.name = "later"}, {.name = "start"}};
  for (const std::string_view dll : words(dlls)) spec.imports.push_back({.dll = std::string(dll)});
  return testing::build_pe(spec);
}

input::Environment environment_of(const Scene& scene) {
  testing::FileContents files;
  for (const auto& [path, text] : scene.files) {
    const bool is_binary = path.ends_with(".pyd") || path.ends_with(".dll");
    files[environment_path(path)] = is_binary ? binary_linking(path, text) : text;
  }
  Inventory inventory = scene.inventory;
  inventory.site_folders = {std::string(site_folder)};
  return testing::memory_environment(files, std::move(inventory));
}

std::string doubt(Certainty certainty) {
  return certainty == Certainty::certain ? "" : fmt::format(" ({})", name_of(certainty));
}

}  // namespace

Outcome::Outcome(const Scene& scene, std::string script, const Edits& edits) {
  const input::Environment environment = environment_of(scene);
  const Binaries binaries = pe::read_binaries(environment);
  const ListedStartup startup(scene);
  const loader::Catalog catalog(environment.inventory(), binaries, startup);
  inventory_ = environment.shared_inventory();
  load_ = evaluate(Program(environment, catalog), {.label = "script", .source = std::move(script)}, edits);
}

Strings Outcome::nodes_of(NodeKind kind) const {
  Strings paths;
  for (const Node& node : load_.nodes) {
    if (node.kind == kind)
      paths.push_back(fmt::format("{}{}", inventory_->short_path(node.file), doubt(node.certainty)));
  }
  return paths;
}

Strings Outcome::failures() const {
  Strings lines;
  for (const ImportFailure& failure : load_.failures) {
    lines.push_back(fmt::format("{}: {}{}{}", describe(failure.where), failure.message,
                                failure.caught ? " (caught)" : "", doubt(failure.certainty)));
  }
  return lines;
}

Strings Outcome::diagnostics() const {
  Strings lines;
  for (const Diagnostic& diagnostic : load_.diagnostics) {
    lines.push_back(fmt::format("{}: {}", file_name(diagnostic.path), diagnostic.message));
  }
  return lines;
}

const Edge& Outcome::edge_to(std::string_view path) const {
  const auto edge = std::ranges::find_if(load_.edges, [&](const Edge& candidate) {
    const FileId file = load_.nodes[candidate.to].file;
    return file != no_file && inventory_->short_path(file) == path;
  });
  if (edge == load_.edges.end()) throw std::runtime_error(fmt::format("nothing leads to {}", path));
  return *edge;
}

std::string Outcome::describe(Place place) const {
  return fmt::format("{}:{}", place.file == no_file ? "script" : inventory_->short_path(place.file), place.line);
}

FileId id_of(const Scene& scene, const std::string& path) { return environment_of(scene).find(environment_path(path)); }

Strings images_of(std::string source, Scene scene) {
  scene.files.insert({{"m.py", std::move(source)}, {"a.pyd", ""}, {"b.pyd", ""}, {"c.pyd", ""}});
  return Outcome(scene, "import m").images();
}

// `assert x` becomes `if x: import proof_7`, and that module must then be certain.
std::string unproven(std::string_view source, Scene scene) {
  constexpr std::string_view keyword = "assert ";
  std::map<std::string, std::string_view> claims;
  std::string& module = scene.files["p/__init__.py"];
  for (const std::string_view line : split(source, '\n')) {
    if (!trim(line).starts_with(keyword)) {
      module += fmt::format("{}\n", line);
      continue;
    }
    const std::string proof = fmt::format("proof_{}", claims.size());
    const std::size_t indent = line.find(keyword);
    module += fmt::format("{}if {}: import {}\n", line.substr(0, indent), line.substr(indent + keyword.size()), proof);
    scene.files[proof + ".py"] = "";
    claims[proof + ".py"] = line;
  }
  const Outcome outcome(scene, "import p");
  for (const std::string& path : outcome.modules()) claims.erase(path);
  Strings problems = outcome.diagnostics();
  if (const ImportFailure* failure = outcome.load().fatal_failure()) problems.push_back(failure->message);
  for (const auto& [proof, line] : claims) problems.emplace_back(line);
  return join(problems, "\n");
}

}  // namespace dllscope::python
