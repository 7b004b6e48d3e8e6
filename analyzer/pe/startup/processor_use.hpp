#pragma once

#include "analyzer/model/startup.hpp"
#include "analyzer/pe/code/code.hpp"

// Both functions search all of an x64 binary's code, and throw ReadError.
namespace dllscope::pe {

/// Whether it asks what the processor can do: with CPUID of its own, or by calling another library.
bool tests_processor(Code& code);

/// Nothing if it tests the processor.
UntestedCode find_untested_avx512(Code& code);

}  // namespace dllscope::pe
