#include "import/scxml/document.hpp"

#include <cstring>
#include <sstream>

#include <fmt/core.h>

#include "base/diagnostics.hpp"

namespace fsmcheck::scxml {

Document::Document(const Source& source) : source_(source), buffer_(source.text()) {
  const pugi::xml_parse_result result =
      xml_.load_buffer_inplace(buffer_.data(), buffer_.size(), pugi::parse_default, pugi::encoding_utf8);
  if (!result) {
    fail(source.place(std::min<size_t>(result.offset, source.text().size())),
         fmt::format("the XML is not well-formed: {}", result.description()));
  }
  const std::string_view name = root().name();
  prefix_ = name.substr(0, name.find(':') + 1);
  if (nameOf(root()) != "scxml") fail(place(root()), fmt::format("expected <scxml>, not <{}>", name));
  collect(root(), 0);
}

void Document::collect(Element element, size_t depth) {
  if (depth > kMaxDepth) fail(place(element), fmt::format("elements nest deeper than the limit of {}", kMaxDepth));
  elements_.push_back(element);
  if (nameOf(element) == "data" || nameOf(element) == "content" || nameOf(element) == "assign") return;
  for (const Element child : children(element)) collect(child, depth + 1);
}

std::string_view Document::nameOf(Element element) const {
  const std::string_view name = element.name();
  const pugi::xml_attribute own = element.attribute("xmlns");
  const bool isForeign =
      own && element != root() && prefix_.empty() && std::string_view(own.value()) != "http://www.w3.org/2005/07/scxml";
  if (isForeign || !name.starts_with(prefix_) || name.find(':', prefix_.size()) != std::string_view::npos) return {};
  return name.substr(prefix_.size());
}

std::vector<Element> Document::children(Element parent, std::string_view name) const {
  std::vector<Element> found;
  for (const Element child : parent.children()) {
    if (name.empty() ? !nameOf(child).empty() : nameOf(child) == name) found.push_back(child);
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

void Document::refuse(Element element, std::string hint) const {
  fail(place(element), fmt::format("<{}> is not supported here", element.name()), std::move(hint));
}

}  // namespace fsmcheck::scxml
