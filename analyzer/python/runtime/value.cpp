#include "analyzer/python/runtime/value.hpp"

#include <span>

#include "analyzer/python/runtime/objects.hpp"

namespace dllscope::python {
namespace {

/// Tuples can nest and share without end, so comparing looks at no more than this many of their items.
constexpr int most_items_compared = 256;

/// A longer string is no key, so that a lookup is always cheap.
constexpr std::size_t longest_key = 2048;

bool is_key_item(Value item) { return item.known() && (!item.is_string() || item.text().size() <= longest_key); }

bool same_within(Value left, Value right, int& allowance) {
  left = unwrapped(left);
  right = unwrapped(right);
  if (left.is_integral() && right.is_integral()) return left.integer() == right.integer();
  if (left.is_number() && right.is_number()) return left.as_float() == right.as_float();
  if (left.kind() != right.kind() || left.is(Kind::unknown)) return false;
  if (left.is_string()) return left.text().size() <= longest_key && left.text() == right.text();
  if (left.address() == right.address()) return true;
  if (!left.is(Kind::tuple)) return false;
  return std::ranges::equal(left.sequence()->items, right.sequence()->items, [&](Value first, Value second) {
    --allowance;
    return allowance > 0 && same_within(first, second, allowance);
  });
}

std::uint32_t hash_of_item(Value key) {
  key = unwrapped(key);
  if (key.is_string()) return syntax::Name(key.text().substr(0, longest_key)).hash();
  if (key.is(Kind::tuple)) return static_cast<std::uint32_t>(key.sequence()->items.size());
  constexpr std::uint64_t mixer = 0x9E3779B97F4A7C15;
  const std::uint64_t bits =
      key.is_number() ? std::hash<double>{}(key.as_float()) : reinterpret_cast<std::uintptr_t>(key.address());
  return static_cast<std::uint32_t>((bits * mixer) >> 32U);
}

std::span<const Value> leading_items(Value tuple) {
  const std::span<const Value> items = tuple.sequence()->items;
  return items.first(std::min<std::size_t>(items.size(), most_items_compared));
}

}  // namespace

Value unwrapped(Value value) {
  const Instance* instance = value.instance();
  return instance != nullptr && instance->payload.bound() ? instance->payload.doubted(value.doubtful()) : value;
}

Guise guise_of(Value value) {
  if (const Sequence* sequence = value.sequence()) return sequence->guise;
  return value.is(Kind::set) ? value.dict_or_set()->guise : Guise::none;
}

Value in_guise(Value container, Guise guise) {
  if (Sequence* sequence = container.sequence()) sequence->guise = guise;
  if (container.is(Kind::set)) container.dict_or_set()->guise = guise;
  return container;
}

bool same_value(Value left, Value right) {
  int allowance = most_items_compared;
  return same_within(left, right, allowance);
}

std::uint32_t hash_of(Value key) {
  key = unwrapped(key);
  if (!key.is(Kind::tuple)) return hash_of_item(key);
  std::uint32_t hash = 0;
  for (const Value item : leading_items(key)) hash = (hash * 31) + hash_of_item(item);
  return hash;
}

bool is_definite(Value key) {
  key = unwrapped(key);
  if (!key.is(Kind::tuple)) return is_key_item(key);
  return !key.sequence()->is_partial && std::ranges::all_of(leading_items(key), is_key_item);
}

Value either(Value first, Value second) {
  if (!second.bound()) return first;
  if (!first.bound()) return second;
  // Code that goes on to use an object does not expect None in its place.
  if (first.is(Kind::none) && second.is(Kind::instance)) return second.doubted();
  if (second.is(Kind::none) && first.is(Kind::instance)) return first.doubted();
  if (first.kind() != second.kind()) return {};
  if (same_value(first, second)) return first.doubted(second.doubtful());
  // Two versions of one function, class or container mostly serve the same end, so the first stands for both.
  const bool is_object = first.kind() >= Kind::list;
  return is_object ? first.doubted() : Value{};
}

}  // namespace dllscope::python
