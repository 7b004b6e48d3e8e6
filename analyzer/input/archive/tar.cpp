// A compressed tar archive can only be read from its start, while the analysis reads files in any order and on many
// threads. So its contents go end to end into one temporary file. No name from the archive ever reaches the host.
#include "analyzer/input/archive/tar.hpp"

#include <mutex>
#include <optional>
#include <system_error>
#include <utility>

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/input/limits.hpp"

namespace dllscope::input {
namespace {

/// All archives share one, so that any number of them can be held at once.
std::shared_ptr<platform::TemporaryFile> shared_spool() {
  static std::mutex mutex;
  static std::weak_ptr<platform::TemporaryFile> shared;
  const std::scoped_lock lock(mutex);
  std::shared_ptr<platform::TemporaryFile> spool = shared.lock();
  if (!spool) shared = spool = std::make_shared<platform::TemporaryFile>();
  return spool;
}

class TarMemberSource : public ByteSource {
 public:
  explicit TarMemberSource(TarMember member) : member_(std::move(member)) {}

  [[nodiscard]] std::uint64_t size() const override { return member_.size; }

  void read(std::uint64_t offset, std::span<char> out) override {
    if (offset > size() || out.size() > size() - offset) throw ReadError("the file ends too early");
    member_.spool->read(member_.offset + offset, out);
  }

 private:
  TarMember member_;
};

std::string text_of(const char* utf8, const char* raw) {
  if (utf8 != nullptr) return utf8;
  return raw != nullptr ? raw : "";
}

class TarReader {
 public:
  TarReader(ByteSource& source, std::uint64_t most_bytes) : source_(&source), most_bytes_(most_bytes) {
    archive_read_support_filter_bzip2(archive_.get());
    archive_read_support_filter_zstd(archive_.get());
    archive_read_support_format_tar(archive_.get());
    check(archive_read_open(archive_.get(), this, nullptr, supply, nullptr));
    // The source itself counts as one.
    if (archive_filter_count(archive_.get()) > 2) throw ReadError("it is compressed more than once");
  }

  std::vector<TarMember> unpack() && {
    archive_entry* entry = nullptr;
    for (std::size_t count = 1; check(archive_read_next_header(archive_.get(), &entry)) != ARCHIVE_EOF; ++count) {
      if (count > limits::files) {
        throw ReadError(fmt::format("holds more than the limit of {}", format_count(limits::files, "file")));
      }
      add(entry);
    }
    copy_links();
    return std::move(members_);
  }

 private:
  static constexpr std::size_t chunk_size = 64 * kib;

  /// No exception may pass through libarchive. This also stops headers and padding that have no end.
  static la_ssize_t supply(struct archive* handle, void* self, const void** bytes) {
    TarReader& reader = *static_cast<TarReader*>(self);
    try {
      if (std::cmp_greater(archive_filter_bytes(handle, 0), reader.most_bytes_)) reader.refuse_as_bomb();
      reader.packed_ = read_available(*reader.source_, reader.position_, chunk_size);
    } catch (const std::exception& error) {
      reader.failure_ = error.what();
      return ARCHIVE_FATAL;
    }
    reader.position_ += reader.packed_.size();
    *bytes = reader.packed_.data();
    return static_cast<la_ssize_t>(reader.packed_.size());
  }

  [[noreturn]] void refuse_as_bomb() const {
    throw ReadError(fmt::format("refused as an archive bomb: it unpacks to more than {}, the limit for its size",
                                format_size(most_bytes_)));
  }

  [[noreturn]] void fail() const {
    if (!failure_.empty()) throw ReadError(failure_);
    throw ReadError("it is damaged: " + text_of(archive_error_string(archive_.get()), "it ends too early"));
  }

  /// A warning is about a name that the host's locale cannot spell.
  int check(int status) const {
    if (status != ARCHIVE_OK && status != ARCHIVE_EOF && status != ARCHIVE_WARN) fail();
    return status;
  }

  void charge(std::uint64_t bytes) {
    if (bytes > most_bytes_ - unpacked_) refuse_as_bomb();
    unpacked_ += bytes;
  }

  void add(archive_entry* entry) {
    std::string name = text_of(archive_entry_pathname_utf8(entry), archive_entry_pathname(entry));
    const std::string hard = text_of(archive_entry_hardlink_utf8(entry), archive_entry_hardlink(entry));
    const std::string soft = text_of(archive_entry_symlink_utf8(entry), archive_entry_symlink(entry));
    name_bytes_ += name.size() + hard.size() + soft.size();
    if (name_bytes_ > limits::zip_directory) {
      throw ReadError(fmt::format("the names of its files pass the limit of {}", format_size(limits::zip_directory)));
    }
    if (!hard.empty()) {
      links_.emplace_back(name, hard);
    } else if (!soft.empty()) {
      if (!is_absolute(soft)) links_.emplace_back(name, join_path(parent_folder(name), soft));
    } else if (archive_entry_filetype(entry) == AE_IFREG) {
      const auto size = static_cast<std::uint64_t>(archive_entry_size(entry));
      charge(size);
      members_.push_back({std::move(name), spool_->reserve(size), size, spool_});
      store(members_.back());
    }
  }

  void store(const TarMember& member) {
    for (std::uint64_t done = 0; done < member.size;) {
      const std::size_t wanted = std::min<std::uint64_t>(plain_.size(), member.size - done);
      const la_ssize_t count = archive_read_data(archive_.get(), plain_.data(), wanted);
      if (count <= 0) fail();
      spool_->write(member.offset + done, {plain_.data(), static_cast<std::size_t>(count)});
      done += static_cast<std::uint64_t>(count);
    }
  }

  void copy_links() {
    if (links_.empty()) return;
    StringMap<std::size_t> positions;
    for (std::size_t at = 0; at < members_.size(); ++at) positions[normalize_path(members_[at].name).value_or("")] = at;
    for (auto& [name, target] : links_) {
      const std::optional<std::string> path = normalize_path(target);
      const auto found = path ? positions.find(*path) : positions.end();
      if (found == positions.end()) continue;
      TarMember copy = members_[found->second];
      charge(copy.size);
      positions[normalize_path(name).value_or("")] = members_.size();
      copy.name = std::move(name);
      members_.push_back(std::move(copy));
    }
  }

  ByteSource* source_;
  std::uint64_t position_ = 0;
  std::uint64_t most_bytes_;
  std::uint64_t unpacked_ = 0;
  std::uint64_t name_bytes_ = 0;
  std::string packed_;
  std::string plain_ = std::string(chunk_size, '\0');
  std::string failure_;
  std::shared_ptr<platform::TemporaryFile> spool_ = shared_spool();
  std::vector<TarMember> members_;
  /// Each link's name and target.
  std::vector<std::pair<std::string, std::string>> links_;
  std::unique_ptr<struct archive, int (*)(struct archive*)> archive_{archive_read_new(), archive_read_free};
};

}  // namespace

std::vector<TarMember> unpack_tar(ByteSource& archive, std::uint64_t most_bytes) {
  try {
    return TarReader(archive, most_bytes).unpack();
  } catch (const std::system_error& error) {
    throw ReadError("cannot be unpacked into the temporary folder: " + error.code().message());
  }
}

std::unique_ptr<ByteSource> open_tar_member(const TarMember& member) {
  return std::make_unique<TarMemberSource>(member);
}

}  // namespace dllscope::input
