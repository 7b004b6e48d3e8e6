// Links make a folder a graph. The walk first lists all that it reaches without them, and then takes the links one by
// one. A link to a place that is listed already becomes an alias. A link to anywhere else is walked in its turn:
//
//   lib64 -> lib            an alias of each file in lib
//   pkg   -> ../checkout    walked, and listed as pkg/...
//   up    -> ..             would hold the root itself, so it is left alone
#include "analyzer/input/tree/walk.hpp"

#include <algorithm>
#include <deque>
#include <optional>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include "analyzer/base/errors.hpp"
#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/input/limits.hpp"
#include "analyzer/input/tree/file_list.hpp"
#include "analyzer/platform/files.hpp"
#include "analyzer/platform/host.hpp"

namespace dllscope::input {
namespace {

using platform::PathKind;

/// A file or folder, by its environment path and by its path on the host.
struct Place {
  std::string path;
  std::string host_path;
};

struct Listing {
  std::vector<platform::Entry> entries;
  std::string error;
};

Listing list_sorted(const std::string& host_path) {
  try {
    Listing listing{.entries = platform::list_folder(host_path)};
    std::ranges::sort(listing.entries, {}, &platform::Entry::name);
    return listing;
  } catch (const ReadError& error) {
    return {.error = error.what()};
  }
}

class Walk {
 public:
  Walk(std::string real_root, std::span<const std::string> skipped, Inventory& inventory)
      : root_(std::move(real_root)), skipped_(skipped), inventory_(&inventory) {}

  void run() {
    walk_tree({.host_path = root_});
    for (; !links_.empty() && !is_full(); links_.pop_front()) follow(links_.front().first, links_.front().second);
    sort_files(inventory_->files, [&](const File& dropped, const File& kept, FileId) {
      report(dropped.path, fmt::format("left out: Windows cannot tell it from {}", kept.path), false);
    });
    for (const auto& [path, target] : shortcuts_) add_aliases(path, target);
    std::ranges::stable_sort(inventory_->aliases, PathOrder{}, &Alias::path);
    if (is_full()) {
      report(inventory_->name, fmt::format("holds more than the limit of {}", format_count(limits::files, "file")),
             true);
    }
  }

 private:
  [[nodiscard]] bool is_full() const { return entries_ + inventory_->aliases.size() > limits::files; }

  void report(const std::string& path, std::string message, bool incomplete) {
    inventory_->diagnostics.push_back({path.empty() ? inventory_->name : path, std::move(message), incomplete});
  }

  /// Lists folders in parallel, a batch at a time, and takes in the results in a fixed order.
  void walk_tree(Place top) {
    constexpr std::size_t batch_size = 512;
    listed_.emplace(top.host_path, top.path);
    folders_.push_back(std::move(top));
    while (!folders_.empty() && !is_full()) {
      std::vector<Listing> listings(std::min(folders_.size(), batch_size));
      tbb::parallel_for(std::size_t{0}, listings.size(),
                        [&](std::size_t i) { listings[i] = list_sorted(folders_[i].host_path); });
      for (const Listing& listing : listings) {
        if (!listing.error.empty()) report(folders_.front().path, listing.error, true);
        for (const platform::Entry& entry : listing.entries) take_in(folders_.front(), entry);
        folders_.pop_front();
      }
    }
  }

  void take_in(const Place& folder, const platform::Entry& entry) {
    std::string path = join_path(folder.path, entry.name);
    if (is_skipped(path) || (++entries_, is_full())) return;
    const auto host_path = [&] { return platform::child_path(folder.host_path, entry.name); };
    const bool may_be_listed = listed_.size() > 1;
    if (entry.kind != PathKind::file && entry.kind != PathKind::folder) {
      report_unusable(path, entry);
    } else if (entry.is_link || (may_be_listed && listed_.contains(host_path()))) {
      links_.emplace_back(Place{std::move(path), host_path()}, entry);
    } else if (entry.kind == PathKind::folder) {
      folders_.push_back({std::move(path), host_path()});
    } else {
      inventory_->files.push_back({.path = std::move(path), .size = entry.size});
    }
  }

  void report_unusable(const std::string& path, const platform::Entry& entry) {
    const char* cause = entry.is_link ? "a link that leads nowhere" : "vanished during the scan";
    if (entry.kind == PathKind::special) cause = "a pipe, a socket or a device, and not a file";
    if (entry.kind == PathKind::inaccessible) cause = "cannot be accessed";
    report(path, cause, entry.kind == PathKind::inaccessible || has_binary_suffix(path));
  }

  [[nodiscard]] bool is_skipped(std::string_view path) const {
    return std::ranges::any_of(skipped_, [&](const std::string& name) { return is_within(path, name); });
  }

  /// The environment path under which a real host path is listed, if it is.
  [[nodiscard]] std::optional<std::string> listed_path(std::string_view real) const {
    for (std::string_view above = real; !above.empty(); above = parent_folder(above)) {
      if (const auto found = listed_.find(above); found != listed_.end()) {
        std::string path = join_path(found->second, path_below(real, above));
        return is_skipped(path) ? std::nullopt : std::optional(std::move(path));
      }
    }
    return std::nullopt;
  }

  void follow(const Place& link, const platform::Entry& entry) {
    const std::string real = platform::real_path(link.host_path);
    if (const std::optional<std::string> target = listed_path(real)) {
      if (!is_within(link.path, *target)) shortcuts_.emplace_back(link.path, *target);
    } else if (entry.kind == PathKind::file) {
      listed_.emplace(real, link.path);
      inventory_->files.push_back({.path = link.path, .size = entry.size});
    } else if (root_.starts_with(real.ends_with('/') ? real : real + '/')) {
      report(link.path, "not followed: it links to a folder above the scanned one", false);
    } else {
      walk_tree({link.path, real});
    }
  }

  void add_aliases(const std::string& path, const std::string& target) {
    const std::vector<File>& files = inventory_->files;
    const auto same = std::ranges::lower_bound(files, target, PathOrder{}, &File::path);
    if (same != files.end() && compare_paths(same->path, target) == 0) {
      inventory_->aliases.push_back({path, static_cast<FileId>(same - files.begin())});
    }
    for (auto [file, end] = files_under(*inventory_, target); file < end && !is_full(); ++file) {
      inventory_->aliases.push_back({join_path(path, path_below(files[file].path, target)), file});
    }
  }

  std::string root_;
  std::span<const std::string> skipped_;
  Inventory* inventory_;
  std::size_t entries_ = 0;
  std::deque<Place> folders_;
  std::deque<std::pair<Place, platform::Entry>> links_;
  /// The environment path of the root, and of each place outside it that a link brought in, by real host path.
  StringMap<std::string> listed_;
  /// Links to what is listed elsewhere, each with the environment path of its target.
  std::vector<std::pair<std::string, std::string>> shortcuts_;
};

}  // namespace

void walk_folder(const std::string& root, std::span<const std::string> skipped, Inventory& inventory) {
  Walk(platform::real_path(root), skipped, inventory).run();
}

}  // namespace dllscope::input
