#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "analyzer/python/syntax/ast.hpp"
#include "analyzer/python/syntax/skimmer.hpp"

namespace dllscope::python::syntax {

/// Turns a file's bytes into UTF-8, by its byte order mark or its PEP 263 comment. A byte that does not fit the
/// encoding becomes U+FFFD, and sets `error` if CPython refuses it.
std::string decode_source(std::string bytes, std::optional<SyntaxError>* error = nullptr);
/// A null byte, or indentation whose meaning depends on the width of a tab. The text must end in "\n".
std::optional<SyntaxError> find_text_error(std::string_view text);

/// Ends every line, the last one too, with "\n".
void normalize_line_ends(std::string& text);

/// Appends the value of a string literal's text. `\N{NAME}` and lone surrogates give U+FFFD.
void append_unescaped(std::string& value, std::string_view text, const StringForm& form);

}  // namespace dllscope::python::syntax
