// The statements' loads say how the binaries that they map are bound. Any other binary is tried in the process that its
// package's import leaves behind: `a/plugins/b.dll` may rely on the folders that `import a` registers, and on the DLLs
// that it loads.
#include <algorithm>
#include <map>
#include <unordered_map>

#include "analyzer/base/paths.hpp"
#include "analyzer/loader/process.hpp"
#include "analyzer/model/module_names.hpp"
#include "rules/evidence/entry_points.hpp"
#include "rules/evidence/function_loads.hpp"
#include "rules/evidence/roles.hpp"
#include "rules/evidence/usage_builder.hpp"

namespace dllscope::rules {
namespace {

/// Each costs as much as a statement. Past this many, a DLL that exists is taken as found.
constexpr int most_trial_imports = 24;

FileId root_of(const ImportFailure& failure) {
  return failure.load ? failure.load->chain.front().resolution.file : no_file;
}

std::string top_folder(std::string_view short_path) { return fold_case(short_path.substr(0, short_path.find('/'))); }

class UsageFinder {
 public:
  UsageFinder(const Examination& analysis, const loader::Catalog& catalog, const ImportModule& import_module)
      : analysis_(&analysis),
        inventory_(analysis.inventory.get()),
        catalog_(&catalog),
        import_module_(&import_module),
        builder_(catalog) {}

  Usage find() {
    for (const Load& load : analysis_->loads) {
      if (is_private_to_a_package(load)) continue;
      loads_.push_back(&load);
      builder_.add_load(load, {.need = Need::required, .exact = is_exact(load), .load = &load});
    }
    index_packages();
    const std::vector<EntryPoint> points = entry_points(*analysis_);
    std::deque<Load> trials;
    const std::vector<FunctionLoad> function_loads = failing_function_loads(*analysis_, *import_module_, trials);
    for (const Need need : {Need::required, Need::optional, Need::idle}) {
      add_failures(need);
      for (const FunctionLoad& each : function_loads) {
        if (each.need == need)
          builder_.add_failure(*each.failure, {.need = need, .load = each.trial, .blames_call = true});
      }
      for (const EntryPoint& point : points) {
        if (point.need == need) add_entry_point(point);
      }
    }
    for (const EntryPoint& point : points) add_delay_imports(point.file);
    Usage usage = builder_.finish();
    usage.trials = std::move(trials);
    return usage;
  }

 private:
  /// The process that a binary is tried in.
  struct Setting {
    const Load* load = nullptr;
    bool exact = false;
  };

  /// Nobody imports a top-level `_core.pyd` but its package, which may first register a folder.
  [[nodiscard]] bool is_private_to_a_package(const Load& load) const {
    const ImportFailure* failure = load.fatal_failure();
    if (analysis_->statements_given || failure == nullptr || !load.statement.starts_with("import _")) return false;
    const FileId root = root_of(*failure);
    return root != no_file && std::ranges::any_of(analysis_->loads, [root](const Load& other) {
             return other.fatal_failure() == nullptr && std::ranges::count(other.images, root, &Image::file) > 0;
           });
  }

  /// Once an import has failed for another reason, the folders that its later loads search are guesswork.
  [[nodiscard]] bool is_exact(const Load& load) const {
    const ImportFailure* failure = load.fatal_failure();
    return failure == nullptr || (failure->load && builder_.overlooks_provider(failure->load->chain.back()));
  }

  void index_packages() {
    // A statement of the package's own comes before one that merely runs it on the way.
    for (const bool direct : {true, false}) {
      for (const Load* load : loads_) {
        for (const Edge& edge : load->edges) {
          const FileId file = load->nodes[edge.to].file;
          if (edge.kind != EdgeKind::python_import || file == no_file || (edge.from == statement_node) != direct)
            continue;
          by_package_.try_emplace(top_folder(inventory_->short_path(file)), load);
          by_distribution_.try_emplace(inventory_->files[file].distribution, load);
        }
      }
    }
  }

