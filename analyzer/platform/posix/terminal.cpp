#ifndef _WIN32

#include "analyzer/platform/terminal.hpp"

#include <cerrno>
#include <csignal>
#include <system_error>

#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "analyzer/platform/posix/output.hpp"

namespace dllscope::platform {
namespace {

int descriptor_of(Stream stream) { return stream == Stream::output ? STDOUT_FILENO : STDERR_FILENO; }

}  // namespace

int write_all(int descriptor, std::string_view text) {
  while (!text.empty()) {
    if (const ssize_t count = ::write(descriptor, text.data(), text.size()); count >= 0) {
      text.remove_prefix(count);
    } else if (errno == EAGAIN) {
      // Some CI runners hand out pipes that do not block.
      pollfd writable{.fd = descriptor, .events = POLLOUT};
      poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      return errno;
    }
  }
  return 0;
}

void prepare_terminal() {
  // A closed pipe and a file size limit then show as errors of the write, and do not end the process.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

bool is_terminal(Stream stream) { return isatty(descriptor_of(stream)) == 1; }

int terminal_width(Stream stream) {
  winsize window{};
  return ioctl(descriptor_of(stream), TIOCGWINSZ, &window) == 0 ? window.ws_col : 0;
}

bool write(Stream stream, std::string_view text) {
  const int error = write_all(descriptor_of(stream), text);
  if (error != 0 && error != EPIPE) throw std::system_error(error, std::generic_category());
  return error == 0;
}

}  // namespace dllscope::platform

#endif
