#include "analyzer/cli/progress.hpp"

#include <string>
#include <system_error>

#include "analyzer/base/utf8.hpp"
#include "analyzer/platform/host.hpp"
#include "analyzer/platform/terminal.hpp"

namespace dllscope::cli {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

/// Short enough for any terminal, since a line that wraps cannot be erased.
constexpr std::size_t longest = 56;

bool replace_line(std::string_view text) {
  try {
    return platform::write(platform::Stream::error, "\r\x1b[K" + printable(text).substr(0, longest));
  } catch (const std::system_error&) {
    return false;
  }
}

}  // namespace

Progress::Progress()
    : enabled_(platform::is_terminal(platform::Stream::error) && platform::environment_variable("TERM") != "dumb"),
      quiet_until_(Clock::now() + 300ms) {}

Progress::~Progress() {
  if (shown_) replace_line("");
}

void Progress::show(std::string_view text) {
  if (!enabled_) return;
  const std::scoped_lock lock(mutex_);
  if (Clock::now() < quiet_until_) return;
  quiet_until_ = Clock::now() + 50ms;
  shown_ = replace_line(text);
}

}  // namespace dllscope::cli
