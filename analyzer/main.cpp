#include <exception>
#include <new>

#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include "analyzer/base/errors.hpp"
#include "analyzer/base/units.hpp"
#include "analyzer/cli/command_line.hpp"
#include "analyzer/cli/output.hpp"
#include "analyzer/platform/host.hpp"
#include "analyzer/platform/terminal.hpp"

namespace dllscope::cli {
namespace {

ExitStatus run_verb(const Options& options) {
  protect_inputs(options);
  const int threads = options.jobs == 0 ? tbb::this_task_arena::max_concurrency() : static_cast<int>(options.jobs);
  const tbb::global_control parallelism(tbb::global_control::max_allowed_parallelism, threads);
  // Workers evaluate Python, so they need as much stack as the main thread has.
  const tbb::global_control stack(tbb::global_control::thread_stack_size, 8 * mib);
  return tbb::task_arena(threads).execute([&] { return options.run(options); });
}

ExitStatus run(int count, char** values) {
  try {
    platform::prepare_terminal();
    const std::variant<Options, Answer> request = parse_command_line(platform::arguments(count, values));
    if (const auto* options = std::get_if<Options>(&request)) return run_verb(*options);
    platform::write(platform::Stream::output, std::get<Answer>(request).text);
    return ExitStatus::done;
  } catch (const UsageError& error) {
    tell_user(error.what());
    return ExitStatus::wrong_usage;
  } catch (const std::bad_alloc&) {
    tell_user("out of memory");
  } catch (const std::exception& error) {
    tell_user(error.what());
  }
  return ExitStatus::incomplete;
}

}  // namespace
}  // namespace dllscope::cli

int main(int count, char** values) { return static_cast<int>(dllscope::cli::run(count, values)); }
