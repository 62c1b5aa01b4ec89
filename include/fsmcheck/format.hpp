// Lays out the text of a .fsm file in one style.
#pragma once

#include <string>

namespace fsmcheck {

/// Only blanks change. A byte order mark and CRLF line ends stay. `path` names the text in messages. Throws InputError
/// if the text does not parse.
std::string formatted(const std::string& text, const std::string& path = "spec.fsm");

}  // namespace fsmcheck
