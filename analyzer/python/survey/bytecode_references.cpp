#include "analyzer/python/survey/bytecode_references.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "analyzer/python/syntax/skimmer.hpp"

namespace dllscope::python {
namespace {

ImportContext context_of(const CodePath& path) {
  if (path.passage == Passage::in_function) return ImportContext::deferred;
  return path.passage == Passage::always && path.handler == 0 ? ImportContext::unguarded : ImportContext::guarded;
}

bool could_name_module(std::string_view text) {
  return std::ranges::all_of(text, [](char letter) { return letter == '.' || syntax::is_name_character(letter); });
}

}  // namespace

WrittenImports imports_in_bytecode(const Bytecode& bytecode) {
  WrittenImports written;
  for (const BytecodeImport& import : bytecode.imports) {
    written.imports.push_back({import.line, context_of(import.path), import.level, import.module, import.names});
  }
  const std::uint32_t computed = bytecode.first_computed_import();
  if (computed != 0) written.first_computed = computed;
  for (const auto& [text, line] : bytecode.strings) {
    const std::size_t dots = text.find_first_not_of('.');
    if (dots == std::string::npos || !could_name_module(text)) continue;
    // A dotted name may go to a helper in another module. A plain word would match too much.
    if (computed == 0 && text.find('.') == std::string::npos) continue;
    written.imports.push_back({line, ImportContext::deferred, static_cast<std::uint32_t>(dots), text.substr(dots)});
  }
  return written;
}

/// The search for mentions reads source, so each string is written on a line of its own. It is not known which of them
/// goes to a loader, so all do.
std::vector<SourceMention> mentions_in_bytecode(const Bytecode& bytecode, FileId file, const BinaryNames& names) {
  std::string text;
  std::vector<std::uint32_t> lines;
  for (const auto& [string, line] : bytecode.strings) {
    std::string path = string;
    std::ranges::replace(path, '\\', '/');
    text += fmt::format("load_library('{}')\n", path);
    lines.push_back(line);
  }
  std::vector<SourceMention> mentions = names.mentions_in(file, text);
  for (SourceMention& mention : mentions) mention.where.line = lines.at(mention.where.line - 1);
  std::ranges::stable_sort(mentions, {}, &SourceMention::where);
  return mentions;
}

}  // namespace dllscope::python
