#pragma once

#include <vector>

#include "analyzer/model/survey.hpp"
#include "analyzer/python/syntax/module.hpp"

namespace dllscope::python {

/// What must be run to see the libraries that a module loads by a path: its body, and those functions and methods that
/// lead to such a load and that nothing in the module calls. A caller may catch the error, so it is tried instead.
std::vector<LibraryLoader> find_library_loaders(FileId source, const syntax::Module& module);

}  // namespace dllscope::python
