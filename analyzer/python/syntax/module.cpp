#include "analyzer/python/syntax/module.hpp"

#include <forward_list>
#include <mutex>
#include <utility>

#include "analyzer/python/syntax/encoding.hpp"
#include "analyzer/python/syntax/statement_parser.hpp"

namespace dllscope::python::syntax {

struct Module::Storage {
  /// Guards the rest, once the module is shared.
  std::mutex mutex;
  Arena arena;
  std::forward_list<Body> function_bodies;
  std::optional<Flaws> all_flaws;
};

namespace {

void add_flaws(Flaws& all, const Body& body) {
  if (!all.first_error) all.first_error = body.flaws.first_error;
  if (body.flaws.newest.minor > all.newest.minor) all.newest = body.flaws.newest;
  for (const Function* function : body.functions) {
    Arena arena;
    add_flaws(all, StatementParser::parse_function_body(*function, arena));
  }
}

}  // namespace

std::unique_ptr<const Module> Module::from_module_file(std::string bytes) {
  std::optional<SyntaxError> error;
  const std::string text = decode_source(std::move(bytes), &error);
  if (!error) error = find_text_error(text);
  std::string code = condense(text);
  normalize_line_ends(code);
  std::unique_ptr<Module> module(new Module(std::move(code)));
  module->text_error_ = std::move(error);
  return module;
}

const Flaws& Module::all_flaws() const {
  const std::scoped_lock lock(storage_->mutex);
  if (!storage_->all_flaws) add_flaws(storage_->all_flaws.emplace(Flaws{}), body_);
  return *storage_->all_flaws;
}

std::unique_ptr<const Module> Module::from_file(std::string bytes) {
  return std::unique_ptr<const Module>(new Module(decode_source(std::move(bytes))));
}

std::unique_ptr<const Module> Module::from_text(std::string text) {
  normalize_line_ends(text);
  return std::unique_ptr<const Module>(new Module(std::move(text)));
}

Module::Module(std::string text)
    : text_(std::move(text)),
      storage_(std::make_unique<Storage>()),
      body_(StatementParser::parse_module(*this, storage_->arena)) {}

Module::~Module() = default;

const Body& Module::parse_body(const Function& function) const {
  const std::scoped_lock lock(storage_->mutex);
  if (const Body* const parsed = function.parsed_body) return *parsed;
  const Body& body =
      storage_->function_bodies.emplace_front(StatementParser::parse_function_body(function, storage_->arena));
  function.parsed_body = &body;
  return body;
}

const Body& Function::body() const {
  const Body* const parsed = parsed_body;
  return parsed != nullptr ? *parsed : module->parse_body(*this);
}

}  // namespace dllscope::python::syntax
