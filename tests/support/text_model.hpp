// Models from .fsm text, for tests below the layer that loads files.
#pragma once

#include <string>

#include "model/build.hpp"
#include "syntax/parser.hpp"

namespace fsmcheck {

/// The text is kept until the program ends, since the model's places point into it.
inline model::Model modelOf(const std::string& text) {
  static Sources sources;
  const Source& source = sources.add("spec.fsm", text);
  Diagnostics diagnostics;
  return model::build(syntax::parse(source, diagnostics), source.place(0), diagnostics);
}

}  // namespace fsmcheck