  [[nodiscard]] Setting setting_of(FileId file) const {
    if (const auto found = by_package_.find(top_folder(inventory_->short_path(file))); found != by_package_.end()) {
      return {found->second, is_exact(*found->second)};
    }
    const auto found = by_distribution_.find(inventory_->files[file].distribution);
    return {found == by_distribution_.end() ? nullptr : found->second, false};
  }

  const loader::Process& process_after(const Load* load) {
    const auto [found, is_new] = processes_.try_emplace(load, *catalog_, no_edits_);
    if (is_new && load != nullptr) found->second.restore(*load);
    return found->second;
  }

  loader::Attempt attempt(FileId file, const loader::Process& process) const {
    if (!catalog_->binaries().find(file)->is_dll) return process.attempt_program(file);
    return process.attempt_extension(file);
  }

  void add_failures(Need wanted) {
    for (const Load* load : loads_) {
      for (const ImportFailure& failure : load->failures) {
        if (!failure.load || need_of(failure, *load) != wanted) continue;
        const Occasion occasion{.need = wanted, .exact = is_exact(*load), .load = load};
        builder_.add_failure(failure, occasion);
        const FileId root = root_of(failure);
        if (root == no_file || builder_.is_bound(root)) continue;
        builder_.add_attempt(attempt(root, process_after(load)), occasion);
      }
    }
  }

  void add_entry_point(const EntryPoint& point) {
    builder_.add_use(point.file, point.need, {.where = point.imported_at});
    if (builder_.is_bound(point.file)) return;
    Setting setting = setting_of(point.file);
    const bool is_program = !catalog_->binaries().find(point.file)->is_dll;
    const loader::Attempt tried = attempt(point.file, process_after(is_program ? nullptr : setting.load));
    const bool is_doubtful = std::ranges::any_of(tried.links, [this](const Link& link) {
      return link.importer != no_file && !builder_.is_bound(link.importer) && builder_.overlooks_provider(link);
    });
    if (is_doubtful && point.need != Need::idle) {
      if (add_trial_import(point)) return;
      setting.exact = false;
    }
    if (lies_in(inventory_->short_path(point.file), Role::plugin_folder)) setting.exact = false;
    builder_.add_attempt(tried, {.need = point.need, .exact = setting.exact});
  }

  /// The module that imports an extension may register a folder first, or load a DLL. False if that stays unknown.
  bool add_trial_import(const EntryPoint& point) {
    const FileId importer = point.imported_at.file != no_file ? point.imported_at.file : point.file;
    const std::string module = importable_name(inventory_->short_path(importer));
    if (!*import_module_ || module.empty() || trial_imports_++ >= most_trial_imports) return false;
    builder_.add_load((*import_module_)(module, {}), {.need = point.need});
    return builder_.is_bound(point.file);
  }

  void add_delay_imports(FileId file) {
    for (const Import& import : catalog_->binaries().find(file)->imports) {
      if (!import.delay) continue;
      const Setting setting = setting_of(file);
      const loader::Attempt tried = process_after(setting.load).attempt_delayed(file, import);
      builder_.add_link(tried.links.front(), file, {.exact = setting.exact});
    }
  }

  const Examination* analysis_;
  const Inventory* inventory_;
  const loader::Catalog* catalog_;
  const ImportModule* import_module_;
  Edits no_edits_;
  UsageBuilder builder_;
  std::vector<const Load*> loads_;
  StringMap<const Load*> by_package_;
  std::unordered_map<DistributionId, const Load*> by_distribution_;
  std::map<const Load*, loader::Process> processes_;
  int trial_imports_ = 0;
};

}  // namespace

Usage find_usage(const Examination& analysis, const loader::Catalog& catalog, const ImportModule& import_module) {
  return UsageFinder(analysis, catalog, import_module).find();
}

}  // namespace dllscope::rules
