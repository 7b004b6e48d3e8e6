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

#include <bit>
#include <string>
#include <utility>

namespace dllscope::pe {
namespace {

/// Where the frame pointer is taken to point if the trace has not seen it being set.
constexpr std::int64_t distant_frame = std::int64_t{1} << 40U;
constexpr std::size_t most_pending_jumps = 4096;

class Tracer {
 public:
  Tracer(const Image& image, const ImportSlots& slots, const TraceRequest& request)
      : image_(&image),
        slots_(&slots),
        convention_(&calling_convention(image.binary().machine)),
        word_(image.pointer_size()),
        function_(request.function),
        range_(request.range) {
    stack_pointer() = {Traced::stack, 0};
    registers_[convention_->frame_pointer] = {Traced::stack, distant_frame};
    for (std::size_t position = 0; position < convention_->argument_count; ++position) {
      const Register name = convention_->argument_registers[position];
      if (name != no_register) registers_[name] = request.arguments[position];
      if (name == no_register)
        trace_.stack[convention_->return_address_size + word_ * position] = {request.arguments[position], word_};
    }
    at_last_jump_ = registers_;
  }

  Trace run(Decoder& decoder) {
    const std::string bytes = image_->read_available(range_);
    const auto code_from = [&](std::uint64_t address) {
      return std::string_view(bytes).substr(address - range_.start);
    };
    end_ = static_cast<std::uint32_t>(range_.start);
    while (const std::optional<Instruction> instruction = decoder.decode(code_from(end_), end_)) {
      join_paths(end_);
      end_ = instruction->end;
      const auto helper = instruction->operation == Operation::call
                              ? frame_helper(*image_, *instruction, code_from(end_))
                              : std::nullopt;
      execute(helper ? *helper : *instruction);
      if (instruction->writeback != 0) write_back(*instruction);
      falls_through_ = instruction->falls_through();
    }
    return std::move(trace_);
  }

 private:
  using Registers = std::array<Traced, first_vector>;
  /// A vector is four words: an `ymm` register on x64, and an `xmm` register on x86.
  using Lanes = std::array<Traced, 4>;

  Traced& stack_pointer() { return registers_[convention_->stack_pointer]; }

  void join_paths(std::uint64_t at) {
    const auto arriving = jumps_.extract(at);
    if (!falls_through_) registers_ = arriving ? arriving.mapped() : at_last_jump_;
    if (!arriving) return;
    for (std::size_t position = 0; position < registers_.size(); ++position) {
      const Traced other = arriving.mapped()[position];
      // A constant that replaces an argument on one path is the exception, not the rule.
      const bool restores_argument = other.is(Traced::argument) && registers_[position].is(Traced::integer);
      if (registers_[position].is(Traced::unknown) || restores_argument) registers_[position] = other;
    }
  }

  void execute(const Instruction& instruction) {
    const auto& [first, second, third] = instruction.operands;
    switch (instruction.operation) {
      case Operation::move:
        return write(first, read(second));
      case Operation::move_vector:
        return write_vector(first, read_vector(second));
      case Operation::load_address:
        return write(first, refer_to(place_of(second)));
      case Operation::load_page:
        return write(first, place_of(second));
      case Operation::load_pair:
      case Operation::store_pair:
        return move_pair(instruction);
      case Operation::join_vectors:
        return join_vectors(first, second, static_cast<std::size_t>(third.number & 3));
      case Operation::push:
        return push(first);
      case Operation::pop:
        return pop(first);
      case Operation::call:
        return call(first, 0);
      case Operation::jump:
      case Operation::conditional_jump:
        return jump(instruction);
      case Operation::stop:
      case Operation::trap:
      case Operation::cpuid:
      case Operation::other:
        return forget(instruction.written);
      default:
        return write(first, result_of(instruction.operation, second, third));
    }
  }

  Traced result_of(Operation operation, const Operand& left, const Operand& right) {
    const bool is_same_register =
        left.kind == Operand::Kind::in_register && right.kind == left.kind && right.base == left.base;
    if (operation == Operation::bit_xor && is_same_register) return {Traced::integer, 0};
    const Traced left_value = read(left);
    const Traced value = calculate(operation, left_value, read(right));
    // ARM64 takes an address by adding to that of its page.
    return operation == Operation::add ? refer_to(value) : value;
  }

