#include "import/dot/graph.hpp"

#include <algorithm>
#include <span>

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include "import/core/choose.hpp"
#include "import/core/label.hpp"
#include "import/core/text.hpp"
#include "import/dot/cgraph.hpp"

namespace fsmcheck::dot {
namespace {

/// One attribute of the nodes, edges or subgraphs, looked up once.
class Attribute {
 public:
  Attribute(Agraph_t* graph, int kind, const char* name) : symbol_(agattr(graph, kind, cString(name), nullptr)) {}

  char* raw(void* object) const { return symbol_ ? agxget(object, symbol_) : nullptr; }
  std::string_view of(void* object) const { return symbol_ ? raw(object) : ""; }
  std::string_view byDefault() const { return symbol_ ? symbol_->defval : ""; }

 private:
  Agsym_t* symbol_;
};

/// What the escapes `\G`, `\N`, `\T` and `\H` stand for.
struct Subject {
  std::string_view graph;
  std::string_view node;
  std::string_view tail;
  std::string_view head;
};

Text plainText(std::string_view written, const Subject& self = {}) {
  if (std::none_of(written.begin(), written.end(), [](char byte) { return byte == '\\' || byte == '&'; }))
    return {std::string(written)};
  std::string shown;
  for (size_t at = 0; at < written.size(); ++at) {
    if (written[at] != '\\' || at + 1 == written.size()) {
      shown += written[at];
      continue;
    }
    switch (const char escaped = written[++at]) {
      case 'n':
      case 'l':
      case 'r': shown += '\n'; break;
      case 'G': shown += self.graph; break;
      case 'N': shown += self.node; break;
      case 'T': shown += self.tail; break;
      case 'H': shown += self.head; break;
      case 'E': shown += self.tail.empty() ? "" : fmt::format("{}->{}", self.tail, self.head); break;
      case '\\':
      case '{':
      case '}':
      case '<':
      case '>':
      case '|':
      case ' ': shown += escaped; break;
      default: shown += {'\\', escaped};
    }
  }
  return {decodeEntities(shown)};
}

Text textOf(char* label, const Subject& self) {
  if (!label || *label == '\0') return {};
  return aghtmlstr(label) ? Text{textOfHtml(label), true} : plainText(label, self);
}

std::string nameOf(Agraph_t* graph) {
  const std::string_view name = agnameof(graph);
  return std::string(name.starts_with('%') ? "" : name);  // The library's name for one with none.
}

bool isInvisible(std::string_view style) { return style.find("invis") != std::string_view::npos; }

std::string_view attributeOf(Agraph_t* graph, const char* name) {
  const char* value = agget(graph, cString(name));
  return value ? value : "";
}

/// Graphviz's `mapbool`.
bool isTrue(std::string_view value) {
  if (!value.empty() && isDigit(value[0])) return value.find_first_not_of('0') != kNowhere;
  return startsWithAnyCase(value, "true") || startsWithAnyCase(value, "yes");
}

class Copier {
 public:
  Copier(const Source& source, const ParsedGraph& parsed, const Landmarks& landmarks, Doubts& doubts)
      : source_(source), parsed_(parsed), root_(parsed.graph.get()), landmarks_(landmarks), doubts_(doubts) {}

  Graph copy() && {
    graph_.name = nameOf(root_);
    graph_.place = landmarks_.header;
    graph_.isStrict = landmarks_.isStrict;
    graph_.isCompound = isTrue(attributeOf(root_, "compound"));
    copyNodes();
    copyClusters(root_, kNoCluster);
    copyEdges();
    return std::move(graph_);
  }

 private:
  uint32_t indexOf(Agnode_t* node) const { return indices_[AGSEQ(node)]; }

