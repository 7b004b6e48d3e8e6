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
};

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
