#pragma once

#include <vector>

#include "analyzer/python/sources/bytecode.hpp"
#include "analyzer/python/survey/binary_names.hpp"
#include "analyzer/python/survey/written_imports.hpp"

namespace dllscope::python {

/// Its import statements. And each string that could be the name of a module.
WrittenImports imports_in_bytecode(const Bytecode& bytecode);

std::vector<SourceMention> mentions_in_bytecode(const Bytecode& bytecode, FileId file, const BinaryNames& names);

}  // namespace dllscope::python
