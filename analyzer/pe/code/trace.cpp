// Finds the arguments of calls. In
//
//     lea  rbx, [name]
//     ...
//     mov  rcx, rbx
//     call [PyImport_ImportModule]
//
// the first argument is the address `name`. The code is read once, from top to bottom, so a loop shows its first turn.
// Registers travel along forward jumps, and where two paths meet, the one that knows more wins. That is a guess, and a
// good one for start-up code, in which nearly every branch only leaves on an error.
#include "analyzer/pe/code/trace.hpp"

#include <algorithm>
#include <span>
#include <string>
#include <utility>

namespace dllscope::pe {
namespace {

constexpr std::array argument_registers{rcx, rdx, r8, r9};
/// Above the space that a caller reserves for the four arguments in registers.
constexpr std::int64_t fifth_argument = 0x20;
constexpr std::int64_t sixth_argument = 0x28;
/// Where the frame pointer is taken to point if the trace has not seen it being set.
constexpr std::int64_t distant_frame = std::int64_t{1} << 40U;
constexpr std::size_t most_pending_jumps = 4096;

using Registers = std::array<Traced, xmm0>;
using Vector = std::array<Traced, 4>;

Traced offset_by(Traced value, std::uint64_t offset) {
  if (!value.is(Traced::integer) && !value.is(Traced::address) && !value.is(Traced::stack))
    return offset == 0 ? value : Traced{};
  return {value.kind, static_cast<std::int64_t>(static_cast<std::uint64_t>(value.number) + offset)};
}

Traced sum(Traced left, Traced right) {
  if (right.is(Traced::integer)) return offset_by(left, right.number);
  return left.is(Traced::integer) ? offset_by(right, left.number) : Traced{};
}

Traced product(Traced value, std::uint64_t factor) {
  return value.is(Traced::integer) ? offset_by({Traced::integer, 0}, static_cast<std::uint64_t>(value.number) * factor)
                                   : Traced{};
}

/// What is left of a value in `size` bytes.
Traced narrowed(Traced value, std::size_t size) {
  if (size >= 8) return value;
  if (value.is(Traced::integer)) return {Traced::integer, value.number & ((std::int64_t{1} << (8 * size)) - 1)};
  return value.is(Traced::argument) ? value : Traced{};
}

Traced calculate(Operation operation, Traced left, Traced right) {
  if (operation == Operation::add) return sum(left, right);
  if (!right.is(Traced::integer)) return {};
  if (operation == Operation::subtract) return offset_by(left, 0 - static_cast<std::uint64_t>(right.number));

  if (operation == Operation::bit_and && left.is(Traced::stack)) return left;  // Aligns the frame.
  // Clears a bit field in memory that was never set. Only the field matters.
  if (operation == Operation::bit_and && !left.is(Traced::integer) && right.number % 2 == 0)
    return {Traced::integer, 0};
  if (operation == Operation::bit_or && (right.number == -1 || right.number == 0xFFFFFFFF)) return right;
  if (!left.is(Traced::integer)) return {};
  if (operation == Operation::bit_and) return {Traced::integer, left.number & right.number};
  return {Traced::integer, operation == Operation::bit_or ? left.number | right.number : left.number ^ right.number};
}

class Tracer {
 public:
  Tracer(const Image& image, const TraceRequest& request)
      : image_(&image), function_(request.function), range_(request.range) {
    const TracedArguments& arguments = request.arguments;
    for (std::size_t position = 0; position < 4; ++position)
      registers_[argument_registers[position]] = arguments[position];
    registers_[rsp] = {Traced::stack, 0};
    registers_[rbp] = {Traced::stack, distant_frame};
    trace_.stack[8 + fifth_argument] = {arguments[4], 8};
    trace_.stack[8 + sixth_argument] = {arguments[5], 8};
    at_last_jump_ = registers_;
  }

  Trace run(Decoder& decoder) {
    const std::string code = image_->read_available(range_);
    for (std::size_t offset = 0; offset < code.size(); offset = end_ - range_.start) {
      const auto instruction =
          decoder.decode(std::string_view(code).substr(offset), static_cast<std::uint32_t>(range_.start + offset));
      if (!instruction || instruction->end <= range_.start + offset) break;
      join_paths(range_.start + offset);
      end_ = instruction->end;
      if (!is_stack_probe(*instruction, std::string_view(code).substr(end_ - range_.start))) execute(*instruction);
    }
    return std::move(trace_);
  }

