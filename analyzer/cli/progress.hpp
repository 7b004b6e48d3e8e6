#pragma once

#include <chrono>
#include <mutex>
#include <string_view>

#include "analyzer/api/request.hpp"

namespace dllscope::cli {

/// One line on standard error that says what is going on. It appears only on a terminal and only in a slow run, and
/// is gone before the report comes. Safe to call from several threads.
class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void show(std::string_view text);
  /// For the library. It must not outlive this.
  api::OnProgress listener() {
    return [this](std::string_view text) { show(text); };
  }

 private:
  bool enabled_;
  bool shown_ = false;
  std::chrono::steady_clock::time_point quiet_until_;
  std::mutex mutex_;
};

}  // namespace dllscope::cli
