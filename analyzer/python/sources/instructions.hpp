#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "analyzer/input/archive/marshal.hpp"

namespace dllscope::python {

/// What an instruction of CPython does, in any version. In the order of the rows of opcodes.txt.
enum class Operation : std::uint8_t {
  extend,
  constant,
  small_integer,
  name,
  attribute,
  store,
  store_item,
  import,
  import_from,
  call,
  compare,
  prepare,
  return_value,
  raise,
  end_finally,
  guard,
  jump,
  jump_to,
  jump_back,
  branch,
  branch_to,
  if_false,
  if_true,
  if_false_to,
  if_true_to,
  other,
};

/// Decoding leaves only `jump` and `branch` of their kinds, and no `extend`.
struct CodeInstruction {
  Operation operation = Operation::other;
  /// For a branch on the truth of a value: the truth that takes it.
  std::optional<bool> taken_if;
  /// For an attribute, the position of its name. For a comparison, its place in `dis.cmp_op`.
  std::uint32_t argument = 0;
  std::uint32_t line = 0;
  // Positions of instructions.
  std::uint32_t target = 0;
  /// Where an exception leads. 0 for nowhere.
  std::uint32_t handler = 0;
};

/// The Python that wrote a .pyc file with this header. Throws ReadError unless it is one from 3.8 to 3.14.
PythonVersion version_of_bytecode(std::string_view header);

/// `values` are those that `code` refers to. Throws ReadError.
std::vector<CodeInstruction> decode_instructions(std::span<const input::Marshalled> values,
                                                 const input::Marshalled& code, PythonVersion version);

}  // namespace dllscope::python