 private:
  /// A large frame is made by `call __chkstk` and `sub rsp, rax`. That call changes no register.
  static bool is_stack_probe(const Instruction& instruction, std::string_view next) {
    return instruction.operation == Operation::call &&
           (next.starts_with("\x48\x2B\xE0") || next.starts_with("\x48\x29\xC4"));
  }

  void join_paths(std::uint64_t at) {
    const auto arriving = jumps_.extract(at);
    if (!falls_through_) registers_ = arriving ? arriving.mapped() : at_last_jump_;
    falls_through_ = true;
    if (!arriving) return;
    for (std::size_t position = 0; position < registers_.size(); ++position) {
      const Traced other = arriving.mapped()[position];
      // A constant that replaces an argument on one path is the exception, not the rule.
      const bool restores_argument = other.is(Traced::argument) && registers_[position].is(Traced::integer);
      if (registers_[position].is(Traced::unknown) || restores_argument) registers_[position] = other;
    }
  }

  void execute(const Instruction& instruction) {
    const auto& [target, source, third] = instruction.operands;
    switch (instruction.operation) {
      case Operation::move:
        return write(target, read(source));
      case Operation::conditional_move:
        return write(target, read(target).is(Traced::unknown) || read(source).is(Traced::argument) ? read(source)
                                                                                                   : read(target));
      case Operation::move_vector:
        return write_vector(target, read_vector(source));
      case Operation::join_vectors:
        return join_vectors(target, source, third.number & 3);
      case Operation::multiply:
        return write(target, product(read(source), third.number));
      case Operation::load_address:
        return write(target, place_of(source));
      case Operation::push:
        registers_[rsp] = sum(registers_[rsp], {Traced::integer, -8});
        return;
      case Operation::pop:
        registers_[rsp] = sum(registers_[rsp], {Traced::integer, 8});
        return write(target, {});
      case Operation::call:
        return call(target, 0);
      case Operation::jump:
      case Operation::branch:
        return jump(target, instruction.operation == Operation::branch);
      case Operation::stop:
        falls_through_ = false;
        return;
      case Operation::other:
        return forget(instruction.written);
      default:
        return arithmetic(instruction.operation, target, source);
    }
  }

  void arithmetic(Operation operation, const Operand& target, const Operand& source) {
    const bool clears = operation == Operation::bit_xor && target.kind == Operand::Kind::in_register &&
                        source.kind == target.kind && source.base == target.base;
    write(target, clears ? Traced{Traced::integer, 0} : calculate(operation, read(target), read(source)));
  }

  /// `pushed` is the size of a return address that is on the stack already.
  void call(const Operand& operand, std::int64_t pushed) {
    Trace::Call made{.end = end_, .reads_before = trace_.reads.size()};
    made.target = operand.kind == Operand::Kind::immediate ? Traced{Traced::address, operand.number} : read(operand);
    for (std::size_t position = 0; position < 4; ++position)
      made.arguments[position] = registers_[argument_registers[position]];
    made.arguments[4] = contents(sum(registers_[rsp], {Traced::integer, pushed + fifth_argument}), 8);
    made.arguments[5] = contents(sum(registers_[rsp], {Traced::integer, pushed + sixth_argument}), 8);
    for (const Traced value : std::span(made.arguments).first(4)) pass(value);
    made.passed_before = trace_.passed.size();
    for (const Register lost : {rcx, rdx, r8, r9, r10, r11}) registers_[lost] = {};
    registers_[rax] = {Traced::result, static_cast<std::int64_t>(trace_.calls.size())};
    trace_.calls.push_back(made);
  }

  void jump(const Operand& operand, bool conditional) {
    const auto target = static_cast<std::uint64_t>(operand.number);
    const bool direct = operand.kind == Operand::Kind::immediate;
    if (direct && target - function_.start < function_.size) {
      at_last_jump_ = registers_;
      if (target >= end_ && jumps_.size() < most_pending_jumps) jumps_.try_emplace(target, registers_);
    } else if (!conditional) {
      call(operand, 8);
    }
    falls_through_ = conditional;
  }

  void forget(std::uint32_t written) {
    for (std::size_t position = 0; position < xmm0; ++position) {
      if ((written >> position & 1U) != 0) registers_[position] = {};
      if ((written >> (xmm0 + position) & 1U) != 0) vectors_[position] = {};
    }
  }

