#pragma once

#include <string>
#include <string_view>

namespace dllscope::python::syntax {

/// The same code on the same lines, in about half the bytes: docstrings are emptied, lines of comment are blank, and
/// tabs indent where they can. The text must end in "\n".
std::string condense(std::string_view text);

}  // namespace dllscope::python::syntax
