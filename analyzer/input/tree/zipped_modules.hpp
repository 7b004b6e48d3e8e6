#pragma once

#include "analyzer/input/tree/part.hpp"

namespace dllscope::input {

/// Python imports from a zip file as from a folder. So the modules in one become files below its path, as in
/// "python312.zip/os.pyc". This covers the zip files on an application's search path, and the .zip and .egg files
/// directly in a site folder. A zip file within these stays closed.
void add_zipped_modules(Part& part);

}  // namespace dllscope::input
