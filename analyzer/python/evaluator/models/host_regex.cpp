// Regular expressions for the model of `re`. PCRE2 reads Python's syntax, and bounds the work of a match.
#define PCRE2_CODE_UNIT_WIDTH 8
#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <string>

#include <fmt/format.h>
#include <pcre2.h>

#include "analyzer/base/utf8.hpp"
#include "analyzer/python/evaluator/imports/world.hpp"
#include "analyzer/python/evaluator/models/builtin_call.hpp"
#include "analyzer/python/runtime/letters.hpp"

namespace dllscope::python {

class CompiledRegex {
 public:
  CompiledRegex(std::string_view pattern, std::uint32_t options) {
    int error = 0;
    PCRE2_SIZE offset = 0;
    code_.reset(
        pcre2_compile(reinterpret_cast<PCRE2_SPTR>(pattern.data()), pattern.size(), options, &error, &offset, nullptr));
  }

  /// Null if the pattern is one that PCRE2 refuses.
  [[nodiscard]] const pcre2_code* code() const { return code_.get(); }

 private:
  std::unique_ptr<pcre2_code, decltype(&pcre2_code_free)> code_{nullptr, pcre2_code_free};
};

namespace {

constexpr std::size_t longest_pattern = 8 * kib;
constexpr std::size_t longest_subject = 64 * kib;
constexpr std::uint32_t most_backtracking = 20'000;
constexpr std::uint64_t most_moves = 1'000'000;
constexpr std::uint32_t most_heap_kib = 4'096;

std::uint32_t options_for(std::int64_t flags) {
  constexpr std::array<std::pair<std::int64_t, std::uint32_t>, 4> meanings{
      {{2, PCRE2_CASELESS}, {8, PCRE2_MULTILINE}, {16, PCRE2_DOTALL}, {64, PCRE2_EXTENDED}}};
  std::uint32_t options = PCRE2_AUTO_CALLOUT | PCRE2_ALT_CIRCUMFLEX;
  for (const auto& [flag, option] : meanings) options |= (flags & flag) != 0 ? option : 0;
  return options;
}

/// The pattern as PCRE2 writes it. Nothing if it holds something that the two read differently.
std::optional<std::string> pcre2_spelling(std::string_view pattern) {
  constexpr std::string_view differing_escapes = "CEFGHIJKLMNOPQRTUVXYceghijklmopquvyz";
  std::string spelled;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    const std::string_view rest = pattern.substr(at);
    for (const std::string_view differing : {"[:", "{,", "(*", "(?|", "(?R"}) {
      if (rest.starts_with(differing) && (differing != "[:" || rest.find(":]", 2) != std::string_view::npos))
        return std::nullopt;
    }
    spelled += pattern[at];
    if (pattern[at] != '\\' || at + 1 == pattern.size()) continue;
    ++at;
    if (differing_escapes.find(pattern[at]) != std::string_view::npos) return std::nullopt;
    spelled += pattern[at] == 'Z' ? 'z' : pattern[at];
  }
  return spelled;
}

/// Of the first two arguments: the pattern and its flags.
const pcre2_code* compiled(Call& call, std::string_view subject = {}) {
  constexpr std::int64_t ascii_flag = 256;
  constexpr std::int64_t known_flags = 2 | 8 | 16 | 32 | 64 | ascii_flag;
  const std::string_view pattern = call.text(0);
  const std::int64_t flags = call.integer(1);
  if (call.gives_unknown || pattern.size() > longest_pattern || (flags & ~known_flags) != 0) return nullptr;
  const bool is_wide = call.self().is(Kind::str) && !(is_ascii(pattern) && is_ascii(subject));
  // Python counts these separators as blanks.
  const bool asks_for_blank =
      pattern.find("\\s") != std::string_view::npos || pattern.find("\\S") != std::string_view::npos;
  if (asks_for_blank && subject.find_first_of("\x1C\x1D\x1E\x1F") != std::string_view::npos) return nullptr;
  if (is_wide && (flags & ascii_flag) != 0) return nullptr;
  const std::uint32_t options = options_for(flags) | (is_wide ? PCRE2_UTF | PCRE2_UCP : 0);
  auto& slot = call.state.world.patterns[fmt::format("{} {}", options, pattern)];
  if (slot == nullptr) {
    call.state.spend(pattern.size() + 100);
    const std::optional<std::string> spelled = pcre2_spelling(pattern);
    if (!spelled) return nullptr;
    slot = std::make_shared<CompiledRegex>(*spelled, options);
  }
  return slot->code();
}

/// PCRE2's own limit starts anew at each position of a search, so its moves are counted here.
struct Effort {
  std::uint64_t moves = 0;
  std::size_t position = 0;
};

int count_move(pcre2_callout_block* block, void* counted) {
  Effort& effort = *static_cast<Effort*>(counted);
  const std::size_t position = block->current_position;
  effort.moves += 1 + ((std::max(position, effort.position) - std::min(position, effort.position)) / 8);
  effort.position = position;
  return effort.moves > most_moves ? PCRE2_ERROR_CALLOUT : 0;
}

/// The start and the end of each group of the first match, or None. The mode "advance" searches on after an empty
/// match.
Value search(Call& call) {
  const std::string_view subject = call.text_like_self(2);
  const pcre2_code* code = compiled(call, subject);
  const Kind kind = call.self().kind();
  const std::size_t start =
      letter_offset(subject, kind, static_cast<std::size_t>(std::max<std::int64_t>(call.integer(3), 0)));
  const std::string_view mode = call.text(4);
  if (code == nullptr || call.gives_unknown || subject.size() > longest_subject) return {};

  const std::unique_ptr<pcre2_match_context, decltype(&pcre2_match_context_free)> bounds(
      pcre2_match_context_create(nullptr), pcre2_match_context_free);
  pcre2_set_match_limit(bounds.get(), most_backtracking);
  pcre2_set_heap_limit(bounds.get(), most_heap_kib);
  Effort effort{.position = start};
  pcre2_set_callout(bounds.get(), count_move, &effort);
  const std::unique_ptr<pcre2_match_data, decltype(&pcre2_match_data_free)> match(
      pcre2_match_data_create_from_pattern(code, nullptr), pcre2_match_data_free);
  const std::uint32_t anchors = (mode.ends_with("match") ? PCRE2_ANCHORED : 0) |
                                (mode == "fullmatch" ? PCRE2_ENDANCHORED : 0) |
                                (mode == "advance" ? PCRE2_NOTEMPTY_ATSTART : 0);
  const int groups = pcre2_match(code, reinterpret_cast<PCRE2_SPTR>(subject.data()), subject.size(), start, anchors,
                                 match.get(), bounds.get());
  call.state.spend_operations(effort.moves);
  if (groups == PCRE2_ERROR_NOMATCH) return Value::none();
  if (groups <= 0) {
    call.state.spend(most_backtracking);
    return {};
  }
  const Value spans = call.state.heap.sequence(Kind::list);
  const std::span offsets(pcre2_get_ovector_pointer(match.get()),
                          std::size_t{2} * pcre2_get_ovector_count(match.get()));
  for (const PCRE2_SIZE offset : offsets) {
    spans.sequence()->items.push_back(Value::of_integer(
        offset == PCRE2_UNSET ? -1 : static_cast<std::int64_t>(letter_count(subject.substr(0, offset), kind))));
  }
  return spans;
}

/// The number of each named group.
Value group_numbers(Call& call) {
  const pcre2_code* code = compiled(call);
  if (code == nullptr) return {};
  std::uint32_t count = 0;
  std::uint32_t entry_size = 0;
  PCRE2_SPTR entry = nullptr;
  pcre2_pattern_info(code, PCRE2_INFO_NAMECOUNT, &count);
  pcre2_pattern_info(code, PCRE2_INFO_NAMEENTRYSIZE, &entry_size);
  pcre2_pattern_info(code, PCRE2_INFO_NAMETABLE, static_cast<void*>(&entry));
  Dict* numbers = call.state.heap.dict();
  for (; count > 0; --count, entry += entry_size) {
    numbers->set_item(call.state.text(reinterpret_cast<const char*>(entry + 2)),
                      Value::of_integer((entry[0] * 256) + entry[1]));
  }
  return numbers;
}

}  // namespace

std::span<const BuiltinFunction> host_regex() {
  static constexpr auto table =
      std::to_array<BuiltinFunction>({{"search_pattern", search}, {"group_numbers", group_numbers}});
  return table;
}

}  // namespace dllscope::python