  void copyNodes() {
    const Attribute label(root_, AGNODE, "label"), shape(root_, AGNODE, "shape"), style(root_, AGNODE, "style"),
        borders(root_, AGNODE, "peripheries"), fill(root_, AGNODE, "fillcolor"), width(root_, AGNODE, "width"),
        colour(root_, AGNODE, "color"), ink(root_, AGNODE, "fontcolor");
    // Its backend `graphviz` leaves two arguments of pygraphviz's among the attributes. Both set the same defaults.
    graph_.isFromPython = (isTrue(attributeOf(root_, "directed")) && attributeOf(root_, "strict") == "false") ||
                          (borders.byDefault() == "1" && fill.byDefault() == "white" &&
                           shape.byDefault() == "rectangle" && style.byDefault().starts_with("rounded,"));
    graph_.nodes.reserve(agnnodes(root_));
    rowNodes_.resize(landmarks_.rowNodes);
    for (Agnode_t* node = agfstnode(root_); node; node = agnxtnode(root_, node)) {
      indices_.resize(AGSEQ(node) + 1);
      indices_.back() = graph_.nodes.size();
      Node& copy = graph_.nodes.emplace_back();
      const auto forgotten = parsed_.forgottenNames.find(node);
      copy.id = forgotten == parsed_.forgottenNames.end() ? agnameof(node) : forgotten->second;
      if (label.of(node) != "\\N") copy.label = textOf(label.raw(node), {graph_.name, copy.id});
      copy.shape = shape.of(node);
      copy.fill = fill.of(node);
      copy.filled = style.of(node).find("filled") != kNowhere;
      copy.hasNoWidth = width.of(node) == "0" || width.of(node) == "0.0";
      copy.invisible = isInvisible(style.of(node));
      copy.doubleBorder = copy.shape == "doublecircle" || copy.shape == "doubleoctagon" || borders.of(node) == "2";
      const bool isBlack = copy.filled && (copy.fill.empty() ? colour.of(node) : copy.fill) == "black";
      const bool hidesLabel = trim(copy.shown()).empty() || ink.of(node).empty() || ink.of(node) == "black";
      if (isBlack && hidesLabel && copy.shape == "circle") copy.shape = "point";
      const auto mention = landmarks_.mentions.find(copy.id);
      if (mention == landmarks_.mentions.end()) continue;
      copy.place = source_.place(mention->second.offset, copy.id.size());
      if (mention->second.rowNode != kNoRow) rowNodes_[mention->second.rowNode] = indices_.back();
    }
  }

  void copyClusters(Agraph_t* within, uint32_t parent) {
    std::vector<Agraph_t*> subgraphs;
    for (Agraph_t* subgraph = agfstsubg(within); subgraph; subgraph = agnxtsubg(subgraph))
      subgraphs.push_back(subgraph);
    std::sort(subgraphs.begin(), subgraphs.end(), [](Agraph_t* a, Agraph_t* b) { return AGSEQ(a) < AGSEQ(b); });
    for (Agraph_t* subgraph : subgraphs) {
      const std::string id = nameOf(subgraph);
      const bool isUnseen = attributeOf(subgraph, "peripheries") == "0" && attributeOf(subgraph, "label").empty();
      if (isUnseen || (!startsWithAnyCase(id, "cluster") && !isTrue(attributeOf(subgraph, "cluster")))) {
        copyClusters(subgraph, parent);
        continue;
      }
      const uint32_t index = graph_.clusters.size();
      clusterIndices_.emplace(id, index);
      graph_.clusters.push_back({id, textOf(agget(subgraph, cString("label")), {id}).shown,
                                 std::string(attributeOf(subgraph, "fillcolor")), parent,
                                 attributeOf(subgraph, "style").find("dashed") != kNowhere});
      for (Agnode_t* node = agfstnode(subgraph); node; node = agnxtnode(subgraph, node)) {
        // Graphviz leaves a node that two clusters mention in the first.
        if (uint32_t& cluster = graph_.nodes[indexOf(node)].cluster; cluster == parent) cluster = index;
      }
      copyClusters(subgraph, index);
    }
  }

  uint32_t clusterNamed(std::string_view id, Place place) {
    if (id.empty()) return kNoCluster;
    if (const auto found = clusterIndices_.find(std::string(id)); found != clusterIndices_.end()) return found->second;
    doubts_.warn(place, fmt::format("there is no cluster '{}', so this edge only joins the nodes that it names", id),
                 "the name of a cluster starts with `cluster`");
    return kNoCluster;
  }

  /// The first that it has, of the four that Graphviz draws. Python's `transitions` has triggers in any of them.
  Text labelOf(Agedge_t* edge, std::span<const Attribute> labels, Place place) {
    const Subject self{graph_.name, {}, graph_.nodes[indexOf(agtail(edge))].id, graph_.nodes[indexOf(aghead(edge))].id};
    Text first;
    for (const Attribute& label : labels) {
      Text text = textOf(label.raw(edge), self);
      if (trim(text.shown).empty()) continue;
      if (first.shown.empty()) {
        first = std::move(text);
      } else if (graph_.isFromPython) {
        first.shown += " | " + text.shown;
      } else if (text.shown != first.shown) {
        doubts_.warn(place, fmt::format("this edge is read as '{}', without its label '{}'", first.shown, text.shown),
                     "write `event [guard] / action` in one label");
      }
    }
    return first;
  }

