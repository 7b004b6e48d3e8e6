// The format is that of CPython's Python/marshal.c. A value may refer to an earlier one, so they form a graph, which
// is kept flat. A reference to a value that is not complete is refused, so the graph has no cycle.
#include "analyzer/input/archive/marshal.hpp"

#include <limits>

#include <fmt/format.h>

#include "analyzer/base/errors.hpp"
#include "analyzer/input/byte_source.hpp"
#include "analyzer/input/limits.hpp"

namespace dllscope::input {
namespace {

class MarshalReader {
 public:
  MarshalReader(std::string_view bytes, PythonVersion version) : rest_(bytes), version_(version) {}

  std::vector<Marshalled> read() && {
    next(0);
    return std::move(values_);
  }

 private:
  using Kind = Marshalled::Kind;
  static constexpr std::uint32_t incomplete = std::numeric_limits<std::uint32_t>::max();

  std::string_view take(std::size_t count) {
    if (count > rest_.size()) throw ReadError("its marshalled data ends too early");
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  std::uint8_t take_byte() { return static_cast<std::uint8_t>(take(1).front()); }
  std::uint32_t take_word() { return number_at<std::uint32_t>(take(4), 0); }

  std::uint32_t next(std::size_t depth) {
    constexpr std::uint8_t remember_flag = 0x80;
    if (depth > limits::marshal_depth) {
      throw ReadError(fmt::format("its values nest deeper than the limit of {}", limits::marshal_depth));
    }
    if (++count_ > limits::marshalled_objects) {
      throw ReadError(fmt::format("it holds more than the limit of {}", format_count(count_ - 1, "value")));
    }
    const std::uint8_t tag = take_byte();
    const auto type = static_cast<char>(tag % remember_flag);
    if (type == 'r') return recall(take_word());
    const std::size_t slot = remembered_.size();
    if (tag >= remember_flag) remembered_.push_back(incomplete);
    Marshalled value = read_value(type, depth + 1);
    values_.push_back(std::move(value));
    const auto position = static_cast<std::uint32_t>(values_.size() - 1);
    if (tag >= remember_flag) remembered_[slot] = position;
    return position;
  }

  [[nodiscard]] std::uint32_t recall(std::uint32_t slot) const {
    if (slot >= remembered_.size() || remembered_[slot] == incomplete) {
      throw ReadError("its marshalled data refers to a value that it lacks");
    }
    return remembered_[slot];
  }

  Marshalled read_value(char type, std::size_t depth) {
    // clang-format off
    switch (type) {
      case 'N': case 'F': case 'T': case 'S': case '.': return {};
      case 'i': return {.kind = Kind::integer, .integer = static_cast<std::int32_t>(take_word())};
      case 'g': return {.text = take(8)};
      case 'y': return {.text = take(16)};
      case 'l': return read_long();
      case 's': return {.kind = Kind::bytes, .text = take(take_word())};
      case 't': case 'u': case 'a': case 'A': return {.kind = Kind::text, .text = take(take_word())};
      case 'z': case 'Z': return {.kind = Kind::text, .text = take(take_byte())};
      case ')': return read_items(take_byte(), depth);
      case '(': case '[': case '<': case '>': return read_items(take_word(), depth);
      case ':': return read_items(3, depth);
      case '{': return read_dictionary(depth);
      case 'c': return read_code(depth);
      default: throw ReadError("its marshalled data holds a value of an unknown type");
    }
    // clang-format on
  }

  /// Its sign is that of its count of 15-bit digits.
  Marshalled read_long() {
    const std::int64_t digits = static_cast<std::int32_t>(take_word());
    return {.text = take(static_cast<std::size_t>(digits < 0 ? -digits : digits) * 2)};
  }

  Marshalled read_items(std::size_t count, std::size_t depth) {
    Marshalled collection{.kind = Kind::collection};
    for (; count > 0; --count) collection.items.push_back(next(depth));
    return collection;
  }

  Marshalled read_dictionary(std::size_t depth) {
    Marshalled collection{.kind = Kind::collection};
    while (!rest_.starts_with('0')) collection.items.push_back(next(depth));
    take(1);
    return collection;
  }

  Marshalled read_code(std::size_t depth) {
    const bool has_handlers = version_ >= PythonVersion{3, 11};
    take(has_handlers ? 20 : 24);  // Counts of arguments and variables, and flags.
    Marshalled code = read_items(3, depth);
    code.kind = Kind::code;
    read_items(has_handlers ? 3 : 4, depth);  // Variables, and the file's name.
    code.items.push_back(next(depth));
    if (has_handlers) next(depth);  // The qualified name.
    code.integer = static_cast<std::int32_t>(take_word());
    code.items.push_back(next(depth));
    if (has_handlers) code.items.push_back(next(depth));
    return code;
  }

  std::string_view rest_;
  PythonVersion version_;
  std::size_t count_ = 0;
  std::vector<Marshalled> values_;
  std::vector<std::uint32_t> remembered_;
};

}  // namespace

std::vector<Marshalled> read_marshalled(std::string_view bytes, PythonVersion version) {
  return MarshalReader(bytes, version).read();
}

}  // namespace dllscope::input
