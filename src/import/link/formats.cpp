#include "import/link/formats.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <variant>

#include <fmt/core.h>

#include "base/plain_text.hpp"
#include "fsmcheck/formats.hpp"
#include "import/core/choose.hpp"
#include "import/dot/dot.hpp"
#include "import/jade/jade.hpp"
#include "import/mermaid/mermaid.hpp"
#include "import/scxml/scxml.hpp"
#include "import/xstate/xstate.hpp"
#include "syntax/parser.hpp"

namespace fsmcheck {
namespace {

using Reader = Imported (*)(const Source&, const LoadOptions&, Diagnostics&);
using ReaderOfSeveralFiles = Imported (*)(const Source&, const LoadOptions&, Sources&, Diagnostics&);

struct Format {
  std::string_view extension;
  std::variant<Reader, ReaderOfSeveralFiles> reader;
};

Imported readNative(const Source& source, const LoadOptions& /*options*/, Diagnostics& diagnostics) {
  return {syntax::parseOutline(source, diagnostics), "fsm"};
}

// clang-format off
constexpr Format kFormats[] = {
    {".fsm", readNative},
    {".dot", dot::read},
    {".gv", dot::read},
    {".ts", xstate::read},
    {".tsx", xstate::read},
    {".mts", xstate::read},
    {".cts", xstate::read},
    {".js", xstate::read},
    {".jsx", xstate::read},
    {".mjs", xstate::read},
    {".cjs", xstate::read},
    {".json", xstate::read},
    {".scxml", scxml::read},
    {".java", jade::read},
    {".mmd", mermaid::read},
    {".mermaid", mermaid::read},
    {".md", mermaid::read},
    {".markdown", mermaid::read},
};
// clang-format on

/// In lower case. A path with none, such as a pipe's, is taken for .fsm.
std::string extensionOf(const std::string& path) {
  std::string extension = std::filesystem::path(path).extension().string();
  std::transform(extension.begin(), extension.end(), extension.begin(),
                 [](unsigned char byte) { return std::tolower(byte); });
  return extension.empty() ? ".fsm" : extension;
}

/// A comment may be in any encoding, but a name goes into JSON, generated code and .fsm files.
void requireUtf8(const syntax::Name& name) {
  if (!isUtf8(name.text))
    fail(name.place, fmt::format("the name '{}' is not UTF-8", name.text), std::string(kSaveAsUtf8));
}

void requireUtf8(const std::vector<syntax::State>& states) {
  for (const syntax::State& state : states) {
    requireUtf8(state.name);
    requireUtf8(state.children);
  }
}

void requireUtf8(const syntax::File& file, const Source& source) {
  for (const syntax::Enumeration& enumeration : file.enumerations) {
    for (const syntax::Name& member : enumeration.members) requireUtf8(member);
  }
  for (const syntax::Machine& machine : file.machines) {
    if (machine.name.text != nameFromPath(source.path())) requireUtf8(machine.name);
    requireUtf8(machine.body.states);
    for (const syntax::Event& event : machine.body.events) requireUtf8(event.name);
    for (const syntax::Name& output : machine.body.outputs) requireUtf8(output);
    for (const syntax::Variable& variable : machine.body.variables) requireUtf8(variable.name);
  }
}

}  // namespace

Imported readFormat(const Source& source, const LoadOptions& options, Sources& sources, Diagnostics& diagnostics) {
  const std::string extension = extensionOf(source.path());
  std::string known;
  for (const Format& format : kFormats) {
    if (format.extension == extension) {
      const Reader* read = std::get_if<Reader>(&format.reader);
      Imported imported = read ? (*read)(source, options, diagnostics)
                               : std::get<ReaderOfSeveralFiles>(format.reader)(source, options, sources, diagnostics);
      diagnostics.throwIfErrors();
      requireUtf8(imported.tree, source);
      return imported;
    }
    known += fmt::format(" {}", format.extension);
  }
  throw InputError(fmt::format("cannot read {}: no format has the extension {}", source.path(), extension),
                   "the known extensions are" + known);
}

bool hasSpecExtension(const std::string& path) {
  const auto isItsFormat = [&](const Format& format) { return format.extension == extensionOf(path); };
  return std::filesystem::path(path).has_extension() &&
         std::any_of(std::begin(kFormats), std::end(kFormats), isItsFormat);
}

bool isNative(const std::string& path) { return extensionOf(path) == ".fsm"; }

}  // namespace fsmcheck
