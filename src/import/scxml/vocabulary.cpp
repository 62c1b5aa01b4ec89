#include "import/scxml/vocabulary.hpp"

#include <algorithm>
#include <map>

#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "import/scxml/send.hpp"

namespace fsmcheck::scxml {
namespace {

using Words = std::vector<std::string>;

bool contains(const Words& words, std::string_view word) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

struct Form {
  Form(const std::string& attributeList, const std::string& childList)
      : attributes(absl::StrSplit(attributeList, ' ', absl::SkipEmpty())),
        children(absl::StrSplit(childList, ' ', absl::SkipEmpty())) {}

  Words attributes;
  Words children;
};

/// As the recommendation has them, with what processors commonly allow besides.
const std::map<std::string_view, Form>& forms() {
  static const std::string kActions = "raise if foreach log assign script send cancel";
  static const std::string kParts = "onentry onexit transition state parallel final history initial datamodel invoke";
  static const std::map<std::string_view, Form> kForms = {
      {"scxml",
       {"initial name version datamodel binding profile exmode",
        "state parallel final history initial transition datamodel script"}},
      {"state", {"id initial", kParts}},
      {"parallel", {"id", kParts}},
      {"final", {"id", "onentry onexit donedata datamodel transition"}},
      {"history", {"id type", "transition"}},
      {"initial", {"id", "transition"}},
      {"transition", {"event cond target type", kActions}},
      {"onentry", {"", kActions}},
      {"onexit", {"", kActions}},
      {"raise", {"event", ""}},
      {"if", {"cond", kActions + " elseif else"}},
      {"elseif", {"cond", ""}},
      {"else", {"", ""}},
      {"foreach", {"array item index", kActions}},
      {"log", {"label expr", ""}},
      {"datamodel", {"", "data"}},
      {"data", {"id src expr", ""}},
      {"assign", {"location expr type attr", ""}},
      {"donedata", {"", "content param"}},
      {"content", {"expr", ""}},
      {"param", {"name expr location", ""}},
      {"script", {"src", ""}},
      {"send",
       {"event eventexpr target targetexpr type typeexpr id idlocation delay delayexpr namelist", "param content"}},
      {"cancel", {"sendid sendidexpr", ""}},
      {"invoke", {"type typeexpr src srcexpr id idlocation namelist autoforward", "param finalize content"}},
      {"finalize", {"", kActions}},
  };
  return kForms;
}

class Checker {
 public:
  Checker(const Document& document, Diagnostics& diagnostics) : document_(document), diagnostics_(diagnostics) {}

  void check(Element element) {
    const auto form = forms().find(document_.nameOf(element));
    if (form == forms().end()) return;  // Its parent has refused it.
    checkAttributes(element, form->second.attributes);
    checkValues(element);
    if (form->first == "data" || form->first == "content" || form->first == "assign") return;
    for (const Element child : document_.children(element)) {
      const std::string_view name = document_.nameOf(child);
      if (contains(form->second.children, name)) continue;
      diagnostics_.error(document_.place(child), fmt::format("<{}> cannot stand in <{}>", name, form->first),
                         suggest(name, form->second.children));
    }
  }

 private:
  /// A processor ignores the others, so they change nothing; but one may be a misspelt `cond` or `target`.
  void checkAttributes(Element element, const Words& known) {
    for (const pugi::xml_attribute attribute : element.attributes()) {
      const std::string_view name = attribute.name();
      if (name == "xmlns" || name.find(':') != std::string_view::npos || contains(known, name)) continue;
      const Place place = document_.place(element, attribute.name());
      // The processors of early drafts act on these.
      if (name == "initialstate" || name == "src" || name == "final" || name == "targettype") {
        diagnostics_.error(
            place, fmt::format("'{}' on <{}> is from a draft of SCXML, and is not supported", name, element.name()));
      } else {
        diagnostics_.finding("ignored-key", place,
                             fmt::format("<{}> has no attribute '{}', so it is ignored", element.name(), name),
                             suggest(name, known));
      }
    }
  }

  void requireOneOf(Element element, const char* attribute, const Words& values) {
    const pugi::xml_attribute given = element.attribute(attribute);
    if (!given || contains(values, given.value())) return;
    diagnostics_.error(document_.place(element, attribute),
                       fmt::format("{}=\"{}\" is not supported", attribute, given.value()),
                       fmt::format("use {}", fmt::join(values, " or ")));
  }

  void require(Element element, const std::string& attribute, bool mayBeComputed = false) {
    if (element.attribute(attribute.c_str()) || (mayBeComputed && element.attribute((attribute + "expr").c_str())))
      return;
    diagnostics_.error(document_.place(element), fmt::format("<{}> needs '{}'", element.name(), attribute));
  }

  void checkValues(Element element) {
    const std::string_view name = document_.nameOf(element);
    if (name == "scxml") requireOneOf(element, "binding", {"early", "late"});
    if (name == "history") requireOneOf(element, "type", {"shallow", "deep"});
    if (name == "transition") requireOneOf(element, "type", {"internal", "external"});
    if (name == "if" || name == "elseif") require(element, "cond");
    if (name == "assign") require(element, "location");
    if (name == "data") require(element, "id");
    if (name == "cancel") require(element, "sendid", true);
    if (name == "raise" && document_.words(element, "event").size() != 1)
      diagnostics_.error(document_.place(element, "event"), "<raise> needs one 'event'");
    if (name == "send" && element.attribute("delay") && !Send(element).delay)
      diagnostics_.warning(document_.place(element, "delay"), "this is no duration, so it may be any",
                           "write 2s or 500ms");
    if (const std::string_view version = element.attribute("version").as_string("1.0");
        name == "scxml" && version != "1.0") {
      diagnostics_.warning(document_.place(element, "version"),
                           fmt::format("version {} is not known, so the chart is read as SCXML 1.0", version));
    }
    const std::vector<Element> defaults = document_.children(element, "transition");
    if ((name == "initial" || name == "history") && defaults.size() > 1)
      diagnostics_.error(document_.place(defaults[1]), fmt::format("<{}> has only one <transition>", name));
  }

  const Document& document_;
  Diagnostics& diagnostics_;
};

}  // namespace

void checkVocabulary(const Document& document, Diagnostics& diagnostics) {
  Checker checker(document, diagnostics);
  for (const Element element : document.elements()) checker.check(element);
  diagnostics.throwIfErrors();
}

}  // namespace fsmcheck::scxml
