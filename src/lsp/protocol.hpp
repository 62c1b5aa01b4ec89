// The Language Server Protocol's framing, addresses and positions.
#pragma once

#include <cstdio>
#include <optional>
#include <stdexcept>
#include <string>

#include <nlohmann/json.hpp>

#include "base/source.hpp"

namespace fsmcheck::lsp {

using Json = nlohmann::json;

/// A request that cannot be met. The editor shows `what()`.
class Refusal : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The next message, which is discarded if it is not JSON. Nothing at the end of the input.
std::optional<Json> readMessage(std::FILE* input);
void writeMessage(std::FILE* output, Json message);

/// An address that names no file, such as that of a new buffer, is its own path.
std::string pathOf(const std::string& uri);
std::string uriOf(const std::string& path);

/// Lines count from 0, and columns in UTF-16 code units.
Json positionAt(const Source& source, uint32_t offset);
Json rangeOf(Place place);
Json locationOf(Place place);
uint32_t offsetOf(const Source& source, const Json& position);
size_t utf16Length(std::string_view text);

/// The range that a diagnostic underlines.
Json rangeOf(const Diagnostic& diagnostic);
Json toLsp(const Diagnostic& diagnostic);
/// One about another file, such as an import, stands at the top of this one and leads there.
Json toLspIn(const std::string& path, const Diagnostic& diagnostic);

}  // namespace fsmcheck::lsp
