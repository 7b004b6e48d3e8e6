#include "analyzer/pe/code/traced.hpp"

namespace dllscope::pe {
namespace {

Traced traced_integer(std::uint64_t bits) { return {Traced::integer, static_cast<std::int64_t>(bits)}; }

Traced calculate_bits(Operation operation, Traced left, std::int64_t right) {
  if (operation == Operation::bit_and && left.is(Traced::stack)) return left;  // Aligns the frame.
  // Clears a bit field in memory that was never set. Only the field matters.
  if (operation == Operation::bit_and && !left.is(Traced::integer) && right % 2 == 0) return {Traced::integer, 0};
  if (operation == Operation::bit_or && (right == -1 || right == 0xFFFFFFFF)) return {Traced::integer, right};
  if (!left.is(Traced::integer)) return {};
  if (operation == Operation::bit_and) return {Traced::integer, left.number & right};
  return {Traced::integer, operation == Operation::bit_or ? left.number | right : left.number ^ right};
}

/// For two values of which neither is an integer.
Traced calculate_places(Operation operation, Traced left, Traced right) {
  const auto are = [&](Traced::Kind one, Traced::Kind other) { return left.is(one) && right.is(other); };
  const auto operand = static_cast<std::uint64_t>(right.number);
  if (operation == Operation::subtract && are(Traced::stack, Traced::address))
    return {Traced::distance, left.plus(0 - operand).number};
  if (operation == Operation::add && (are(Traced::distance, Traced::address) || are(Traced::address, Traced::distance)))
    return {Traced::stack, left.plus(operand).number};
  return {};
}

}  // namespace

Traced Traced::plus(std::uint64_t offset) const {
  if (!is(integer) && !is(address) && !is(stack) && !is(distance)) return offset == 0 ? *this : Traced{};
  return {kind, static_cast<std::int64_t>(static_cast<std::uint64_t>(number) + offset)};
}

Traced Traced::shifted_left(std::uint8_t bits) const {
  if (bits == 0) return *this;
  return is(integer) ? traced_integer(static_cast<std::uint64_t>(number) << bits) : Traced{};
}

Traced Traced::truncated(std::size_t size) const {
  if (is(integer)) return {integer, number & ((std::int64_t{1} << (8 * size)) - 1)};
  return is(argument) ? *this : Traced{};
}

Traced calculate(Operation operation, Traced left, Traced right) {
  // A constant that replaces an argument is the exception, not the rule.
  if (operation == Operation::select) return left.is(Traced::unknown) || right.is(Traced::argument) ? right : left;
  if (operation == Operation::add && left.is(Traced::integer) && !right.is(Traced::integer))
    return right.plus(left.number);
  if (!right.is(Traced::integer)) return calculate_places(operation, left, right);
  const auto operand = static_cast<std::uint64_t>(right.number);
  if (operation == Operation::add) return left.plus(operand);
  if (operation == Operation::subtract) return left.plus(0 - operand);
  if (operation != Operation::multiply) return calculate_bits(operation, left, right.number);
  return left.is(Traced::integer) ? traced_integer(static_cast<std::uint64_t>(left.number) * operand) : Traced{};
}

}  // namespace dllscope::pe
