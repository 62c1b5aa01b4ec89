#include "import/scxml/vocabulary.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace fsmcheck::scxml {
namespace {

using Words = std::vector<std::string>;

bool contains(const Words& words, std::string_view word) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

void requireOneOf(const Document& document, Element element, const char* attribute, const Words& values) {
  const pugi::xml_attribute given = element.attribute(attribute);
  if (!given || contains(values, given.value())) return;
  fail(document.place(element, attribute), fmt::format("{}=\"{}\" is not supported", attribute, given.value()),
       fmt::format("use {}", fmt::join(values, " or ")));
}

/// A processor ignores the others, so they change nothing; but one may be a misspelt `cond` or `target`.
void checkAttributes(const Document& document, Element element, Diagnostics& diagnostics) {
  static const std::map<std::string_view, Words> kAttributes = {
      {"scxml", {"initial", "name", "version", "datamodel", "binding", "profile", "exmode"}},
      {"state", {"id", "initial"}},
      {"parallel", {"id"}},
      {"final", {"id"}},
      {"history", {"id", "type"}},
      {"initial", {"id"}},
      {"transition", {"event", "cond", "target", "type"}},
      {"onentry", {}},
      {"onexit", {}},
      {"raise", {"event"}},
      {"if", {"cond"}},
      {"elseif", {"cond"}},
      {"else", {}},
      {"foreach", {"array", "item", "index"}},
      {"data", {"id", "src", "expr"}},
      {"assign", {"location", "expr"}},
  };
  const auto known = kAttributes.find(document.nameOf(element));
  if (known == kAttributes.end()) return;
  for (const pugi::xml_attribute attribute : element.attributes()) {
    const std::string_view name = attribute.name();
    if (name == "xmlns" || name.find(':') != std::string_view::npos || contains(known->second, name)) continue;
    const Place place = document.place(element, attribute.name());
    // The processors of early drafts act on these.
    if (name == "initialstate" || name == "src" || name == "final") {
      fail(place, fmt::format("'{}' on <{}> is from a draft of SCXML, and is not supported", name, element.name()));
    }
    diagnostics.warning(place, fmt::format("<{}> has no attribute '{}', so it is ignored", element.name(), name),
                        suggest(name, known->second));
  }
}

/// The reader looks into these elements for one kind of child only.
void checkParent(const Document& document, Element element) {
  const std::string_view parent = document.nameOf(element.parent());
  const std::string only = parent == "datamodel" ? "data" : "transition";
  if ((parent == "datamodel" || parent == "initial" || parent == "history") && document.nameOf(element) != only) {
    document.refuse(element, fmt::format("<{}> holds only <{}>", parent, only));
  }
}

void checkElement(const Document& document, Element element) {
  const std::string_view name = document.nameOf(element);
  if (name == "scxml") {
    requireOneOf(document, element, "datamodel", {"ecmascript", "null"});
    requireOneOf(document, element, "binding", {"early", "late"});
  }
  if (name == "history") requireOneOf(document, element, "type", {"shallow", "deep"});
  if (name == "transition") requireOneOf(document, element, "type", {"internal", "external"});
  if (name == "script") document.refuse(element, "a script may change anything; use <data> and <assign>");
  if (name == "invoke" || name == "cancel") document.refuse(element);
  if (name == "donedata" && element.parent().parent() != document.root()) document.refuse(element);
  if (name == "send") {
    const bool isRaise = element.attribute("target").value() == std::string_view("#_internal") &&
                         !element.first_child() &&
                         std::distance(element.attributes_begin(), element.attributes_end()) == 2;
    if (!isRaise) document.refuse(element, "use <raise>, or leave the event for the environment to send");
  }
  if ((name == "raise" || name == "send") && document.words(element, "event").size() != 1) {
    fail(document.place(element, "event"), fmt::format("<{}> needs one 'event'", name));
  }
  if ((name == "if" || name == "elseif") && !element.attribute("cond")) {
    fail(document.place(element), fmt::format("<{}> needs a 'cond'", name));
  }
}

}  // namespace

void checkVocabulary(const Document& document, Diagnostics& diagnostics) {
  for (const Element element : document.elements()) {
    checkElement(document, element);
    checkParent(document, element);
    checkAttributes(document, element, diagnostics);
  }
}

}  // namespace fsmcheck::scxml
