#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "analyzer/model/load.hpp"
#include "analyzer/model/startup.hpp"
#include "analyzer/python/evaluate.hpp"
#include "tests/support/memory_environment.hpp"

namespace dllscope::python {

using Strings = std::vector<std::string>;

/// A small environment, described by its files. Paths start in site-packages, or in the root after a leading slash.
/// The text of a .dll or .pyd file lists the DLLs that it links.
struct Scene {
  testing::FileContents files;
  Inventory inventory;
  /// What each extension imports while it initialises, by its module's last name.
  std::map<std::string, std::vector<CompiledImport>> compiled_imports;
};

/// The evaluation of a script in a scene, told in words.
class Outcome {
 public:
  Outcome(const Scene& scene, std::string script, const Edits& edits = {});

  /// In load order: "a.pyd", "b.dll (likely)".
  [[nodiscard]] Strings images() const { return nodes_of(NodeKind::image); }
  /// The source files that ran, in the order in which they started.
  [[nodiscard]] Strings modules() const { return nodes_of(NodeKind::module); }
  /// "a.py:2: ModuleNotFoundError: ...", with "(caught)" and any doubt after it.
  [[nodiscard]] Strings failures() const;
  /// "a.py: line 2: ..."
  [[nodiscard]] Strings diagnostics() const;
  /// The first edge to a file. Throws if there is none.
  [[nodiscard]] const Edge& edge_to(std::string_view path) const;
  /// "a.py:2"
  [[nodiscard]] std::string describe(Place place) const;
  [[nodiscard]] const Load& load() const { return load_; }

 private:
  [[nodiscard]] Strings nodes_of(NodeKind kind) const;

  std::shared_ptr<const Inventory> inventory_;
  Load load_;
};

/// What the file is called in the scene's edits.
FileId id_of(const Scene& scene, const std::string& path);

/// The images that `import m` maps, where m.py holds `source`, and a.pyd, b.pyd and c.pyd lie beside it.
Strings images_of(std::string source, Scene scene = {});

/// Imports `source` as p/__init__.py. Returns each `assert` of it that the evaluator is not certain of, and all else
/// that went wrong.
std::string unproven(std::string_view source, Scene scene = {});

}  // namespace dllscope::python
