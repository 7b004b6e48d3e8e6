#pragma once

#include <string>
#include <vector>

#include "analyzer/model/startup.hpp"
#include "analyzer/pe/code/linked_code.hpp"

// What a binary's start-up code does with other DLLs. Both functions give nothing unless we can read its code, and
// throw ReadError.
namespace dllscope::pe {

/// The DLL names that it holds, if it calls LoadLibrary.
std::vector<StartupLoad> find_startup_loads(LinkedCode& linked, const Binary& binary);

/// The imported DLLs that it calls. Case-folded and sorted.
std::vector<std::string> find_called_dlls(LinkedCode& linked, const Binary& binary);

}  // namespace dllscope::pe
