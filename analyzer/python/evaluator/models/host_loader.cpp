// What the models of ctypes and os ask of the Windows loader.
#include <array>

#include <fmt/format.h>

#include "analyzer/base/paths.hpp"
#include "analyzer/loader/suppliers.hpp"
#include "analyzer/python/evaluator/imports/compiled_code.hpp"
#include "analyzer/python/evaluator/imports/failures.hpp"
#include "analyzer/python/evaluator/imports/gaps.hpp"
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
  if (call.gives_unknown) return note_unknown(state, GapKind::load);
  ++state.effects;
  if (state.world.unscanned.is_written(name) && state.world.file_at(name) == no_file) {
    note_gap(state, GapKind::load, "loads a library that was just written");
    return {};
  }
  if (call[0].doubtful()) note_doubtful_name(state, GapKind::load);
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

/// Whether GetProcAddress surely fails. Nothing is known of a DLL that was not scanned.
Value lacks_export(Call& call) {
  const Binary* binary = call.state.world.program.catalog().binaries().find(image_of(call));
  const std::string_view name = call.text(1);
  if (binary == nullptr || !binary->damage.empty() || binary->exports.find(name)) return Value::of_bool(false);
  // ctypes also tries the decorated names of a stdcall function, for up to 32 arguments.
  for (int bytes = 0; binary->machine == Machine::x86 && bytes < 32 * 4; bytes += 4) {
    if (binary->exports.find(fmt::format("_{}@{}", name, bytes))) return Value::of_bool(false);
  }
  return Value::of_bool(true);
}

Value export_error(Call& call) {
  State& state = call.state;
  const FileId image = image_of(call);
  const std::string name(call.text(1));
  if (image == no_file || call.gives_unknown) return {};
  const Trigger trigger = current_trigger(state, "AttributeError");
  const Link link{.name = to_windows_path(state.world.inventory.files[image].path),
                  .kind = EdgeKind::ctypes,
                  .resolution = {Supplier::environment, Route::already_loaded, image},
                  .missing_symbols = {name}};
  const bool is_guess = call[0].doubtful() || call[1].doubtful();
  const std::uint32_t failure = state.world.load.add_failure(
      {.from = trigger.from,
       .where = trigger.where,
       .message = fmt::format("AttributeError: function '{}' not found", name),
       .load = LoadFailure{LoadError::symbol_not_found, {link}},
       .caught = true,
       .certainty = trigger.certainty == Certainty::certain && !is_guess ? Certainty::certain : Certainty::possible});
  return exception_for(state, "AttributeError", failure);
}

/// Whether System32 holds the DLL.
Value is_system_dll(Call& call) {
  const std::string name = fold_case(call.text(0));
  const Supplier supplier = loader::system_supplier(name);
  const bool is_usual = supplier == Supplier::windows || supplier == Supplier::redistributable;
  return Value::of_bool(is_usual || loader::is_assumed(name, call.state.world.inventory.target));
}

/// Changes where Windows searches, unless the arm that asks is to be thrown away.
template <void (loader::Process::*Change)(std::string_view)>
Value change_search(Call& call) {
  const std::string_view folder = call.path(0);
  if (call.gives_unknown) return note_unknown(call.state, GapKind::dll_folder);
  if (call.state.context.discards_older_than != 0) {
    for (const std::string_view entry : split(folder, ';')) {
      if (std::optional<std::string> path = to_environment_path(entry))
        note_possible_dll_folder(call.state, std::move(*path), "may add a DLL folder");
    }
    return {};
  }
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
      {"lacks_export", lacks_export},
      {"export_error", export_error},
      {"is_system_dll", is_system_dll},
      {"last_error", last_error},
      {"last_exception", last_exception},
      {"add_dll_directory", change_search<&loader::Process::add_dll_directory>},
      {"remove_dll_directory", change_search<&loader::Process::remove_dll_directory>},
      {"set_dll_directory", change_search<&loader::Process::set_dll_directory>},
      {"set_working_folder", change_search<&loader::Process::set_working_folder>},
      {"set_path_variable", change_search<&loader::Process::set_path_variable>},
      {"set_default_dll_directories", set_default_directories},
  });
  return table;
}

}  // namespace dllscope::python
