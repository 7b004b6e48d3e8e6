#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <string_view>
#include <vector>

#include "analyzer/pe/code/linked_code.hpp"

namespace dllscope::pe {

/// The functions that direct calls reach from some roots.
struct CallGraph {
  static constexpr std::uint32_t no_function = std::numeric_limits<std::uint32_t>::max();

  struct Call {
    /// The address after the instruction.
    std::uint32_t end = 0;
    /// A position in `functions`, if the walk went there.
    std::uint32_t callee = no_function;
    const ImportedFunction* imported = nullptr;
    /// It calls a function pointer in a global variable.
    bool through_variable = false;

    /// Empty unless it calls an import by name.
    [[nodiscard]] std::string_view symbol() const {
      return imported != nullptr ? imported->symbol->name : std::string_view{};
    }
  };

  struct Function {
    Code* code = nullptr;
    Extent bounds;
    /// In the order of the code.
    std::vector<Call> calls;
    std::vector<CodeReference> references;
    /// Positions in `functions`, each once.
    std::vector<std::uint32_t> callers;

    /// The first call of that import, or null.
    [[nodiscard]] const Call* find_call(std::string_view symbol) const;
    /// The call that a trace of this function saw, or null.
    [[nodiscard]] const Call* find_call(const Trace::Call& traced) const;
  };

  /// The roots come first.
  std::vector<Function> functions;
  std::size_t root_count = 0;

  /// Visits each call with its function's position, in the order in which they would first run.
  void for_each_call(const std::function<void(std::uint32_t, const Call&)>& visit) const;
};

/// Walks breadth first, so that a walk that meets its limit has the calls nearest to the roots. With `linked`, it also
/// enters other DLLs. Throws ReadError.
CallGraph walk_calls(Code& code, std::span<const std::uint32_t> roots, std::size_t most_functions,
                     LinkedCode* linked = nullptr);

}  // namespace dllscope::pe
