// Tells generated text from hand-written text in the files that are about to be replaced.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "fsmcheck/gen.hpp"

namespace fsmcheck::gen {

/// The file's bytes, or nothing if there is no such file. Throws InputError if it cannot be read or is not text.
std::optional<std::string> existing(const std::string& path);

/// `text` after a line that holds its checksum.
std::string stamped(std::string_view text);
/// Whether it is as `stamped` gave it, whatever its line endings have become.
bool isUntouched(std::string_view text);

/// A file that is not meant to be edited.
GeneratedFile wholeFile(const std::string& path, std::string_view text);

}  // namespace fsmcheck::gen
