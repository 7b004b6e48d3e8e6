// This is no decompiler. An import statement compiles to two constants and one instruction, which is easy to find, and
// code_paths.cpp says how surely it runs. Of functions, only those are followed that the module calls by their name
// and without arguments, which is how set-up code is usually written.
#include "analyzer/python/sources/bytecode.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "analyzer/base/errors.hpp"
#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/python/sources/code_view.hpp"

namespace dllscope::python {
namespace {

using input::Marshalled;

class BytecodeReader {
 public:
  BytecodeReader(std::string_view contents, bool is_script)
      : version_(version_of_bytecode(contents)),
        values_(input::read_marshalled(contents.substr(16), version_)),
        is_script_(is_script),
        budget_((64 * contents.size()) + 4096) {}

  Bytecode read() && {
    if (values_.back().kind != Marshalled::Kind::code) throw ReadError("its bytecode holds no code");
    for (const Marshalled& value : std::span(values_).first(values_.size() - 1)) {
      if (value.kind != Marshalled::Kind::code) continue;
      const CodeView function(values_, value, version_);
      std::ranges::move(imports_in(function, false), std::back_inserter(functions_[function.own_name()]));
    }
    result_.imports = imports_in(CodeView(values_, values_.back(), version_), true);
    for (auto& [name, imports] : functions_) {
      for (BytecodeImport& import : imports) {
        Passage& passage = import.path.passage;
        passage = is_script_ ? std::max(passage, Passage::probably) : Passage::in_function;
        result_.imports.push_back(std::move(import));
      }
    }
    return std::move(result_);
  }

 private:
  /// Values can be shared, so a small file could otherwise cause any amount of work.
  void spend(std::size_t amount) {
    if (amount >= budget_) throw ReadError("its bytecode repeats its values more than the limit of 64 times");
    budget_ -= amount;
  }

  std::string keep(std::string_view text) {
    spend(text.size() + 1);
    result_.bytes += text.size() + 64;
    return std::string(text);
  }

  void note(std::map<std::string, std::uint32_t, std::less<>>& texts, std::string_view text, std::uint32_t line) {
    constexpr std::size_t longest = 260;
    if (text.empty() || text.size() > longest || text.find_first_of("\n\r\"'") != std::string_view::npos) return;
    line = std::max(line, 1U);
    const auto found = texts.find(text);
    if (found == texts.end()) {
      texts.emplace(keep(text), line);
    } else {
      found->second = std::min(found->second, line);
    }
  }

  void note_strings(const Marshalled& constant, std::uint32_t line, int depth = 0) {
    spend(1);
    if (constant.kind == Marshalled::Kind::text) note(result_.strings, constant.text, line);
    if (constant.kind != Marshalled::Kind::collection || depth > 2) return;
    for (const std::uint32_t item : constant.items) note_strings(values_[item], line, depth + 1);
  }

  void note_names(const CodeView& code, std::size_t at, bool is_module) {
    const std::uint32_t line = code.instructions()[at].line;
    // What `from` takes is no string of the source.
    if (!code.is(at + 1, Operation::import)) note_strings(code.constant_at(at), line);
    if (code.is(at, Operation::attribute) && code.name_at(at) == "modules") {
      const auto stores = [&](std::size_t next) { return code.is(next, Operation::store_item); };
      result_.registers_modules = result_.registers_modules || code.any_of(at, 10, stores);
    }
    const bool may_change =
        code.is(at, Operation::store) || (code.is(at, Operation::name) && code.is(at + 1, Operation::attribute));
    if (may_change && code.name_at(at) == "__path__") result_.registers_modules = true;
    const bool is_own_submodule = is_module && takes_submodules_ && code.is(at - 1, Operation::import_from) &&
                                  code.is(at, Operation::store) && code.name_at(at - 1) == code.name_at(at);
    if (code.is(at, Operation::store) && !is_own_submodule) result_.bound_names.insert(keep(code.name_at(at)));
  }

