// What the models of ctypes and os ask of the Windows loader.
#include <array>

#include "analyzer/base/paths.hpp"
#include "analyzer/python/evaluator/imports/compiled_code.hpp"
#include "analyzer/python/evaluator/imports/failures.hpp"
#include "analyzer/python/evaluator/interpreter/branches.hpp"
#include "analyzer/python/evaluator/interpreter/exceptions.hpp"
#include "analyzer/python/evaluator/models/builtin_call.hpp"

namespace dllscope::python {
namespace {

// A handle is a number that is never 0, as in Windows. It tells the image.
Value handle_of(FileId image) { return Value::of_integer(std::int64_t{image} + 1); }

FileId image_of(Call& call) {
  const auto image = static_cast<FileId>(call[0].is(Kind::integer) ? call[0].integer() - 1 : no_file);
  return image < call.state.world.inventory.files.size() ? image : no_file;
}

Value load(Call& call) {
  State& state = call.state;
  const std::string_view name = call.path(0);
  const bool has_flags = call[1].is_integral();
  const auto flags = has_flags ? static_cast<std::uint32_t>(call[1].integer())
                               : loader::load_flags::search_default_dirs | loader::load_flags::search_dll_load_dir;
  if (call.gives_unknown) return {};
  ++state.effects;
  const bool is_guess = call[0].doubtful() || !has_flags;
  const Override context(state.context, is_guess ? lowered(state, Certainty::likely) : state.context);
  const std::optional<FileId> image = load_library(state, name, flags);
  return image ? handle_of(*image) : Value::of_integer(0);
}

/// GetModuleHandleW. Windows' own DLLs count as loaded.
Value loaded_handle(Call& call) {
  const loader::Attempt attempt = call.state.world.process.attempt(call.path(0), loader::load_flags::search_system32);
  return attempt.failure || !attempt.mapped.empty() ? Value::of_integer(0)
                                                    : handle_of(attempt.links.front().resolution.file);
}

Value path_of_handle(Call& call) {
  const FileId image = image_of(call);
  return image != no_file ? call.state.text(to_windows_path(call.state.world.inventory.files[image].path)) : Value{};
}

Value last_error(Call& call) {
  World& world = call.state.world;
  if (world.last_failure == Instance::no_failure) return Value::of_integer(0);
  return Value::of_integer(static_cast<int>(world.load.failure(world.last_failure).load->error));
}

Value last_exception(Call& call) {
  State& state = call.state;
  const std::uint32_t failure = state.world.last_failure;
  if (failure == Instance::no_failure) return make_exception(state, "OSError", {});
  const bool is_missing = state.world.load.failure(failure).load->error == LoadError::module_not_found;
  return exception_for(state, is_missing ? "FileNotFoundError" : "OSError", failure);
}

/// Changes where Windows searches, unless the arm that asks is to be thrown away.
template <void (loader::Process::*Change)(std::string_view)>
Value change_search(Call& call) {
  const std::string_view folder = call.path(0);
  if (call.gives_unknown || call.state.context.discards_older_than != 0) return {};
  (call.state.world.process.*Change)(folder);
  ++call.state.effects;
  return Value::none();
}

Value set_default_directories(Call& call) {
  const auto flags = static_cast<std::uint32_t>(call.integer(0));
  if (!call.gives_unknown) call.state.world.process.set_default_dll_directories(flags);
  return Value::of_integer(1);
}

}  // namespace

std::span<const BuiltinFunction> host_loader() {
  static constexpr auto table = std::to_array<BuiltinFunction>({
      {"load_library", load},
      {"loaded_handle", loaded_handle},
      {"path_of_handle", path_of_handle},
      {"exports", [](Call& call) { return call.state.heap.opaque("", image_of(call)); }},
      {"last_error", last_error},
      {"last_exception", last_exception},
      {"add_dll_directory", change_search<&loader::Process::add_dll_directory>},
      {"remove_dll_directory", change_search<&loader::Process::remove_dll_directory>},
      {"set_dll_directory", change_search<&loader::Process::set_dll_directory>},
      {"set_path_variable", change_search<&loader::Process::set_path_variable>},
      {"set_default_dll_directories", set_default_directories},
  });
  return table;
}

}  // namespace dllscope::python