  void copyEdges() {
    const auto attribute = [&](const char* name) { return Attribute(root_, AGEDGE, name); };
    const Attribute labels[] = {attribute("label"), attribute("xlabel"), attribute("taillabel"),
                                attribute("headlabel")};
    const Attribute style = attribute("style"), direction = attribute("dir"), tailCluster = attribute("ltail"),
                    headCluster = attribute("lhead"), tailShape = attribute("arrowtail"),
                    headShape = attribute("arrowhead"), colour = attribute("color"), pen = attribute("penwidth"),
                    tailPort = attribute("tailport"), headPort = attribute("headport");
    graph_.edges.reserve(parsed_.edges.size() + landmarks_.rows.size());
    for (const auto& [edge, arrow] : parsed_.edges) {
      copyRowsBefore(arrow);
      const Place place = source_.place(arrow, 2);
      if (graph_.isFromPython && !(tailPort.of(edge).empty() && headPort.of(edge).empty())) {
        fail(place, "a state's name has a colon, which Graphviz takes for a port, so this edge joins other nodes",
             "put the names of this edge in double quotes");
      }
      const bool hasNoInk = colour.of(edge) == "transparent" || colour.of(edge) == "none" ||
                            (pen.of(edge) == "0" && (headShape.of(edge) == "none" || direction.of(edge) == "none"));
      Edge copy{indexOf(agtail(edge)),
                indexOf(aghead(edge)),
                labelOf(edge, labels, place),
                isInvisible(style.of(edge)) || hasNoInk,
                style.of(edge) == "dashed",
                clusterNamed(tailCluster.of(edge), place),
                clusterNamed(headCluster.of(edge), place),
                place};
      const std::string_view way = direction.of(edge), tail = tailShape.of(edge);
      const bool forwards = way != "back" && way != "none" && headShape.of(edge) != "none";
      // With an arrowhead at the other end, a dot only marks where the edge starts.
      const bool backwards = (way == "back" || way == "both") && tail != "none" && !(forwards && tail.ends_with("dot"));
      copy.hasNoHead = !forwards && !backwards && !copy.invisible;
      if (forwards && backwards && copy.from != copy.to) graph_.edges.push_back(copy);
      if (backwards) {
        std::swap(copy.from, copy.to);
        std::swap(copy.fromCluster, copy.toCluster);
      }
      graph_.edges.push_back(std::move(copy));
    }
    copyRowsBefore(UINT32_MAX);
    placeRemainingNodes();
  }

  void copyRowsBefore(uint32_t offset) {
    for (; copiedRows_ < landmarks_.rows.size() && landmarks_.rows[copiedRows_].arrow < offset; ++copiedRows_) {
      const Row& row = landmarks_.rows[copiedRows_];
      graph_.edges.push_back({.from = rowNodes_[row.from],
                              .to = rowNodes_[row.to],
                              .label = plainText(row.label),
                              .place = source_.place(row.arrow, 2)});
    }
  }

  /// An id with an escape, or in several strings, differs from the text that spells it.
  void placeRemainingNodes() {
    std::vector<Node>& nodes = graph_.nodes;
    if (std::all_of(nodes.begin(), nodes.end(), [](const Node& node) { return node.place.source; })) return;
    for (const Edge& edge : graph_.edges) {
      for (const uint32_t end : {edge.from, edge.to}) {
        if (!nodes[end].place.source) nodes[end].place = edge.place;
      }
    }
    for (Node& node : nodes) {
      if (!node.place.source) node.place = graph_.place;
    }
  }

  const Source& source_;
  const ParsedGraph& parsed_;
  Agraph_t* root_;
  const Landmarks& landmarks_;
  Doubts& doubts_;
  Graph graph_;
  std::vector<uint32_t> indices_;   // By the library's sequence number.
  std::vector<uint32_t> rowNodes_;  // By Mention::rowNode.
  size_t copiedRows_ = 0;
  absl::flat_hash_map<std::string, uint32_t> clusterIndices_;
};

}  // namespace

bool Graph::isWithin(uint32_t node, uint32_t cluster) const {
  uint32_t around = nodes[node].cluster;
  while (around != kNoCluster && around != cluster) around = clusters[around].parent;
  return around == cluster;
}

Graph readGraph(const Source& source, const std::string& wanted, Doubts& doubts, Diagnostics& diagnostics) {
  const Survey places = survey(source);
  const ParsedFile file = parseGraphs(source, places, diagnostics);
  if (file.graphs.empty() || file.graphs.size() != places.graphs.size()) {
    fail(file.graphs.size() < places.graphs.size() ? places.graphs[file.graphs.size()].header : source.place(0),
         "expected a graph", "write `digraph { a -> b }`");
  }
  std::vector<syntax::Name> names;
  for (size_t index = 0; index < file.graphs.size(); ++index) {
    names.push_back({nameOf(file.graphs[index].graph.get()), places.graphs[index].header});
  }
  const size_t chosen = chooseMachine(names, wanted);
  if (!agisdirected(file.graphs[chosen].graph.get())) {
    fail(names[chosen].place, "an undirected graph is no state machine", "write `digraph`, with `->` for each `--`");
  }
  return Copier(source, file.graphs[chosen], places.graphs[chosen], doubts).copy();
}

}  // namespace fsmcheck::dot
