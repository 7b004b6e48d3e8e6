// A function ends at the first return or jump that no earlier jump of its own leads past. The hard case is a plain jump
// forwards, which may be a `goto` or a call of another function that takes over the return. Only x86 has functions
// large enough for that to matter. There such a call follows the `pop` that ends the frame, and the linker's padding
// gives away the rest.
#include "analyzer/pe/code/function_end.hpp"

#include <algorithm>
#include <string>

#include "analyzer/pe/code/limits.hpp"

namespace dllscope::pe {
namespace {

constexpr std::uint64_t longest_leaf = 256;
constexpr std::uint64_t piece_size = 1024;

class FunctionEnd {
 public:
  FunctionEnd(const Image& image, std::uint32_t start)
      : image_(&image),
        is_x86_(image.binary().machine == Machine::x86),
        limit_{start, is_x86_ ? longest_trace : longest_leaf},
        end_(start) {}

  Extent find(Decoder& decoder) {
    while (const std::optional<Instruction> instruction = next(decoder)) {
      if (instruction->operation == Operation::trap && !previous_.falls_through() && is_x86_) break;
      end_ = instruction->end;
      note_targets(*instruction);
      if (!instruction->falls_through() && end_ > farthest_target_) break;
      if (instruction->operation == Operation::push) has_frame_ = true;
      if (instruction->operation != Operation::add) previous_ = *instruction;  // `add esp` may follow the last `pop`.
    }
    return {limit_.start, end_ - limit_.start};
  }

 private:
  std::optional<Instruction> next(Decoder& decoder) {
    constexpr std::size_t longest_instruction = 15;
    if (end_ + longest_instruction > piece_start_ + piece_.size()) {
      piece_start_ = end_;
      piece_ = image_->read_available({end_, std::min(piece_size, limit_.start + limit_.size - end_)});
    }
    return decoder.decode(std::string_view(piece_).substr(end_ - piece_start_), end_);
  }

  void note_targets(const Instruction& instruction) {
    if (instruction.operation == Operation::conditional_jump) extend_to(instruction.direct_target());
    if (instruction.operation != Operation::jump || !is_x86_) return;
    const bool leaves_frame = previous_.operation == Operation::pop && previous_.operands[0].base != rcx;
    if (has_frame_ && !leaves_frame) extend_to(instruction.direct_target());
  }

  void extend_to(std::uint32_t target) {
    if (target - limit_.start < limit_.size) farthest_target_ = std::max(farthest_target_, target);
  }

  const Image* image_;
  bool is_x86_;
  Extent limit_;
  std::uint32_t end_;
  std::uint32_t farthest_target_ = 0;
  Instruction previous_;
  bool has_frame_ = false;
  std::uint64_t piece_start_ = 0;
  std::string piece_;
};

}  // namespace

Extent measure_function(const Image& image, Decoder& decoder, std::uint32_t start) {
  return FunctionEnd(image, start).find(decoder);
}

}  // namespace dllscope::pe