  // Only 32-bit code passes values this way. Other code saves registers, and gets back what it did not know.
  void push(const Operand& operand) {
    const Traced value = word_ == 4 ? read(operand) : Traced{};
    stack_pointer() = stack_pointer().plus(std::uint64_t{0} - word_);
    if (word_ == 4) store(stack_pointer(), value, word_);
  }

  void pop(const Operand& operand) {
    const Traced value = word_ == 4 ? contents(stack_pointer(), word_) : Traced{};
    stack_pointer() = stack_pointer().plus(word_);
    write(operand, value);
  }

  void move_pair(const Instruction& instruction) {
    const auto& [first, second, memory] = instruction.operands;
    Operand next = memory;
    next.number += memory.size;
    if (instruction.operation == Operation::store_pair) {
      write_vector(memory, read_vector(first));
      return write_vector(next, read_vector(second));
    }
    const std::array values{read_vector(memory), read_vector(next)};  // The first target may be the base register.
    write_vector(first, values[0]);
    write_vector(second, values[1]);
  }

  void write_back(const Instruction& instruction) {
    for (const Operand& operand : instruction.operands) {
      if (operand.kind == Operand::Kind::memory && operand.base < first_vector)
        registers_[operand.base] = registers_[operand.base].plus(instruction.writeback);
    }
  }

  /// `pushed` is the size of a return address that is on the stack already.
  void call(const Operand& operand, std::uint64_t pushed) {
    Trace::Call made{.end = end_, .reads_before = trace_.reads.size()};
    made.target = operand.kind == Operand::Kind::immediate ? Traced{Traced::address, operand.number} : read(operand);
    for (std::size_t position = 0; position < convention_->argument_count; ++position) {
      const Register name = convention_->argument_registers[position];
      if (name != no_register) pass(registers_[name]);
      made.arguments[position] =
          name != no_register ? registers_[name] : contents(stack_pointer().plus(pushed + word_ * position), word_);
    }
    made.passed_before = trace_.passed.size();
    forget(convention_->destroyed);
    registers_[convention_->result] = {Traced::result, static_cast<std::int64_t>(trace_.calls.size())};
    trace_.calls.push_back(made);
  }

  void jump(const Instruction& instruction) {
    const std::uint32_t target = instruction.direct_target();
    if (target != 0 && target - function_.start < function_.size) {
      at_last_jump_ = registers_;
      if (target >= end_ && jumps_.size() < most_pending_jumps) jumps_.try_emplace(target, registers_);
    } else if (instruction.operation == Operation::jump) {
      call(instruction.operands[0], convention_->return_address_size);
    }
  }

  void forget(std::uint64_t names) {
    for (; names != 0; names &= names - 1) {
      const int name = std::countr_zero(names);
      if (name < first_vector) registers_[name] = {};
      if (name >= first_vector) vectors_[name - first_vector] = {};
    }
  }

  [[nodiscard]] Traced value_of(Register name) const {
    if (name == no_register) return {};
    return name < first_vector ? registers_[name] : vectors_[name - first_vector][0];
  }

  static Traced number_of(const Operand& operand) {
    return {operand.is_address ? Traced::address : Traced::integer, operand.number};
  }

  [[nodiscard]] Traced place_of(const Operand& operand) const {
    if (operand.kind != Operand::Kind::memory) return {};
    Traced place = number_of(operand);
    if (operand.base != no_register) place = calculate(Operation::add, value_of(operand.base), place);
    if (operand.index == no_register) return place;
    return calculate(Operation::add, place, value_of(operand.index).shifted_left(operand.shift));
  }

  [[nodiscard]] Traced narrowed(Traced value, std::size_t size) const {
    return size >= word_ ? value : value.truncated(size);
  }

  [[nodiscard]] Traced contents(Traced place, std::size_t size) const {
    if (place.is(Traced::stack)) {
      const auto found = trace_.stack.find(place.number);
      return found == trace_.stack.end() ? Traced{} : narrowed(found->second.value, size);
    }
    if (!place.is(Traced::address)) return {};
    const bool may_be_literal =
        size >= 4 && image_->binary().machine == Machine::arm64 && image_->is_code(place.number);
    if (size < word_ && !may_be_literal) return {};
    // The slot of a delayed import points at code until its first call.
    const bool is_slot = slots_->contains(static_cast<std::uint32_t>(place.number));
    if (const std::uint32_t target = is_slot || size < word_ ? 0 : image_->pointer(place.number))
      return {Traced::address, target};
    if (!may_be_literal || is_slot) return {Traced::variable, place.number};
    return narrowed({Traced::integer, static_cast<std::int64_t>(image_->number<std::uint64_t>(place.number))}, size);
  }

