#include "analyzer/pe/paged_file.hpp"

#include <algorithm>
#include <utility>

#include "analyzer/base/units.hpp"

namespace dllscope::pe {
namespace {

constexpr std::uint64_t page_size = 16 * kib;
constexpr std::size_t most_pages = 32;

}  // namespace

void PagedFile::require(std::uint64_t offset, std::uint64_t size) const {
  if (!holds(offset, size)) throw ReadError("the file is cut short");
}

PagedFile::Page& PagedFile::page(std::uint64_t number) {
  const auto found = std::ranges::find(pages_, number, &Page::number);
  if (found != pages_.end()) return *found;
  Page fresh{.number = number};
  if (pages_.size() == most_pages) {
    const auto oldest = std::ranges::min_element(pages_, {}, &Page::last_use);
    fresh.bytes = std::move(oldest->bytes);
    pages_.erase(oldest);
  }
  fresh.bytes.resize(std::min(page_size, size_ - number * page_size));
  source_->read(number * page_size, fresh.bytes);
  // The newest page comes first, where the search finds it soonest.
  return *pages_.insert(pages_.begin(), std::move(fresh));
}

std::string_view PagedFile::peek(std::uint64_t offset) {
  require(offset, 1);
  Page& found = page(offset / page_size);
  found.last_use = ++uses_;
  return std::string_view(found.bytes).substr(offset % page_size);
}

void PagedFile::read(std::uint64_t offset, std::span<char> out) {
  require(offset, out.size());
  if (out.size() > 2 * page_size) return source_->read(offset, out);
  for (std::size_t done = 0; done < out.size();) done += peek(offset + done).copy(&out[done], out.size() - done);
}

std::string PagedFile::read(std::uint64_t offset, std::size_t size) {
  require(offset, size);
  std::string bytes(size, '\0');
  read(offset, bytes);
  return bytes;
}

}  // namespace dllscope::pe
