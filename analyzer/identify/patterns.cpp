// RE2 joins a set of expressions into one automaton, which takes one step for each byte however many they are. It says
// which of them occur, but not where. So the few that do occur in a chunk are then run over it alone.
#include "analyzer/identify/patterns.hpp"

#include <algorithm>
#include <mutex>
#include <new>
#include <stdexcept>

#include <fmt/format.h>
#include <re2/re2.h>
#include <re2/set.h>

#include "analyzer/base/text.hpp"
#include "analyzer/base/units.hpp"

namespace dllscope::identify {
namespace {

RE2::Options options_for_bytes() {
  RE2::Options options(RE2::Latin1);
  options.set_dot_nl(true);
  options.set_log_errors(false);
  return options;
}

[[noreturn]] void refuse_regex(std::string_view regex, std::string_view error) {
  throw std::logic_error(fmt::format("the pattern {} is wrong: {}", regex, error));
}

const RE2& compiled_regex(std::string_view regex) {
  static std::mutex mutex;
  static StringMap<std::unique_ptr<RE2>> kept;
  const std::scoped_lock lock(mutex);
  auto found = kept.find(regex);
  if (found == kept.end()) found = kept.emplace(regex, std::make_unique<RE2>(regex, options_for_bytes())).first;
  if (!found->second->ok()) refuse_regex(regex, found->second->error());
  return *found->second;
}

/// The whole match and then its groups, or nothing.
std::vector<std::string_view> match_from(const RE2& regex, std::string_view text, std::size_t start) {
  std::vector<absl::string_view> pieces(static_cast<std::size_t>(regex.NumberOfCapturingGroups()) + 1);
  if (!regex.Match(text, start, text.size(), RE2::UNANCHORED, pieces.data(), static_cast<int>(pieces.size())))
    return {};
  return {pieces.begin(), pieces.end()};
}

}  // namespace

struct PatternSet::Compiled {
  std::vector<std::string> regexes;
  RE2::Set set;
};

PatternSet::PatternSet(const std::vector<std::string>& regexes) {
  // The automaton's states are made as the input asks for them. With less room they would be made over and over.
  RE2::Options options = options_for_bytes();
  options.set_max_mem(64 * mib);
  compiled_ = std::make_unique<Compiled>(Compiled{regexes, RE2::Set(options, RE2::UNANCHORED)});
  std::string error;
  for (const std::string& regex : regexes) {
    if (compiled_->set.Add(regex, &error) < 0) refuse_regex(regex, error);
  }
  if (!compiled_->set.Compile()) throw std::bad_alloc();
}

PatternSet::~PatternSet() = default;

std::vector<std::size_t> PatternSet::occurring_in(std::string_view bytes) const {
  std::vector<int> found;
  RE2::Set::ErrorInfo error{};
  if (!compiled_->set.Match(bytes, &found, &error) && error.kind != RE2::Set::kNoError) throw std::bad_alloc();
  std::ranges::sort(found);
  std::vector<std::size_t> positions;
  positions.reserve(found.size());
  for (const int position : found) positions.push_back(static_cast<std::size_t>(position));
  return positions;
}

void PatternSet::for_each_match(std::size_t position, const pe::Chunk& chunk,
                                const std::function<bool(Match)>& visit) const {
  const RE2& regex = compiled_regex(compiled_->regexes[position]);
  for (std::size_t from = chunk.begin; from < chunk.end;) {
    const std::vector<std::string_view> pieces = match_from(regex, chunk.bytes, from);
    if (pieces.empty()) return;
    const auto start = static_cast<std::size_t>(pieces[0].data() - chunk.bytes.data());
    if (start >= chunk.end) return;
    if (!visit({chunk.address + start, std::string(pieces[0]), {pieces.begin() + 1, pieces.end()}})) return;
    // The byte that ends one string may be the one that starts the next match.
    from = start + std::max<std::size_t>(pieces[0].size(), 2) - 1;
  }
}

std::optional<std::vector<std::string>> search_groups(std::string_view regex, std::string_view text) {
  const std::vector<std::string_view> pieces = match_from(compiled_regex(regex), text, 0);
  if (pieces.empty()) return std::nullopt;
  return std::vector<std::string>(pieces.begin() + 1, pieces.end());
}

}  // namespace dllscope::identify
