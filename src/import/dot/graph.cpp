#include "import/dot/graph.hpp"

#include <algorithm>

#include <absl/container/flat_hash_map.h>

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

 private:
  Agsym_t* symbol_;
};

/// `self` is what `\N` stands for.
Text plainText(std::string_view written, std::string_view self = {}) {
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
      case 'N': shown += self; break;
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

Text textOf(char* label, std::string_view self = {}) {
  if (!label || *label == '\0') return {};
  return aghtmlstr(label) ? Text{textOfHtml(label), true} : plainText(label, self);
}

std::string nameOf(Agraph_t* graph) {
  const std::string_view name = agnameof(graph);
  return std::string(name.starts_with('%') ? "" : name);  // The library's name for one with none.
}

bool isInvisible(std::string_view style) { return style.find("invis") != std::string_view::npos; }

class Copier {
 public:
  Copier(const Source& source, const ParsedGraph& parsed, const Landmarks& landmarks)
      : source_(source), parsed_(parsed), root_(parsed.graph.get()), landmarks_(landmarks) {}

  Graph copy() && {
    graph_.name = nameOf(root_);
    graph_.place = landmarks_.header;
    copyNodes();
    copyClusters(root_, kNoCluster);
    copyEdges();
    return std::move(graph_);
  }

 private:
  uint32_t indexOf(Agnode_t* node) const { return indices_[AGSEQ(node)]; }

  void copyNodes() {
    const Attribute label(root_, AGNODE, "label"), shape(root_, AGNODE, "shape"), style(root_, AGNODE, "style"),
        borders(root_, AGNODE, "peripheries");
    graph_.nodes.reserve(agnnodes(root_));
    rowNodes_.resize(landmarks_.rowNodes);
    for (Agnode_t* node = agfstnode(root_); node; node = agnxtnode(root_, node)) {
      indices_.resize(AGSEQ(node) + 1);
      indices_.back() = graph_.nodes.size();
      Node& copy = graph_.nodes.emplace_back();
      copy.id = agnameof(node);
      if (label.of(node) != "\\N") copy.label = textOf(label.raw(node), copy.id);
      copy.shape = shape.of(node);
      copy.invisible = isInvisible(style.of(node));
      copy.doubleBorder = copy.shape == "doublecircle" || borders.of(node) == "2";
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
      std::string id = nameOf(subgraph);
      if (!id.starts_with("cluster")) {
        copyClusters(subgraph, parent);
        continue;
      }
      const uint32_t index = graph_.clusters.size();
      clusterIndices_.emplace(id, index);
      graph_.clusters.push_back({std::move(id), textOf(agget(subgraph, cString("label"))).shown, parent});
      for (Agnode_t* node = agfstnode(subgraph); node; node = agnxtnode(subgraph, node)) {
        // Graphviz leaves a node that two clusters mention in the first.
        if (uint32_t& cluster = graph_.nodes[indexOf(node)].cluster; cluster == parent) cluster = index;
      }
      copyClusters(subgraph, index);
    }
  }

  uint32_t clusterNamed(std::string_view id) const {
    const auto found = id.empty() ? clusterIndices_.end() : clusterIndices_.find(std::string(id));
    return found == clusterIndices_.end() ? kNoCluster : found->second;
  }

  void copyEdges() {
    const Attribute label(root_, AGEDGE, "label"), outerLabel(root_, AGEDGE, "xlabel"), style(root_, AGEDGE, "style"),
        direction(root_, AGEDGE, "dir"), tailCluster(root_, AGEDGE, "ltail"), headCluster(root_, AGEDGE, "lhead");
    graph_.edges.reserve(parsed_.edges.size() + landmarks_.rows.size());
    for (const auto& [edge, arrow] : parsed_.edges) {
      copyRowsBefore(arrow);
      const Place place = source_.place(arrow, 2);
      const auto add = [&, edge = edge](Agnode_t* from, Agnode_t* to, const Attribute& cluster) {
        graph_.edges.push_back({indexOf(from), indexOf(to),
                                textOf((label.of(edge).empty() ? outerLabel : label).raw(edge)),
                                isInvisible(style.of(edge)), clusterNamed(cluster.of(edge)), place});
      };
      const std::string_view heads = direction.of(edge);
      if (heads != "back") add(agtail(edge), aghead(edge), tailCluster);
      if (heads == "back" || (heads == "both" && agtail(edge) != aghead(edge)))
        add(aghead(edge), agtail(edge), headCluster);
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
  Graph graph_;
  std::vector<uint32_t> indices_;   // By the library's sequence number.
  std::vector<uint32_t> rowNodes_;  // By Mention::rowNode.
  size_t copiedRows_ = 0;
  absl::flat_hash_map<std::string, uint32_t> clusterIndices_;
};

}  // namespace

Graph readGraph(const Source& source, const std::string& wanted, Diagnostics& diagnostics) {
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
  return Copier(source, file.graphs[chosen], places.graphs[chosen]).copy();
}

}  // namespace fsmcheck::dot
