// To keep a DLL off the path from Python, every binary that links it must stay off too. So the target is widened to
// those, and every Python statement that enters that group is cut:
//
//   a.py:3 -> _one.pyd -> big.dll <- _two.pyd <- b.py:7        one action, with the edits a.py:3 and b.py:7
#include "analyzer/lazy/deferrals.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"

namespace dllscope::lazy {
namespace {

constexpr std::size_t most_edits = 24;

std::set<NodeId> with_linkers(const LoadGraph& graph, NodeId target) {
  std::set<NodeId> group{target};
  for (std::vector<NodeId> pending{target}; !pending.empty();) {
    const NodeId node = pending.back();
    pending.pop_back();
    for (const EdgeId id : graph.entering(node)) {
      const Edge& edge = graph.edge(id);
      if (is_link(edge) && group.insert(edge.from).second) pending.push_back(edge.from);
    }
  }
  return group;
}

class Deferral {
 public:
  Deferral(const LoadGraph& graph, const NameUses& uses, const Binaries& binaries, NodeId target)
      : graph_(&graph), inventory_(&graph.inventory()), uses_(&uses), binaries_(&binaries), target_(target) {}

  std::optional<Candidate> build() {
    if (!find_entries()) return std::nullopt;
    for (const EdgeId id : entries_) cut(id);
    if (candidate_.action.edits.empty() || candidate_.action.edits.size() > most_edits) return std::nullopt;
    survivors_ = candidate_.weigh(*graph_);
    drop_preloads_behind();
    if (candidate_.action.saves == 0) return std::nullopt;
    name_action();
    for (const Place statement : candidate_.edits.deferred) check_statement(statement);
    if (candidate_.action.blockers.empty()) check_modules_that_leave();
    check_preloads();
    if (is_beside_the_point()) return std::nullopt;
    advise();
    return std::move(candidate_);
  }

 private:
  /// The edges into the group from code that still runs once the group is gone.
  bool find_entries() {
    const std::set<NodeId> group = with_linkers(*graph_, target_);
    if (group.contains(statement_node)) return false;
    for (const NodeId node : group) {
      for (const EdgeId id : graph_->entering(node)) {
        if (!group.contains(graph_->edge(id).from)) entries_.push_back(id);
      }
    }
    std::set<Place> statements;
    std::vector<EdgeId> all_cut = entries_;
    for (const EdgeId id : entries_) {
      const Edge& edge = graph_->edge(id);
      if (edge.from == statement_node && edge.where.file == no_file) return false;
      if (edge.preload || !statements.insert(statement_of(edge)).second) continue;
      std::ranges::copy(graph_->made_by(statement_of(edge)), std::back_inserter(all_cut));
    }
    const Survivors running = graph_->survivors(all_cut);
    std::erase_if(entries_, [&](EdgeId id) { return !running[graph_->edge(id).from]; });
    std::ranges::sort(entries_);
    return entries_.size() <= 16 * most_edits;
  }

  void cut(EdgeId id) {
    const Edge& edge = graph_->edge(id);
    if (edge.preload) return candidate_.drop_preload(*graph_, id);
    candidate_.cut.push_back(id);
    const Place statement = statement_of(edge);
    if (statement.file == no_file) {
      return candidate_.block("compiled-import", fmt::format("compiled code in {} imports {}",
                                                             graph_->node(edge.from).name, graph_->node(edge.to).name));
    }
    if (std::ranges::count(candidate_.edits.deferred, statement) > 0) return;
    candidate_.edits.deferred.push_back(statement);
    candidate_.list_edit(full_place(statement, *inventory_));
    std::ranges::copy(graph_->made_by(statement), std::back_inserter(candidate_.cut));
  }

  /// A DLL that is dropped from a loop takes along those that the loop loads for its sake alone.
  void drop_preloads_behind() {
    if (!candidate_.edits.deferred.empty()) return;
    for (std::vector<NodeId> pending{target_}; !pending.empty();) {
      const NodeId node = pending.back();
      pending.pop_back();
      for (const EdgeId link : graph_->leaving(node)) {
        const NodeId library = graph_->edge(link).to;
        const std::span<const EdgeId> entering = graph_->entering(library);
        const auto is_spare = [&](EdgeId id) { return graph_->edge(id).preload || !survivors_[graph_->edge(id).from]; };
        if (!survivors_[library] || !std::ranges::all_of(entering, is_spare)) continue;
        for (const EdgeId id : entering) {
          if (graph_->edge(id).preload) candidate_.drop_preload(*graph_, id);
        }
        survivors_[library] = false;
        pending.push_back(library);
      }
    }
    survivors_ = candidate_.weigh(*graph_);
  }

