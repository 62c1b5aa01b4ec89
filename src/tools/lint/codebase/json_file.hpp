// Reading the JSON files that steer lint.
#pragma once

#include <string>

#include <nlohmann/json.hpp>

#include "base/source.hpp"

namespace fsmcheck {

/// Comments are allowed. Throws InputError, with the place of what is wrong.
nlohmann::json parseJson(const Source& source);

/// Where a string first stands in quotes, or else the start of the file.
Place placeOfString(const Source& source, const std::string& text);

}  // namespace fsmcheck
