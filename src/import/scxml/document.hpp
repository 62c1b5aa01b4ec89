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

  /// The file's `<scxml>`, and then those that stand in an `<invoke>`.
  std::vector<Element> charts() const;
  /// Makes one of them the root, in place of the first.
  void select(Element chart);

  Element root() const { return elements_.front(); }
  /// Without its prefix; empty for an element of another namespace, such as an editor's.
  std::string_view nameOf(Element element) const;
  /// The SCXML elements among its children, or those of one name.
  std::vector<Element> children(Element parent, std::string_view name = {}) const;
  /// The children of an element that holds executable content. Those of another namespace are a platform's actions.
  std::vector<Element> actions(Element parent) const;
  /// The chart's SCXML elements in document order, or those of one name.
  const std::vector<Element>& elements() const { return elements_; }
  std::vector<Element> elements(std::string_view name) const;
  /// Those of every chart in the file.
  std::vector<Element> elementsOfFile(std::string_view name) const;
  /// Whether the element is of the chart, and of none within or around it.
  bool owns(Element element) const;
  /// Whether the `<invoke>` around the chart gives this `<data>` its value.
  bool isSupplied(Element datum) const;
  /// All the text within an element.
  static std::string textOf(Element element);

  Place place(Element element) const;
  /// Of an attribute's value, or of the element if it has no such attribute.
  Place place(Element element, const char* attribute) const;
  /// The words of an attribute that holds a list.
  std::vector<syntax::Name> words(Element element, const char* attribute) const;

 private:
  void checkTopLevel() const;
  void refuseRepeatedAttributes(Element element) const;
  void collect(Element element, size_t depth, std::vector<Element>& found, bool entersCharts) const;

  const Source& source_;
  std::string buffer_;  // Parsed in place, so that the address of a name or value gives its offset.
  pugi::xml_document xml_;
  std::string prefix_;
  std::vector<Element> ofFile_;
  std::vector<Element> elements_;
};

/// Whether `inner` is `outer` or one of its descendants.
bool liesWithin(Element inner, Element outer);

/// Whether the text starts as XML whose root is `<scxml>`, well-formed or not.
bool hasScxmlRoot(const Source& source);

}  // namespace fsmcheck::scxml