  BytecodeImport import_at(const CodeView& code, std::uint32_t at, CodePath path, std::uint32_t base) {
    const CodeInstruction& instruction = code.instructions()[at];
    for (std::uint32_t* position : {&path.handler, &path.resumes_at, &path.part_of})
      *position += *position == 0 ? 0 : base;
    BytecodeImport import{
        .line = instruction.line, .module = keep(code.name_at(at)), .position = base + at, .path = path};
    const std::size_t level_at = std::size_t{at} - 2;
    import.level = code.is(level_at, Operation::small_integer)
                       ? code.instructions()[level_at].argument
                       : static_cast<std::uint32_t>(code.constant_at(level_at).integer);
    for (const std::uint32_t name : code.constant_at(level_at + 1).items)
      import.names.push_back(keep(values_[name].text));
    if (std::ranges::count(import.names, "*") > 0) result_.imports_all_of_a_module = true;
    takes_submodules_ = import.level == 1 && import.module.empty();
    return import;
  }

  /// Moves the imports of the function to the place of its call.
  void inline_call(std::string_view name, const CodePath& call, std::uint32_t base,
                   std::vector<BytecodeImport>& imports) {
    const auto function = functions_.find(name);
    if (function == functions_.end()) return;
    for (BytecodeImport& import : function->second) {
      import.path.passage = std::max({import.path.passage, call.passage, Passage::probably});
      if (import.path.handler == 0 && call.handler != 0) import.path.handler = base + call.handler;
      imports.push_back(std::move(import));
    }
    functions_.erase(function);
  }

  std::vector<BytecodeImport> imports_in(const CodeView& code, bool is_module) {
    const auto size = static_cast<std::uint32_t>(code.instructions().size());
    const std::uint32_t base = std::exchange(next_position_, next_position_ + size + 1);
    const std::vector<CodePath> paths = trace_paths(code.instructions(), [&](std::uint32_t at) {
      return is_module && (code.skips_main_part(at) || (is_script_ && code.tests_for_main(at)));
    });
    note_used_names(code);
    std::vector<BytecodeImport> imports;
    for (std::uint32_t at = 0; at < size; ++at) {
      note_names(code, at, is_module);
      if (code.is(at, Operation::import)) imports.push_back(import_at(code, at, paths[at], base));
      if (is_module && code.calls_without_arguments(at)) inline_call(code.name_at(at), paths[at], base, imports);
    }
    return imports;
  }

  void note_used_names(const CodeView& code) {
    const Marshalled& object = code.object();
    spend(values_[object.items[Marshalled::instructions]].text.size() +
          values_[object.items[Marshalled::lines]].text.size() + values_[object.items.back()].text.size());
    for (std::size_t at = 0; at < code.instructions().size(); ++at) {
      if (code.is(at, Operation::name) || code.is(at, Operation::attribute))
        note(result_.used_names, code.name_at(at), code.instructions()[at].line);
    }
    // A function reads global names with other instructions, so these get its first line.
    for (const std::uint32_t name : values_[object.items[Marshalled::names]].items) {
      spend(1);
      if (!result_.used_names.contains(values_[name].text))
        note(result_.used_names, values_[name].text, static_cast<std::uint32_t>(object.integer));
    }
  }

  PythonVersion version_;
  std::vector<Marshalled> values_;
  bool is_script_;
  std::size_t budget_;
  std::uint32_t next_position_ = 0;
  /// The last import was `from . import`.
  bool takes_submodules_ = false;
  std::map<std::string_view, std::vector<BytecodeImport>> functions_;
  Bytecode result_;
};

}  // namespace

std::uint32_t Bytecode::first_use(std::initializer_list<std::string_view> names) const {
  std::uint32_t line = 0;
  for (const std::string_view name : names) {
    const auto found = used_names.find(name);
    if (found != used_names.end() && (line == 0 || found->second < line)) line = found->second;
  }
  return line;
}

std::uint32_t Bytecode::first_computed_import() const {
  return first_use({"import_module", "_import_module", "__import__", "attach", "attach_stub", "_LazyModule",
                    "LazyLoader", "spec_from_file_location", "walk_packages", "iter_modules", "ExtensionFileLoader"});
}

std::uint32_t Bytecode::first_library_load() const {
  return first_use({"CDLL", "WinDLL", "cdll", "dlopen", "LoadLibrary", "LoadLibraryExW", "load_library"});
}

bool is_bytecode_module(std::string_view path) {
  return ends_with_ignoring_case(path, ".pyc") && file_name(parent_folder(path)) != "__pycache__";
}

Bytecode read_bytecode(std::string_view contents, bool is_script) { return BytecodeReader(contents, is_script).read(); }

bool is_application_script(const Inventory& inventory, FileId file) {
  return inventory.application && std::ranges::count(inventory.application->scripts, inventory.files[file].path) > 0;
}

}  // namespace dllscope::python