  [[nodiscard]] Traced value_of(Register name) const {
    if (name == rip) return {Traced::address, end_};
    if (name == no_register) return {};
    return name < xmm0 ? registers_[name] : vectors_[name - xmm0][0];
  }

  [[nodiscard]] Traced place_of(const Operand& operand) const {
    if (operand.kind != Operand::Kind::memory) return {};
    const Traced place =
        offset_by(operand.base == no_register ? Traced{Traced::integer, 0} : value_of(operand.base), operand.number);
    if (operand.index == no_register) return place;
    const Traced index = value_of(operand.index);
    return sum(place, operand.scale == 1 ? index : product(index, operand.scale));
  }

  [[nodiscard]] Traced contents(Traced place, std::size_t size) const {
    if (place.is(Traced::stack)) {
      const auto found = trace_.stack.find(place.number);
      return found == trace_.stack.end() ? Traced{} : narrowed(found->second.value, size);
    }
    if (!place.is(Traced::address) || size < 8) return {};
    const std::uint32_t target = image_->pointer(place.number);
    return target != 0 ? Traced{Traced::address, target} : Traced{Traced::variable, place.number};
  }

  Traced load(Traced place, std::size_t size) {
    if (place.is(Traced::address) || place.is(Traced::stack)) trace_.reads.push_back(place);
    return contents(place, size);
  }

  void pass(Traced value) {
    if (value.is(Traced::variable)) trace_.passed.push_back(static_cast<std::uint32_t>(value.number));
  }

  void store(Traced place, Traced value, std::uint8_t size) {
    pass(value);
    if (place.is(Traced::address) && value.is(Traced::result)) {
      trace_.stores.push_back({static_cast<std::uint32_t>(place.number), static_cast<std::size_t>(value.number)});
    }
    if (place.is(Traced::stack)) trace_.stack[place.number] = {value, size};
  }

  Traced read(const Operand& operand) {
    if (operand.kind == Operand::Kind::immediate) return {Traced::integer, operand.number};
    if (operand.kind == Operand::Kind::in_register) return narrowed(value_of(operand.base), operand.size);
    return load(place_of(operand), operand.size);
  }

  void write(const Operand& operand, Traced value) {
    value = narrowed(value, operand.size);
    if (operand.kind != Operand::Kind::in_register) return store(place_of(operand), value, operand.size);
    if (operand.base < xmm0) registers_[operand.base] = value;
    write_vector(operand, {value});
  }

  static bool is_vector(const Operand& operand) {
    return operand.kind == Operand::Kind::in_register && operand.base >= xmm0 && operand.base < rip;
  }

  Vector read_vector(const Operand& operand) {
    if (is_vector(operand)) return vectors_[operand.base - xmm0];
    Vector lanes;
    for (std::size_t lane = 0; lane < lanes.size() && 8 * lane < operand.size; ++lane) {
      lanes[lane] = load(offset_by(place_of(operand), 8 * lane), 8);
    }
    return lanes;
  }

  void write_vector(const Operand& operand, const Vector& lanes) {
    if (is_vector(operand)) vectors_[operand.base - xmm0] = lanes;
    if (operand.kind != Operand::Kind::memory) return;
    for (std::size_t lane = 0; lane < lanes.size() && 8 * lane < operand.size; ++lane) {
      store(offset_by(place_of(operand), 8 * lane), lanes[lane], 8);
    }
  }

  void join_vectors(const Operand& target, const Operand& source, std::uint8_t halves) {
    if (is_vector(target)) write_vector(target, {read_vector(target)[halves % 2], read_vector(source)[halves / 2]});
  }

  const Image* image_;
  Extent function_;
  Extent range_;
  /// The address after the current instruction.
  std::uint32_t end_ = 0;
  Registers registers_;
  std::array<Vector, 16> vectors_;
  bool falls_through_ = true;
  /// The registers that forward jumps bring, by their target.
  std::map<std::uint64_t, Registers> jumps_;
  /// The best guess for code that only a backward jump reaches.
  Registers at_last_jump_;
  Trace trace_;
};

}  // namespace

TracedArguments own_arguments() {
  return {{{Traced::argument, 0},
           {Traced::argument, 1},
           {Traced::argument, 2},
           {Traced::argument, 3},
           {Traced::argument, 4},
           {Traced::argument, 5}}};
}

Trace trace_code(const Image& image, Decoder& decoder, const TraceRequest& request) {
  return Tracer(image, request).run(decoder);
}

}  // namespace dllscope::pe
