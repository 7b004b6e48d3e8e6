#include "analyzer/loader/process.hpp"

#include <algorithm>
#include <iterator>

#include "analyzer/base/paths.hpp"
#include "analyzer/loader/cpython.hpp"
#include "analyzer/loader/loads_by_name.hpp"
#include "analyzer/loader/resolver.hpp"
#include "analyzer/loader/suppliers.hpp"

namespace dllscope::loader {
namespace {

/// CPython searched PATH for an extension's DLLs until this version.
constexpr PythonVersion first_python_to_ignore_path{3, 8};

void append(std::vector<Link>& links, std::vector<Link> more) { std::ranges::move(more, std::back_inserter(links)); }

/// Code that loads by name finds the DLL's neighbours too: it passes a full path with this flag.
Attempt attempt_call(const Process& process, Link call) {
  return Resolver::resolve(process, std::move(call), load_flags::with_altered_search_path);
}

}  // namespace

Process::Process(const Catalog& catalog, const Edits& edits) : catalog_(&catalog), edits_(&edits) {
  const Target& target = catalog.inventory().target;
  const auto path = target.variables.find("PATH");
  set_path_variable(path == target.variables.end() ? R"(C:\Windows\System32;C:\Windows)" : path->second);
  folders_.path_folders.insert(folders_.path_folders.begin(), target.path_folders.begin(), target.path_folders.end());
  if (target.layout == Layout::conda) {
    // conda's interpreter registers these itself. An older one needs them on PATH, where activation puts them.
    std::vector<std::string>& list =
        target.python < first_python_to_ignore_path ? folders_.path_folders : folders_.added_folders;
    for (const char* folder : {"bin", "Scripts", "Library/bin", "Library/usr/bin", "Library/mingw-w64/bin"}) {
      list.push_back(to_windows_path(folder));
    }
  }
  start_interpreter();
}

void Process::start_interpreter() {
  const Target& target = catalog_->inventory().target;
  const std::optional<Application>& application = catalog_->inventory().application;
  if (application && application->is_frozen) return start_frozen(*application);
  const FileId program = catalog_->at(application ? application->program : "python.exe");
  if (target.layout != Layout::venv && program != no_file) {
    application_folder_ = "";
    interpreter_ = attempt_program(program);
    map(interpreter_);
    return;
  }
  for (const std::string& name : {python_dll_name(target), std::string("python3.dll"), std::string("python3t.dll"),
                                  std::string("vcruntime140.dll")}) {
    if (comes_with_python(name, target)) loaded_modules_.emplace(name, Resolution{.supplier = Supplier::python});
  }
}

/// The launcher makes Windows search the folder of Python's DLL, and then loads that by its path.
void Process::start_frozen(const Application& application) {
  application_folder_ = "";
  dll_directory_ = to_windows_path(application.home);
  const std::string python = join_path(application.home, python_dll_name(catalog_->inventory().target));
  interpreter_ = attempt(to_windows_path(python), load_flags::with_altered_search_path);
  map(interpreter_);
}

Attempt Process::attempt(std::string_view name, std::uint32_t flags) const {
  return Resolver::resolve(*this, {.name = std::string(name), .kind = EdgeKind::ctypes}, flags);
}

Attempt Process::attempt_extension(FileId extension) const {
  const bool searches_path = catalog_->inventory().target.python < first_python_to_ignore_path;
  return Resolver::resolve(*this, {.name = to_windows_path(catalog_->path(extension)), .kind = EdgeKind::python_import},
                           searches_path ? load_flags::with_altered_search_path
                                         : load_flags::search_default_dirs | load_flags::search_dll_load_dir);
}

Attempt Process::attempt_program(FileId program) const { return Resolver::resolve_program(*this, program); }

Attempt Process::attempt_delayed(FileId importer, const Import& import) const {
  return Resolver::resolve(*this, {.importer = importer, .name = import.name, .kind = EdgeKind::delay_import},
                           load_flags::none, &import);
}

void Process::map(const Attempt& attempt) {
  for (const FileId image : attempt.mapped) {
    if (mapped_.insert(image).second) load_order_.push_back(image);
  }
  for (const Link& link : attempt.links) {
    if (link.resolution.route == Route::none || link.resolution.route == Route::api_set) continue;
    const FileId file = link.resolution.file;
    loaded_modules_.try_emplace(fold_case(file_name(file == no_file ? link.name : catalog_->path(file))),
                                link.resolution);
  }
}

void Process::restore(const Load& load) {
  restore(load.search);
  Attempt earlier;
  for (const Edge& edge : load.edges) {
    const Node& node = load.nodes[edge.to];
    if (node.certainty == Certainty::possible) continue;
    if (node.kind == NodeKind::outside) earlier.links.push_back({.name = node.name, .resolution = edge.resolution});
    if (node.kind != NodeKind::image) continue;
    earlier.mapped.push_back(node.file);
    earlier.links.push_back({.resolution = {Supplier::environment, Route::full_path, node.file}});
  }
  map(earlier);
}

bool Process::note_first_call(const Link& call) {
  refuse_excess_calls(*catalog_, calls_made_.size());
  return calls_made_.emplace(call.importer, call.name).second;
}

std::vector<Link> Process::calls_after(const Attempt& attempt) {
  std::vector<Link> calls;
  std::unordered_set<FileId> asked;
  for (const Link& link : attempt.links) {
    const FileId library = link.resolution.file;
    if (library != no_file && asked.insert(library).second) {
      append(calls, calls_at_import(*catalog_, library, attempt.mapped));
    }
  }
  for (const FileId library : attempt.mapped) append(calls, calls_in_startup_code(*catalog_, library));
  std::erase_if(calls, [this](const Link& call) { return !note_first_call(call); });
  return calls;
}

std::vector<Link> Process::commit(const Attempt& attempt) {
  map(attempt);
  std::vector<Link> links;
  std::vector<Link> calls = calls_after(attempt);
  for (std::size_t next = 0; next < calls.size(); ++next) {
    Attempt by_name = attempt_call(*this, calls[next]);
    // Such loads are optional: the caller goes on without a DLL that does not load.
    const FileId target = by_name.links.front().resolution.file;
    if (by_name.failure || target == no_file || target == calls[next].importer) continue;
    map(by_name);
    append(calls, calls_after(by_name));
    append(links, std::move(by_name.links));
  }
  return links;
}

std::vector<Link> Process::first_use() const {
  Process later = *this;
  std::vector<Link> links;
  const auto take = [&](Attempt attempt) {
    later.map(attempt);
    append(links, std::move(attempt.links));
  };
  for (std::size_t next = 0; next < later.load_order_.size(); ++next) {
    const FileId image = later.load_order_[next];
    for (const Import& import : catalog_->binaries().find(image)->imports) {
      if (is_delayed(image, import)) take(later.attempt_delayed(image, import));
    }
    std::vector<Link> calls = calls_at_import(*catalog_, image, {});
    append(calls, calls_at_first_use(*catalog_, image));
    for (Link& call : calls) {
      if (later.note_first_call(call)) take(attempt_call(later, std::move(call)));
    }
  }
  return links;
}

bool Process::is_removed(FileId file) const { return std::ranges::binary_search(edits_->removed, file); }

bool Process::is_delayed(FileId importer, const Import& import) const {
  return import.delay || std::ranges::any_of(edits_->delayed, [&](const DelayedLink& link) {
           return (link.importer == no_file || link.importer == importer) && equal_ignoring_case(link.dll, import.name);
         });
}

void Process::import_standard_module(std::string_view module) {
  const Target& target = catalog_->inventory().target;
  if (application_folder_ || target.layout == Layout::conda) return;
  for (const std::string_view dll : dlls_of_standard_module(module, target.python)) {
    if (!loaded_modules_.contains(dll) && std::ranges::count(folders_.standard_dlls, dll) == 0) {
      folders_.standard_dlls.emplace_back(dll);
    }
  }
}

void Process::add_dll_directory(std::string_view folder) { folders_.added_folders.emplace_back(folder); }

void Process::remove_dll_directory(std::string_view folder) {
  // A folder that was added twice stays until both handles are closed.
  std::vector<std::string>& folders = folders_.added_folders;
  const auto found = std::find(folders.rbegin(), folders.rend(), folder);
  if (found != folders.rend()) folders.erase(std::next(found).base());
}

void Process::set_dll_directory(std::string_view folder) { dll_directory_ = folder; }

void Process::set_default_dll_directories(std::uint32_t flags) { default_flags_ = flags; }

std::string Process::path_variable() const { return join(folders_.path_folders, ";"); }

void Process::set_path_variable(std::string_view value) {
  folders_.path_folders.clear();
  for (std::string_view folder : split(value, ';')) {
    if (folder.size() > 1 && folder.starts_with('"') && folder.ends_with('"')) {
      folder = folder.substr(1, folder.size() - 2);
    }
    if (!folder.empty()) folders_.path_folders.emplace_back(folder);
  }
}

}  // namespace dllscope::loader
