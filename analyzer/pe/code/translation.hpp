#pragma once

#include <cstddef>

#include "analyzer/model/binary.hpp"
#include "analyzer/pe/code/instruction.hpp"

struct cs_insn;

// From Capstone's instructions to ours. `handle` is the one that decoded them, at an address relative to the image
// base.
namespace dllscope::pe {

/// For x86 and x64. Code for x86 holds absolute addresses, which only the binary's base tells from integers.
Instruction translate_x86(std::size_t handle, const cs_insn& decoded, const Binary& binary);

Instruction translate_arm64(const cs_insn& decoded);

}  // namespace dllscope::pe
