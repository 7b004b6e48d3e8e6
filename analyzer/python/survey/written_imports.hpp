#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analyzer/model/survey.hpp"
#include "analyzer/python/syntax/module.hpp"

namespace dllscope::python {

struct WrittenImport {
  std::uint32_t line = 0;
  ImportContext context = ImportContext::unguarded;
  /// The number of leading dots.
  std::uint32_t level = 0;
  std::string module;
  /// What it takes from the module. Any of these may be a submodule.
  std::vector<std::string> names;
};

struct WrittenImports {
  std::vector<WrittenImport> imports;
  /// The line of the first import of a name that is not written out.
  std::optional<std::uint32_t> first_computed;
};

/// Import statements and calls of `import_module` and `__import__`, in functions too.
WrittenImports find_written_imports(const syntax::Module& module);

/// Those that stand under no condition and in no function.
std::vector<WrittenImport> find_unguarded_imports(const syntax::Module& module);

}  // namespace dllscope::python
