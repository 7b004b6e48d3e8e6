#include "analyzer/input/archive/inflater.hpp"

#include <algorithm>

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include "analyzer/base/errors.hpp"

namespace dllscope::input {

Inflater::Inflater() : state_(std::make_unique_for_overwrite<inflate_state>()) { isal_inflate_init(state_.get()); }

// Between calls the state points at nothing, and it holds its own copy of the window.
Inflater::Inflater(const Inflater& other) : state_(std::make_unique<inflate_state>(*other.state_)) {}

Inflater& Inflater::operator=(const Inflater& other) {
  if (this != &other) *state_ = *other.state_;
  return *this;
}

Inflater::~Inflater() = default;

Inflater::Step Inflater::inflate(std::span<const char> input, std::span<char> output) {
  state_->next_in = reinterpret_cast<std::uint8_t*>(const_cast<char*>(input.data()));
  state_->avail_in = static_cast<std::uint32_t>(input.size());
  state_->next_out = reinterpret_cast<std::uint8_t*>(output.data());
  state_->avail_out = static_cast<std::uint32_t>(output.size());
  if (isal_inflate(state_.get()) != ISAL_DECOMP_OK) throw ReadError("its compressed data is damaged");
  // At the stream's end ISA-L gives back what it had read ahead, also of the input of an earlier call.
  const std::size_t unread = std::min<std::size_t>(state_->avail_in, input.size());
  return {.consumed = input.size() - unread, .produced = output.size() - state_->avail_out};
}

bool Inflater::finished() const { return state_->block_state == ISAL_BLOCK_FINISH; }

std::uint32_t extend_adler32(std::uint32_t sum, std::span<const char> bytes) {
  return isal_adler32(sum, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
}

std::uint32_t extend_crc32(std::uint32_t crc, std::span<const char> bytes) {
  return crc32_gzip_refl(crc, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
}

}  // namespace dllscope::input
