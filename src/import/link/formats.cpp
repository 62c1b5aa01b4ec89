#include "import/link/formats.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <variant>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "base/plain_text.hpp"
#include "fsmcheck/formats.hpp"
#include "import/core/choose.hpp"
#include "import/dot/dot.hpp"
#include "import/jade/jade.hpp"
#include "import/mermaid/blocks.hpp"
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
  std::vector<Listed> (*list)(const Source&, Sources&);
};

Imported readNative(const Source& source, const LoadOptions& /*options*/, Diagnostics& diagnostics) {
  return {syntax::parseOutline(source, diagnostics), "fsm"};
}

std::vector<Listed> listWhole(const Source& source, Sources& /*sources*/) {
  return {{{nameFromPath(source.path()), source.place(0)}}};
}

std::vector<Listed> listDiagrams(const Source& source, Sources& /*sources*/) {
  if (absl::AsciiStrToLower(source.text()).find("statediagram") == std::string::npos) return {};
  std::vector<Listed> all;
  try {
    for (const mermaid::Block& block : mermaid::findDiagrams(source)) all.push_back({block.name});
  } catch (const InputError&) {
    return {};  // Its prose has the word.
  }
  return all;
}

// clang-format off
constexpr Format kFormats[] = {
    {".fsm", readNative, listWhole},
    {".dot", dot::read, listWhole},
    {".gv", dot::read, listWhole},
    {".ts", xstate::read, xstate::list},
    {".tsx", xstate::read, xstate::list},
    {".mts", xstate::read, xstate::list},
    {".cts", xstate::read, xstate::list},
    {".js", xstate::read, xstate::list},
    {".jsx", xstate::read, xstate::list},
    {".mjs", xstate::read, xstate::list},
    {".cjs", xstate::read, xstate::list},
    {".json", xstate::read, xstate::list},
    {".scxml", scxml::read, scxml::list},
    {".xml", scxml::read, scxml::list},
    {".java", jade::read, jade::list},
    {".mmd", mermaid::read, listDiagrams},
    {".mermaid", mermaid::read, listDiagrams},
    {".md", mermaid::read, listDiagrams},
    {".markdown", mermaid::read, listDiagrams},
};
// clang-format on

/// In lower case. A path with none, such as a pipe's, is taken for .fsm.
std::string extensionOf(const std::string& path) {
  std::string extension = std::filesystem::path(path).extension().string();
  std::transform(extension.begin(), extension.end(), extension.begin(),
                 [](unsigned char byte) { return std::tolower(byte); });
  return extension.empty() ? ".fsm" : extension;
}

/// Null if the path has no extension, or one of no format.
const Format* formatNamedBy(const std::string& path) {
  const std::string extension = extensionOf(path);
  const Format* found = std::ranges::find(kFormats, extension, &Format::extension);
  return found != std::end(kFormats) && std::filesystem::path(path).has_extension() ? found : nullptr;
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

bool hasSpecExtension(const std::string& path) { return formatNamedBy(path) != nullptr; }

std::vector<MachineInFile> listMachines(const std::string& path, const LoadOptions& options) {
  const Format* format = formatNamedBy(path);
  if (!format) return {};
  Sources sources(options.unsaved);
  const std::vector<Listed> listed = format->list(sources.read(path), sources);
  std::vector<MachineInFile> machines;
  machines.reserve(listed.size());
  for (const auto& [name, isBare] : listed) {
    const std::string selector = listed.size() > 1 ? std::to_string(machines.size() + 1) : "";
    machines.push_back({name.text, selector, name.place.location(), isBare});
  }
  return machines;
}

bool isNative(const std::string& path) { return extensionOf(path) == ".fsm"; }

}  // namespace fsmcheck
