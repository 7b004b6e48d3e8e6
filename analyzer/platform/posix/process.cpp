#ifndef _WIN32

#include "analyzer/platform/process.hpp"

#include <array>
#include <cerrno>
#include <system_error>
#include <vector>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __APPLE__
extern "C" char** environ;
#endif

namespace dllscope::platform {
namespace {

/// Returns 0 or an `errno`.
int spawn(pid_t& child, std::vector<std::string> words, int output) {
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t at = 0; at < words.size(); ++at) pointers[at] = words[at].data();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  const int error = posix_spawn(&child, words.front().c_str(), &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

std::string read_to_end(int descriptor) {
  std::string text;
  std::array<char, 4096> buffer{};
  while (true) {
    const ssize_t count = ::read(descriptor, buffer.data(), buffer.size());
    if (count > 0) text.append(buffer.data(), count);
    if (count == 0 || (count < 0 && errno != EINTR)) return text;
  }
}

}  // namespace

Outcome run_program(const std::string& path, std::span<const std::string> arguments) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) throw std::system_error(errno, std::generic_category());
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  std::vector<std::string> words{path};
  words.insert(words.end(), arguments.begin(), arguments.end());
  pid_t child = 0;
  const int error = spawn(child, std::move(words), ends[1]);
  close(ends[1]);
  Outcome outcome{.output = read_to_end(ends[0])};
  close(ends[0]);
  if (error != 0) throw std::system_error(error, std::generic_category());
  int status = 0;
  outcome.succeeded = waitpid(child, &status, 0) == child && status == 0;
  return outcome;
}

}  // namespace dllscope::platform

#endif
