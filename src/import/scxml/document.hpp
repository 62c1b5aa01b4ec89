// The XML of an SCXML file, with the places of its elements and attributes.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <pugixml.hpp>

#include "base/source.hpp"
#include "syntax/expression.hpp"

namespace fsmcheck::scxml {

using Element = pugi::xml_node;

class Document {
 public:
  /// No element lies deeper, so code may recurse over them.
  static constexpr size_t kMaxDepth = 64;

  /// Throws an InputError unless it is well-formed XML with an `<scxml>` root.
  explicit Document(const Source& source);

  Element root() const { return xml_.document_element(); }
  /// Without its prefix; empty for an element of another namespace, such as an editor's.
  std::string_view nameOf(Element element) const;
  /// The SCXML elements among its children, or those of one name.
  std::vector<Element> children(Element parent, std::string_view name = {}) const;
  /// The SCXML elements in document order.
  const std::vector<Element>& elements() const { return elements_; }

  Place place(Element element) const;
  /// Of an attribute's value, or of the element if it has no such attribute.
  Place place(Element element, const char* attribute) const;
  /// The words of an attribute that holds a list.
  std::vector<syntax::Name> words(Element element, const char* attribute) const;

  /// Throws an InputError that names the element.
  [[noreturn]] void refuse(Element element, std::string hint = {}) const;

 private:
  void checkTopLevel() const;
  void refuseRepeatedAttributes(Element element) const;
  void collect(Element element, size_t depth);

  const Source& source_;
  std::string buffer_;  // Parsed in place, so that the address of a name or value gives its offset.
  pugi::xml_document xml_;
  std::string prefix_;
  std::vector<Element> elements_;
};

/// Whether the text starts as XML whose root is `<scxml>`, well-formed or not.
bool hasScxmlRoot(const Source& source);

}  // namespace fsmcheck::scxml
