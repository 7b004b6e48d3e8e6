#include "analyzer/pe/code/code.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "analyzer/pe/code/function_end.hpp"
#include "analyzer/pe/code/limits.hpp"
#include "analyzer/pe/code/x64_scan.hpp"

namespace dllscope::pe {
namespace {

constexpr std::size_t most_stubs = 4;

/// A jump back in a member of an archive inflates much of it again, so there pages are large.
Paging paging_for(const File& file) { return file.crc32 ? Paging{256 * kib, 96} : Paging{16 * kib, 256}; }

}  // namespace

Code::Code(const input::Environment& environment, const Binary& binary)
    : source_(environment.open(binary.file)),
      file_(*source_, paging_for(environment.inventory().files[binary.file])),
      image_(file_, binary),
      functions_(image_),
      decoder_(binary) {
  for (const Import& dll : binary.imports) {
    for (const ImportedSymbol& symbol : dll.symbols) slots_.try_emplace(symbol.slot, ImportedFunction{&dll, &symbol});
  }
  slots_.erase(0);
}

const ImportedFunction* Code::imported_at(std::uint32_t slot) const {
  const auto found = slots_.find(slot);
  return found == slots_.end() ? nullptr : &found->second;
}

std::uint32_t Code::call_destination(std::uint32_t address) {
  if (!image_.is_code(address)) return 0;
  const auto [found, is_new] = destinations_.try_emplace(address);
  if (is_new) found->second = follow_stubs(address);
  return found->second;
}

std::uint32_t Code::follow_stubs(std::uint32_t address) {
  for (std::size_t stub = 0; stub < most_stubs && image_.is_code(address); ++stub) {
    if (const std::optional<Extent> bounds = functions_.find(address)) return bounds->start == address ? address : 0;
    const Traced target = stub_target(address);
    if (target.is(Traced::unknown)) return address;
    address = static_cast<std::uint32_t>(target.number);
    if (target.is(Traced::variable)) return slots_.contains(address) ? address : 0;
  }
  return 0;
}

/// Where the code at `address` jumps to, if that is all it does.
Traced Code::stub_target(std::uint32_t address) {
  const std::string bytes = image_.read_available({address, 12});
  const auto first = decoder_.decode(bytes, address);
  if (!first) return {};
  const Operand& operand = first->operands[0];
  if (first->operation == Operation::jump && operand.is_address && operand.index == no_register)
    return {operand.kind == Operand::Kind::immediate ? Traced::address : Traced::variable, operand.number};
  // ARM64 needs three instructions: `adrp x16`, `ldr x16` and `br x16`.
  if (first->operation != Operation::load_page || operand.base != 16) return {};
  const Trace traced = trace({.range = {address, bytes.size()}});
  return traced.calls.empty() ? Traced{} : traced.calls.front().target;
}

Extent Code::bounds_of(std::uint32_t start) {
  const std::optional<Extent> listed = functions_.find(start);
  return listed ? Extent{start, std::min(listed->size, longest_function)} : measure_function(image_, decoder_, start);
}

/// ARM64 builds each address in a register, and x86 has no table to tell a call from bytes that look like one.
Outline Code::trace_outline(Extent bounds) {
  Trace traced = trace({bounds, bounds});
  Outline outline{.bounds = bounds, .references = std::move(traced.references)};
  for (const Trace::Call& call : traced.calls) {
    const auto target = static_cast<std::uint32_t>(call.target.number);
    if (call.target.is(Traced::address)) {
      if (const std::uint32_t callee = call_destination(target)) outline.calls.push_back({call.end, callee});
    } else if (call.target.is(Traced::variable) && (slots_.contains(target) || image_.is_variable(target))) {
      outline.calls.push_back({call.end, slots_.contains(target) ? target : 0});
    }
  }
  return outline;
}

Outline Code::outline(std::uint32_t start) {
  return is_x64() ? scan_x64_function(*this, bounds_of(start)) : trace_outline(bounds_of(start));
}

Trace Code::trace(TraceRequest request) {
  request.range.size = std::min(request.range.size, longest_trace);
  return trace_code(image_, slots_, decoder_, request);
}

}  // namespace dllscope::pe