  Traced load(Traced place, std::size_t size) {
    if (place.is(Traced::address) || place.is(Traced::stack)) trace_.reads.push_back(place);
    return contents(place, size);
  }

  Traced refer_to(Traced value) {
    if (value.is(Traced::address) && static_cast<std::uint64_t>(value.number) < image_->binary().mapped_size)
      trace_.references.push_back({end_, static_cast<std::uint32_t>(value.number)});
    return value;
  }

  void pass(Traced value) {
    if (value.is(Traced::variable)) trace_.passed.push_back(static_cast<std::uint32_t>(value.number));
  }

  void store(Traced place, Traced value, std::uint8_t size) {
    pass(value);
    if (place.is(Traced::address) && value.is(Traced::result))
      trace_.stores.push_back({static_cast<std::uint32_t>(place.number), static_cast<std::size_t>(value.number)});
    if (place.is(Traced::stack)) trace_.stack[place.number] = {value, size};
  }

  Traced read(const Operand& operand) {
    if (operand.kind == Operand::Kind::immediate) return refer_to(number_of(operand));
    if (operand.kind != Operand::Kind::in_register) return load(place_of(operand), operand.size);
    return narrowed(value_of(operand.base), operand.size).shifted_left(operand.shift);
  }

  void write(const Operand& operand, Traced value) {
    value = narrowed(value, operand.size);
    if (operand.kind == Operand::Kind::immediate) return;  // ARM64's zero register.
    if (operand.kind != Operand::Kind::in_register) return store(place_of(operand), value, operand.size);
    if (operand.base < first_vector) registers_[operand.base] = value;
    if (operand.is_vector()) vectors_[operand.base - first_vector] = {value};
  }

  /// Any other operand of one word is a vector of one lane.
  Lanes read_vector(const Operand& operand) {
    if (operand.is_vector()) return vectors_[operand.base - first_vector];
    if (operand.kind == Operand::Kind::immediate) return {number_of(operand), number_of(operand)};
    if (operand.size <= word_) return {read(operand)};
    const Traced place = refer_to(place_of(operand));
    Lanes lanes;
    for (std::size_t lane = 0; lane < lanes.size() && word_ * lane < operand.size; ++lane)
      lanes[lane] = load(place.plus(word_ * lane), word_);
    return lanes;
  }

  void write_vector(const Operand& operand, const Lanes& lanes) {
    if (operand.size <= word_) return write(operand, lanes[0]);
    if (operand.is_vector()) vectors_[operand.base - first_vector] = lanes;
    if (operand.kind != Operand::Kind::memory) return;
    for (std::size_t lane = 0; lane < lanes.size() && word_ * lane < operand.size; ++lane)
      store(place_of(operand).plus(word_ * lane), lanes[lane], word_);
  }

  void join_vectors(const Operand& target, const Operand& source, std::size_t halves) {
    if (target.is_vector()) write_vector(target, {read_vector(target)[halves % 2], read_vector(source)[halves / 2]});
  }

  const Image* image_;
  const ImportSlots* slots_;
  const CallingConvention* convention_;
  /// The size of a pointer.
  std::uint8_t word_;
  Extent function_;
  Extent range_;
  /// The address after the current instruction.
  std::uint32_t end_ = 0;
  Registers registers_;
  std::array<Lanes, no_register - first_vector> vectors_;
  bool falls_through_ = true;
  /// The registers that forward jumps bring, by their target.
  std::map<std::uint64_t, Registers> jumps_;
  /// The best guess for code that only a backward jump reaches.
  Registers at_last_jump_;
  Trace trace_;
};

}  // namespace

TracedArguments own_arguments() {
  TracedArguments arguments;
  for (std::size_t position = 0; position < arguments.size(); ++position)
    arguments[position] = {Traced::argument, static_cast<std::int64_t>(position)};
  return arguments;
}

Trace trace_code(const Image& image, const ImportSlots& slots, Decoder& decoder, const TraceRequest& request) {
  return Tracer(image, slots, request).run(decoder);
}

}  // namespace dllscope::pe
