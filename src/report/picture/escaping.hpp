// Keeps users' text as text in the languages that pictures are written in.
#pragma once

#include <string>
#include <string_view>

namespace fsmcheck::report {

/// For an HTML-like label.
std::string escapedForDot(const std::string& text);
/// Signs that Mermaid would take for its own syntax, Markdown or HTML become entity codes.
std::string escapedForMermaid(std::string_view text);

}  // namespace fsmcheck::report
