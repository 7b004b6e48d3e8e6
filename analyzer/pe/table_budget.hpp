#pragma once

#include <atomic>
#include <cstdint>
#include <string>

#include "analyzer/model/binary.hpp"

namespace dllscope::pe {

/// Bounds the tables of all binaries together: a wheel of 1 MB can hold 200 DLLs of a million exports each. Safe to
/// call from several threads.
class TableBudget {
 public:
  void charge(const Binary& binary);
  [[nodiscard]] bool is_spent() const;
  /// The damage to give every binary once the budget is spent. Which were read until then depends on the threads, so
  /// none may be kept.
  [[nodiscard]] static std::string refusal();

 private:
  std::atomic<std::uint64_t> bytes_ = 0;
  std::atomic<std::uint64_t> imported_dlls_ = 0;
};

}  // namespace dllscope::pe