  void name_action() {
    const auto is_import = [&](EdgeId id) { return graph_->edge(id).kind == EdgeKind::python_import; };
    Action& action = candidate_.action;
    action.kind = candidate_.edits.deferred.empty() ? ActionKind::drop_preload : ActionKind::defer_load;
    if (std::ranges::any_of(entries_, is_import)) action.kind = ActionKind::defer_import;
    std::set<NodeId> modules;
    for (const EdgeId id : entries_) {
      if (is_import(id)) modules.insert(graph_->edge(id).to);
    }
    // A DLL behind several modules names the action better than any one of them.
    if (modules.contains(target_)) modules = {target_};
    if (modules.size() > 1 && is_imported_by_the_rest(*modules.begin(), modules)) modules = {*modules.begin()};
    action.subject =
        modules.size() == 1 ? graph_->node(*modules.begin()).name : inventory_->files[graph_->node(target_).file].path;
  }

  [[nodiscard]] bool is_imported_by_the_rest(NodeId module, std::set<NodeId> modules) const {
    modules.erase(module);
    for (const EdgeId id : graph_->entering(module)) modules.erase(graph_->edge(id).from);
    return modules.empty();
  }

  /// Blocked, and mostly about the modules in front of a DLL, so that it would tell nothing of the DLL itself.
  [[nodiscard]] bool is_beside_the_point() const {
    const Action& action = candidate_.action;
    if (action.blockers.empty() || action.kind != ActionKind::defer_import ||
        graph_->node(target_).kind != NodeKind::image)
      return false;
    const File& file = inventory_->files[graph_->node(target_).file];
    return action.subject == file.path && action.saves > 2 * file.size;
  }

  void check_statement(Place place) {
    const std::string where = short_place(place, *inventory_);
    const ModuleUses* module = uses_->in_source(place.file);
    if (module == nullptr || !module->statements.contains(place.line)) {
      return candidate_.block("used-at-import",
                              fmt::format("{} needs it at once, in a condition or a definition", where));
    }
    const MovableStatement& statement = module->statements.at(place.line);
    if (statement.is_star_import) {
      return candidate_.block("star-import",
                              fmt::format("{} is a star import, which cannot move into a function", where));
    }
    if (statement.binds_nothing) return check_bare_call(place);
    for (const std::string_view name : statement.names) {
      if (const auto reader = uses_->reader_of(place.file, name, survivors_, candidate_.edits.deferred)) {
        return candidate_.block("used-at-import",
                                fmt::format("{} uses `{}` during the import", short_place(*reader, *inventory_), name));
      }
    }
    bound_names_.insert(statement.names.begin(), statement.names.end());
    can_be_lazy_ = can_be_lazy_ && statement.is_import && !statement.in_try;
    warn_of_moving(place, *module, statement);
  }

  void warn_of_moving(Place place, const ModuleUses& module, const MovableStatement& statement) {
    const std::string where = short_place(place, *inventory_);
    const bool in_package = equal_ignoring_case(file_name(inventory_->files[place.file].path), "__init__.py");
    const auto exported = std::ranges::find_if(statement.spellings, [&](std::string_view name) {
      return module.listed.contains(name) ||
             (in_package && !name.starts_with('_') && name.find('.') == std::string_view::npos);
    });
    const auto is_used = [&](std::string_view name) { return uses_->is_repeated(place.file, name); };
    if (exported != statement.spellings.end()) {
      candidate_.warn("re-export",
                      fmt::format("{} offers `{}` to users, who lose it without the __getattr__", where, *exported));
    } else if (std::ranges::none_of(statement.spellings, is_used)) {
      candidate_.warn("side-effects", fmt::format("{} never uses the name, so it may be there for its effects", where));
      check_registration(place);
    }
    if (statement.in_try)
      candidate_.warn("optional", fmt::format("{} stands in a try block, whose handler must move too", where));
    if (statement.in_with)
      candidate_.warn("with-block", fmt::format("{} stands in a with block, which must move too", where));
  }

  /// An extension that is imported and never used often hands something to other compiled code as it starts.
  void check_registration(Place place) {
    for (const EdgeId id : graph_->made_by(place)) {
      const Node& node = graph_->node(graph_->edge(id).to);
      const Binary* binary = binaries_->find(node.file);
      if (binary == nullptr || survivors_[graph_->edge(id).to] || !may_register_itself(*binary)) continue;
      candidate_.block("self-registration",
                       fmt::format("{} is imported and never used, so it probably registers itself", node.name));
    }
  }

