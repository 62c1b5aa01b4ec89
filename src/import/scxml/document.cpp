#include "import/scxml/document.hpp"

#include <algorithm>
#include <cstring>
#include <set>
#include <sstream>

#include <fmt/core.h>

#include "base/diagnostics.hpp"

namespace fsmcheck::scxml {
namespace {

constexpr std::string_view kNamespace = "http://www.w3.org/2005/07/scxml";
constexpr std::string_view kXInclude = "http://www.w3.org/2001/XInclude";

std::string_view namespaceOf(Element element, std::string_view prefix) {
  const std::string declaration = prefix.empty() ? "xmlns" : fmt::format("xmlns:{}", prefix);
  while (element && !element.attribute(declaration.c_str())) element = element.parent();
  return element.attribute(declaration.c_str()).value();
}

/// An element of another namespace is passed over, unless it may well hold a part of the chart.
void refuseHiddenPart(const Document& document, Element foreign) {
  static const std::set<std::string_view> kParts = {"state",   "parallel",   "final",   "history",
                                                    "initial", "transition", "onentry", "onexit",
                                                    "invoke",  "datamodel",  "data"};
  const std::string_view name = foreign.name();
  const size_t colon = name.find(':');
  if (namespaceOf(foreign, colon == std::string_view::npos ? "" : name.substr(0, colon)) == kXInclude) {
    fail(document.place(foreign), "XInclude is not supported",
         "write out what it stands for, as `xmllint --xinclude` does");
  }
  if (kParts.contains(name)) {
    fail(document.place(foreign),
         fmt::format("this <{}> is not in SCXML's namespace, so processors differ on it", name),
         "give it the prefix and the xmlns of <scxml>");
  }
}

}  // namespace

Document::Document(const Source& source) : source_(source), buffer_(source.text()) {
  const pugi::xml_parse_result result = xml_.load_buffer_inplace(
      buffer_.data(), buffer_.size(), pugi::parse_default | pugi::parse_doctype, pugi::encoding_utf8);
  if (!result) {
    fail(source.place(std::min<size_t>(result.offset, source.text().size())),
         fmt::format("the XML is not well-formed: {}", result.description()));
  }
  checkTopLevel();
  const Element top = xml_.document_element();
  const std::string_view name = top.name();
  prefix_ = name.substr(0, name.find(':') + 1);
  if (nameOf(top) != "scxml") fail(place(top), fmt::format("expected <scxml>, not <{}>", name));
  collect(top, 0, ofFile_, true);
  select(top);
}

std::vector<Element> Document::charts() const { return elementsOfFile("scxml"); }

void Document::select(Element chart) {
  elements_.clear();
  collect(chart, 0, elements_, false);
}

/// pugixml passes over a second root, leaves declared entities as they are written, and applies no default attributes.
void Document::checkTopLevel() const {
  for (const pugi::xml_node node : xml_.children()) {
    if (node.type() == pugi::node_element && node != xml_.document_element())
      fail(place(node), "the XML is not well-formed: it has a second root element");
    if (node.type() != pugi::node_doctype) continue;
    for (const std::string_view keyword : {"<!ENTITY", "<!ATTLIST"}) {
      if (const char* found = std::strstr(node.value(), std::string(keyword).c_str())) {
        fail(source_.place(found - buffer_.data(), keyword.size()), fmt::format("{}> is not supported", keyword),
             "write out what it stands for, as `xmllint --noent --dtdattr --dropdtd` does");
      }
    }
  }
}

/// pugixml keeps both, and finds the first.
void Document::refuseRepeatedAttributes(Element element) const {
  std::vector<std::string_view> names;
  for (const pugi::xml_attribute attribute : element.attributes()) names.emplace_back(attribute.name());
  std::stable_sort(names.begin(), names.end());
  if (const auto first = std::adjacent_find(names.begin(), names.end()); first != names.end()) {
    fail(source_.place(first[1].data() - buffer_.data(), first->size()),
         fmt::format("the XML is not well-formed: '{}' is given twice", *first));
  }
}

void Document::collect(Element element, size_t depth, std::vector<Element>& found, bool entersCharts) const {
  if (depth > kMaxDepth) fail(place(element), fmt::format("elements nest deeper than the limit of {}", kMaxDepth));
  refuseRepeatedAttributes(element);
  found.push_back(element);
  const std::string_view name = nameOf(element);
  const bool holdsValue = name == "data" || name == "content" || name == "assign";
  if (holdsValue && !(entersCharts && nameOf(element.parent()) == "invoke")) return;
  for (const Element child : element.children()) {
    if (!holdsValue && child.type() == pugi::node_element && nameOf(child).empty()) refuseHiddenPart(*this, child);
  }
  for (const Element child : children(element, holdsValue ? "scxml" : ""))
    collect(child, depth + 1, found, entersCharts);
}

std::vector<Element> Document::elements(std::string_view name) const {
  std::vector<Element> found = elements_;
  std::erase_if(found, [&](Element element) { return nameOf(element) != name; });
  return found;
}

std::vector<Element> Document::elementsOfFile(std::string_view name) const {
  std::vector<Element> found = ofFile_;
  std::erase_if(found, [&](Element element) { return nameOf(element) != name; });
  return found;
}

bool Document::owns(Element element) const {
  while (element && nameOf(element) != "scxml") element = element.parent();
  return element == root();
}

bool Document::isSupplied(Element datum) const {
  if (datum.parent().parent() != root() || root() == xml_.document_element()) return false;
  const Element invoke = root().parent().parent();
  const std::string_view id = datum.attribute("id").value();
  return std::ranges::any_of(words(invoke, "namelist"), [&](const syntax::Name& name) { return name.text == id; }) ||
         std::ranges::any_of(children(invoke, "param"),
                             [&](Element param) { return param.attribute("name").value() == id; });
}

std::string Document::textOf(Element element) {
  std::string text;
  for (const Element child : element.children()) text += child.value();
  return text;
}

std::string_view Document::nameOf(Element element) const {
  const std::string_view name = element.name();
  const size_t start = name.find(':') + 1;
  const std::string_view prefix = name.substr(0, start);
  // A file may leave the namespace out, so whatever has the prefix of its root counts as SCXML.
  const bool isLikeRoot =
      prefix == prefix_ && (element == xml_.document_element() || start > 0 || !element.attribute("xmlns"));
  if (isLikeRoot || namespaceOf(element, prefix.substr(0, prefix.find(':'))) == kNamespace) return name.substr(start);
  return {};
}

std::vector<Element> Document::children(Element parent, std::string_view name) const {
  std::vector<Element> found;
  for (const Element child : parent.children()) {
    if (name.empty() ? !nameOf(child).empty() : nameOf(child) == name) found.push_back(child);
  }
  return found;
}

std::vector<Element> Document::actions(Element parent) const {
  static const std::set<std::string_view> kHolders = {"onentry", "onexit", "transition", "if", "foreach", "finalize"};
  std::vector<Element> found;
  if (!kHolders.contains(nameOf(parent))) return found;
  for (const Element child : parent.children()) {
    // Editors leave their notes in elements of their own.
    if (child.type() == pugi::node_element && !std::string_view(child.name()).ends_with(":editorinfo"))
      found.push_back(child);
  }
  return found;
}

Place Document::place(Element element) const {
  return source_.place(element.name() - buffer_.data(), std::strlen(element.name()));
}

Place Document::place(Element element, const char* attribute) const {
  const pugi::xml_attribute found = element.attribute(attribute);
  if (*found.value() == '\0') return place(element);
  const size_t start = found.value() - buffer_.data();
  return source_.place(start, source_.text().find(source_.text()[start - 1], start) - start);
}

std::vector<syntax::Name> Document::words(Element element, const char* attribute) const {
  std::vector<syntax::Name> found;
  std::istringstream text(element.attribute(attribute).value());
  for (std::string word; text >> word;) found.push_back({word, place(element, attribute)});
  return found;
}

bool liesWithin(Element inner, Element outer) {
  while (inner && inner != outer) inner = inner.parent();
  return inner == outer;
}

bool hasScxmlRoot(const Source& source) {
  if (source.text().find("scxml") == std::string::npos) return false;
  pugi::xml_document xml;  // After an error it holds what came before.
  xml.load_buffer(source.text().data(), source.text().size(), pugi::parse_minimal, pugi::encoding_utf8);
  const std::string_view name = xml.document_element().name();
  return name.substr(name.find(':') + 1) == "scxml";
}

}  // namespace fsmcheck::scxml
