#include "analyzer/python/evaluator/interpreter/state.hpp"

#include <fmt/format.h>

#include "analyzer/python/evaluator/imports/world.hpp"

namespace dllscope::python {
namespace {

std::uintptr_t stack_position() {
#ifdef __GNUC__
  // Under a sanitizer, a local variable need not lie on the stack.
  return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
#else
  const char local = 0;
  return reinterpret_cast<std::uintptr_t>(&local);
#endif
}

}  // namespace

State::State(World& outside) : world(outside), builtins(heap.dict()), stack_start(stack_position()) {}

bool State::is_stack_low() const { return stack_position() + limits::stack_bytes < stack_start; }

Value State::give_up(std::string_view what) {
  world.load.diagnose(running.place, fmt::format("{}; its outcome is taken as unknown", what), false);
  return {};
}

void State::report_unfinished_loop(Place loop, std::size_t turns) {
  // Sound code has long loops too, but few that go on for this many turns and show no end.
  if (turns < limits::range_size || running.call_depth > 1) return;
  running.place = loop;
  give_up("loops for too long to follow");
}

Value State::text(std::string_view contents, Kind kind) {
  if (contents.size() > limits::text_size) return too_large();
  spend_on_text(contents.size());
  return heap.text(contents, kind);
}

}  // namespace dllscope::python