  /// A statement whose result nobody keeps is there for its effects. Only a plain ctypes load shows what they are.
  void check_bare_call(Place place) {
    const std::string where = short_place(place, *inventory_);
    const std::span<const EdgeId> made = graph_->made_by(place);
    const auto is_plain_load = [&](EdgeId id) {
      return graph_->edge(id).kind == EdgeKind::ctypes && graph_->edge(id).where == place;
    };
    can_be_lazy_ = false;
    if (!std::ranges::all_of(made, is_plain_load)) {
      return candidate_.block("side-effects",
                              fmt::format("{} is run for its effects, which may matter at once", where));
    }
    for (const EdgeId id : made) {
      if (links_a_survivor(graph_->edge(id).to)) {
        return candidate_.block(
            "self-registration",
            fmt::format("{} keeps no handle, so the DLL probably registers itself with one that it links", where));
      }
    }
    candidate_.warn("side-effects",
                    fmt::format("{} keeps no handle, so later code may count on the DLL being there", where));
  }

  /// `import a.b` in one module also makes `a.b` work in others that only import `a`.
  void check_modules_that_leave() {
    for (NodeId id = 0; id < survivors_.size(); ++id) {
      const auto from_survivor = [&](EdgeId edge) { return survivors_[graph_->edge(edge).from]; };
      if (!graph_->leaves(id, survivors_) || std::ranges::none_of(graph_->entering(id), from_survivor)) continue;
      const std::string& module = graph_->node(id).name;
      if (const auto reader = uses_->foreign_reader(module, survivors_, candidate_.edits.deferred)) {
        return candidate_.block("used-at-import", fmt::format("{} uses {} during the import, without importing it",
                                                              short_place(*reader, *inventory_), module));
      }
    }
  }

  void check_preloads() {
    const std::vector<FileId>& dropped = candidate_.edits.dropped_preloads;
    if (dropped.empty()) return;
    if (candidate_.action.kind != ActionKind::drop_preload) {
      return candidate_.block("preload",
                              fmt::format("a preload loop loads {} anyway, and it may be found only that way",
                                          file_name(inventory_->files[dropped.front()].path)));
    }
    for (const NativeCall& call : graph_->load().native_calls) {
      if (std::ranges::count(dropped, call.image) == 0 || call.where.file == no_file) continue;
      candidate_.block("called-at-import", fmt::format("{} calls {} in it during the import",
                                                       short_place(call.where, *inventory_), call.function));
    }
    for (const Link& link : graph_->load().first_use) {
      if (std::ranges::count(dropped, link.resolution.file) == 0 || link.importer == no_file) continue;
      candidate_.warn("needed-later", fmt::format("{} asks for {} at first use, and may find it only if it is loaded",
                                                  file_name(inventory_->files[link.importer].path), link.name));
    }
    if (links_a_survivor(target_)) {
      candidate_.warn("self-registration", "nothing links it, so it may register itself with a DLL that it links");
    } else {
      candidate_.warn("needed-later", "a later import that links it must be able to find it by itself");
    }
  }

  [[nodiscard]] bool links_a_survivor(NodeId image) const {
    return std::ranges::any_of(graph_->leaving(image), [&](EdgeId id) { return survivors_[graph_->edge(id).to]; });
  }

  void advise() {
    std::vector<std::string> places;
    std::vector<std::string> names;
    Action& action = candidate_.action;
    if (action.kind == ActionKind::drop_preload) {
      for (const FileId file : candidate_.edits.dropped_preloads)
        names.emplace_back(file_name(inventory_->files[file].path));
      action.advice = fmt::format("Skip {} in the loop at {}", in_short(names),
                                  short_place(graph_->edge(entries_.front()).where, *inventory_));
      return;
    }
    for (const Place place : candidate_.edits.deferred) places.push_back(short_place(place, *inventory_));
    std::string home = bound_names_.size() == 1 ? fmt::format("the functions that use `{}`", *bound_names_.begin())
                                                : "the functions that need it";
    if (candidate_.warns_of("side-effects")) home = "the functions that need it";
    if (action.kind == ActionKind::defer_load) home = "a cached function, called by " + home;
    if (candidate_.warns_of("re-export")) home += " and a module-level __getattr__";
    const bool offers_lazy = can_be_lazy_ && !candidate_.warns_of("side-effects");
    action.advice = fmt::format("Move {} into {}{}", in_short(places), home, offers_lazy ? ", or mark it `lazy`" : "");
  }

  const LoadGraph* graph_;
  const Inventory* inventory_;
  const NameUses* uses_;
  const Binaries* binaries_;
  NodeId target_;
  std::vector<EdgeId> entries_;
  Candidate candidate_;
  Survivors survivors_;
  std::set<std::string_view> bound_names_;
  bool can_be_lazy_ = true;
};

}  // namespace

std::optional<Candidate> defer(const LoadGraph& graph, const NameUses& uses, const Binaries& binaries, NodeId target) {
  return Deferral(graph, uses, binaries, target).build();
}

}  // namespace dllscope::lazy
