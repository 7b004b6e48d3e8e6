// A library tells its version through a function of a few instructions:
//
//   zlibVersion:  lea rax, "1.3.1"        ZSTD_versionNumber:  mov eax, 10506        ilaver_:  mov [rcx], 3
//                 ret                                          ret                             mov [rdx], 12 ...
//
// So it is enough to read the code straight on, up to its first call or return.
#include "analyzer/pe/contents/exported_constants.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "analyzer/pe/code/decoder.hpp"

namespace dllscope::pe {
namespace {

constexpr int most_instructions = 48;
constexpr std::uint64_t longest_instruction = 15;
constexpr std::size_t longest_constant = 256;

/// Adds the string at the address, and the one that a pointer there leads to.
void add_texts_at(const Image& image, std::uint64_t address, ExportedConstants& constants) {
  const Binary& binary = image.binary();
  const std::uint64_t pointer =
      binary.machine == Machine::x86 ? image.number<std::uint32_t>(address) : image.number<std::uint64_t>(address);
  for (const std::uint64_t start : {address, pointer - binary.image_base}) {
    if (start >= binary.mapped_size) continue;
    if (auto text = image.string(start, longest_constant)) constants.texts.push_back(std::move(*text));
  }
}

class StraightCode {
 public:
  explicit StraightCode(const Image& image) : image_(&image) {}

  ExportedConstants read(std::uint32_t address) && {
    Decoder decoder(image_->binary());
    for (int count = 0; count < most_instructions && image_->is_code(address); ++count) {
      const auto instruction = decoder.decode(image_->read_available({address, longest_instruction}), address);
      if (!instruction || instruction->operation == Operation::call || instruction->operation == Operation::trap) break;
      if (instruction->operation == Operation::stop) {
        finish_function();
        break;
      }
      address = step(*instruction);
    }
    constants_.texts.push_back(immediates_);
    return std::move(constants_);
  }

 private:
  /// Gives the address of the next instruction, or 0.
  std::uint32_t step(const Instruction& instruction) {
    const Operand& destination = instruction.operands[0];
    const Operand& source = instruction.operands[1];
    if (instruction.operation == Operation::jump) return instruction.direct_target();
    // A test for a null argument skips the store, so going straight on meets all stores.
    if (instruction.operation == Operation::conditional_jump) has_branch_ = true;
    if (instruction.operation == Operation::load_page) {
      pages_[destination.base] = source.number;
    } else if (const std::optional<std::int64_t> address = address_in(instruction)) {
      add_texts_at(*image_, static_cast<std::uint64_t>(*address), constants_);
    }
    if (instruction.operation == Operation::move && source.kind == Operand::Kind::immediate && !source.is_address) {
      move_immediate(destination, source.number);
    } else if ((destination.kind == Operand::Kind::in_register && destination.base == rax) ||
               (instruction.written & (1U << rax)) != 0) {
      result_.reset();
    }
    return instruction.end;
  }

  /// ARM64 takes two instructions for an address: one for its page, and one that adds the rest.
  [[nodiscard]] std::optional<std::int64_t> address_in(const Instruction& instruction) const {
    const Operand& source = instruction.operands[1];
    if (source.is_address) return source.number;
    const auto page = pages_.find(source.base);
    if (page == pages_.end()) return std::nullopt;
    if (source.kind == Operand::Kind::memory) return page->second + source.number;
    if (instruction.operation == Operation::add) return page->second + instruction.operands[2].number;
    return std::nullopt;
  }

  void move_immediate(const Operand& destination, std::int64_t value) {
    const auto bits = static_cast<std::uint64_t>(value);
    const auto number = static_cast<std::uint32_t>(bits);
    if (destination.kind == Operand::Kind::in_register) {
      if (destination.base == rax) result_ = number;
      // A compiler copies a short string as numbers of eight letters each.
      for (unsigned at = 0; destination.size == sizeof bits && at < sizeof bits; ++at) {
        immediates_ += static_cast<char>(bits >> (8 * at));
      }
      return;
    }
    constexpr std::array argument_registers{rcx, rdx, r8};
    for (std::size_t at = 0; at < argument_registers.size(); ++at) {
      if (destination.base == argument_registers[at] && destination.number == 0) stored_[at] = number;
    }
  }

  void finish_function() {
    if (!has_branch_) constants_.number = result_;
    for (const std::optional<std::uint32_t> number : stored_) {
      if (number) constants_.stored_in_arguments.push_back(*number);
    }
    if (constants_.stored_in_arguments.size() < stored_.size()) constants_.stored_in_arguments.clear();
  }

  const Image* image_;
  ExportedConstants constants_;
  std::optional<std::uint32_t> result_;
  std::array<std::optional<std::uint32_t>, 3> stored_;
  std::map<Register, std::int64_t> pages_;
  std::string immediates_;
  bool has_branch_ = false;
};

}  // namespace

ExportedConstants read_exported_constants(const Image& image, std::uint32_t address) {
  ExportedConstants constants;
  if (!image.is_code(address)) {
    add_texts_at(image, address, constants);
    constants.number = image.number<std::uint32_t>(address);
  } else if (is_decodable(image.binary())) {
    constants = StraightCode(image).read(address);
  }
  return constants;
}

}  // namespace dllscope::pe
