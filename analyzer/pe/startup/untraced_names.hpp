#pragma once

#include <vector>

#include "analyzer/model/startup.hpp"
#include "analyzer/pe/image.hpp"

namespace dllscope::pe {

/// Whether the text could name a module: identifiers, joined by dots.
bool is_module_name(std::string_view text);

/// Every string of the binary's data that could name a module, for code that cannot be traced. Throws ReadError.
std::vector<CompiledImport> find_untraced_names(const Image& image);

}  // namespace dllscope::pe
