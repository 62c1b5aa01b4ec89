#include "import/mermaid/mermaid.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "import/core/choose.hpp"
#include "import/core/label_reader.hpp"
#include "import/core/text.hpp"
#include "import/mermaid/decisions.hpp"
#include "import/mermaid/forks.hpp"
#include "import/mermaid/layout.hpp"

namespace fsmcheck::mermaid {
namespace {

using Id = Chart::Id;
using Kind = syntax::State::Kind;

class Translator {
 public:
  Translator(const Diagram& diagram, const syntax::Name& name, const LoadOptions& options, Doubts& doubts,
             Diagnostics& diagnostics)
      : diagram_(diagram),
        options_(options),
        diagnostics_(diagnostics),
        doubts_(doubts),
        labels_(doubts, false),
        chart_(name),
        layout_(layOut(diagram, chart_, diagnostics)) {}

  syntax::File translate() && {
    readMentions();
    findForks();
    findTerminals();
    findCompleteChoices();
    for (const Arrow& arrow : diagram_.arrows) {
      if (arrow.from == kNoMention) starts_[layout_.containers[arrow.scope]].push_back(&arrow);
    }
    for (const auto& [container, arrows] : starts_) addStart(container, arrows);
    for (const Arrow& arrow : diagram_.arrows) {
      if (arrow.from != kNoMention && !terminal_[layout_.states[arrow.from]])
        addLink(layout_.states[arrow.from], arrow);
    }
    guessMissingStarts();
    expandForksAndJoins();
    findCompletions();
    for (const Link& link : links_) addTransition(link);
    labels_.finish();
    return std::move(chart_).finish();
  }

 private:
  void readMentions() {
    shapes_.resize(chart_.size());
    for (size_t index = 0; index < diagram_.mentions.size(); ++index) {
      const Mention& mention = diagram_.mentions[index];
      const Id state = layout_.states[index];
      if (mention.shape != Shape::Plain) shapes_[state] = mention.shape;
      if (chart_.parent(state) != Chart::kTop)
        doubtHistory(mention.id.text, mention.description, mention.id.place, doubts_);
      for (const std::string_view line : splitTrimmed(mention.description, '\n')) {
        if (!chart_.addStateActions(state, line, mention.id.place)) labels_.passOver(line, mention.id.place);
      }
    }
  }

  /// Mermaid draws forks and joins alike, so a join that several bare arrows leave is a fork too.
  void findForks() {
    std::map<Id, size_t> arrowsOut;
    std::set<Id> labelled;
    for (const Arrow& arrow : diagram_.arrows) {
      if (arrow.from == kNoMention || shapeOf(layout_.states[arrow.from]) != Shape::Join) continue;
      ++arrowsOut[layout_.states[arrow.from]];
      if (!arrow.label.empty()) labelled.insert(layout_.states[arrow.from]);
    }
    for (Id state = 0; state < shapes_.size(); ++state) {
      if (shapes_[state] == Shape::Fork ||
          (shapes_[state] == Shape::Join && arrowsOut[state] > 1 && !labelled.contains(state)))
        forks_.insert(state);
    }
  }

  Shape shapeOf(Id state) const { return state < shapes_.size() ? shapes_[state] : Shape::Plain; }

  /// A state whose one way on is a bare arrow to the top level's `[*]` is itself the end. After a fork it is not: other
  /// branches may go on.
  void findTerminals() {
    terminal_.resize(chart_.size());
    if (!forks_.empty()) return;
    std::vector<bool> goesOn(chart_.size());
    for (const Arrow& arrow : diagram_.arrows) {
      if (arrow.from == kNoMention) continue;
      const bool ends = arrow.to == kNoMention && arrow.label.empty() && layout_.containers[arrow.scope] == Chart::kTop;
      (ends ? terminal_ : goesOn)[layout_.states[arrow.from]] = true;
    }
    for (Id state = 0; state < terminal_.size(); ++state) {
      terminal_[state] = terminal_[state] && !goesOn[state] && chart_.parent(state) == Chart::kTop &&
                         shapeOf(state) != Shape::Composite && chart_.state(state).exit.empty();
      if (terminal_[state]) chart_.addTerminal(state);
    }
  }

  Id addImplied(Id container, std::string_view role, Place place) {
    const std::string prefix = container == Chart::kTop ? "" : chart_.name(container).text + "_";
    return chart_.addImpliedState(prefix + std::string(role), place, container);
  }

  Id targetOf(const Arrow& arrow) {
    if (arrow.to != kNoMention) return layout_.states[arrow.to];
    const Id container = layout_.containers[arrow.scope];
    const auto [end, isNew] = ends_.try_emplace(container, chart_.size());
    if (isNew) chart_.state(addImplied(container, "end", arrow.place)).kind = Kind::Final;
    return end->second;
  }

  std::string defaultEvent(Id from, Id to) const { return chart_.name(from).text + "_to_" + chart_.name(to).text; }

  /// A choice always has a way on if some branch has no guard or `[else]`, or two have `[x]` and `[!x]`.
  void findCompleteChoices() {
    std::set<std::pair<Id, std::string>> conditions;
    for (const Arrow& arrow : diagram_.arrows) {
      if (arrow.from == kNoMention || shapeOf(layout_.states[arrow.from]) != Shape::Choice) continue;
      const Id choice = layout_.states[arrow.from];
      const syntax::ExprPtr guard = guardOf(parseLabel(arrow.label), arrow.place);
      const syntax::ExprKind kind = guard ? guard->kind : syntax::ExprKind::True;
      bool completes = kind == syntax::ExprKind::True || kind == syntax::ExprKind::Else;
      if (const bool negated = kind == syntax::ExprKind::Not; negated || kind == syntax::ExprKind::Unknown) {
        const std::string& text = (negated ? guard->operands[0] : guard)->text;
        completes = conditions.contains({choice, (negated ? "+" : "-") + text});
        conditions.emplace(choice, (negated ? "-" : "+") + text);
      }
      if (completes) completeChoices_.insert(choice);
    }
  }

  Labels labelsOf(Id from, const Arrow& arrow) {
    if (diagram_.isFromPython) return readPythonLabel(arrow.label);
    if (arrow.hadBreak) {
      doubts_.note(arrow.place, fmt::format("the lines of this label are read as one: '{}'", arrow.label),
                   "draw an arrow for each transition");
    }
    // A choice's label is a condition, in any words.
    if (shapeOf(from) == Shape::Choice || isBar(from)) return {parseLabel(arrow.label)};
    if (!arrow.isQuoted) return labels_.read(arrow.label, arrow.place);
    // Quotes are no syntax of Mermaid's, so they may as well hold a whole label as an event's name.
    const bool isName = arrow.label.find('[') == kNowhere && arrow.label.find(" / ") == kNowhere;
    return {isName ? Label{arrow.label} : parseLabel(arrow.label)};
  }

  void addLink(Id from, const Arrow& arrow) {
    const Id to = targetOf(arrow);
    for (Label& label : labelsOf(from, arrow)) {
      // The environment picks a choice's branch, so its condition is its event. It stays a guard too if all may fail.
      if (shapeOf(from) == Shape::Choice) {
        if (label.event.empty() && !label.guards.empty()) label.event = label.guards[0];
        if (completeChoices_.contains(from)) label.guards.clear();
      }
      links_.push_back({from, to, std::move(label), defaultEvent(from, to), arrow.place});
    }
  }

  void start(Id container, Id state) {
    chart_.addInitial(container, state);
    entries_.push_back(chart_.childHolding(container, state));
  }

  void addStart(Id container, const std::vector<const Arrow*>& arrows) {
    const Id first = targetOf(*arrows[0]);
    const bool startsWithin = arrows.size() == 1 && first != container && chart_.contains(container, first);
    if (container != Chart::kTop && !startsWithin) {
      const Id waiting = addImplied(container, "start", arrows[0]->place);
      start(container, waiting);
      for (const Arrow* arrow : arrows) addLink(waiting, *arrow);
      return;
    }
    for (const Arrow* arrow : arrows) {
      start(container, targetOf(*arrow));
      if (arrow->label.empty()) continue;
      // People also write `[*]` for any state.
      (doubts_.*(arrows.size() > 1 ? &Doubts::warn : &Doubts::note))(
          arrow->place, "starting is no step, so this label is no event",
          arrows.size() > 1 ? "for a transition from every state, write `AnyState -->`" : "");
    }
  }

  /// Each level with no `[*] -->` starts in its one state that no arrow enters, else in its first. But a composite
  /// state from which an arrow leads inwards is active on its own at first, as in Stateless.
  void guessMissingStarts() {
    std::vector<bool> entered(chart_.size()), left(chart_.size()), leadsIn(chart_.size());
    for (const Link& link : links_) {
      if (link.from != link.to && chart_.contains(link.from, link.to)) leadsIn[link.from] = true;
      for (Id to = link.to; to != Chart::kTop && (to == link.to || !chart_.contains(to, link.from));
           to = chart_.parent(to)) {
        entered[to] = true;
      }
      left[link.from] = true;
    }
    std::map<Id, std::vector<Id>> children;
    for (Id state = 0; state < chart_.size(); ++state) children[chart_.parent(state)].push_back(state);
    for (const auto& [container, states] : children) {
      const bool isTop = container == Chart::kTop;
      if (starts_.contains(container) ||
          (isTop ? !options_.initial.empty() : chart_.state(container).kind == Kind::Parallel))
        continue;
      std::vector<Id> sources;
      std::copy_if(states.begin(), states.end(), std::back_inserter(sources),
                   [&](Id state) { return !entered[state] && left[state]; });
      const Id guess = !isTop && leadsIn[container] ? chart_.addItself(container)
                       : sources.size() == 1        ? sources[0]
                                                    : states[0];
      start(container, guess);
      if (states == std::vector{guess}) continue;
      const syntax::Name& name = chart_.name(guess);
      diagnostics_.warning(
          name.place,
          fmt::format("nothing marks where {} starts, so it starts in '{}'",
                      isTop ? "the diagram" : fmt::format("'{}'", chart_.name(container).text), name.text),
          fmt::format("mark it, as in `[*] --> {}`", chart_.name(sources.size() == 1 ? sources[0] : states[0]).text));
    }
  }

  void expandForksAndJoins() {
    for (const Id state : forks_) {
      giveEmptyBranchesAState(state);
      expandFork(state, entries_, chart_, links_, diagnostics_);
    }
    for (Id state = 0; state < shapes_.size(); ++state) {
      if (!isBar(state) || expandJoin(state, chart_, links_) || forks_.contains(state)) continue;
      const auto count = [&](Id Link::*end) {
        return std::count_if(links_.begin(), links_.end(), [&](const Link& link) { return link.*end == state; });
      };
      if (count(&Link::to) < 2) continue;
      diagnostics_.warning(chart_.name(state).place,
                           "the states before this join never run side by side, so it waits for none");
    }
    for (const auto& [container, end] : ends_) {
      if (followsFork(end)) expandJoin(end, chart_, links_);
    }
  }

  /// Mermaid draws forks and joins alike, and people mix them up.
  bool isBar(Id state) const { return shapeOf(state) == Shape::Fork || shapeOf(state) == Shape::Join; }

  bool followsFork(Id end) const {
    return std::any_of(links_.begin(), links_.end(), [&](const Link& link) {
      const Id region = chart_.parent(link.from);
      return link.to == end && region != Chart::kTop && forks_.contains(chart_.parent(region));
    });
  }

  void giveEmptyBranchesAState(Id fork) {
    if (std::count_if(links_.begin(), links_.end(), [&](const Link& link) { return link.from == fork; }) < 2) return;
    for (size_t index = 0, drawn = links_.size(); index < drawn; ++index) {
      const Link link = links_[index];
      if (link.from != fork || (shapeOf(link.to) != Shape::Join && chart_.state(link.to).kind != Kind::Final)) continue;
      const Id passing = chart_.addImpliedState(chart_.name(fork).text + "_passing", link.place, chart_.parent(fork));
      links_[index].from = passing;
      links_.push_back({.from = fork, .to = passing, .place = link.place});
    }
  }

  /// A composite state can be done if it has an end, or each of its regions has.
  void findCompletions() {
    completes_.resize(chart_.size());
    for (Id state = 0; state < chart_.size(); ++state) {
      completes_[state] = ends_.contains(state) || chart_.state(state).kind == Kind::Parallel;
    }
    for (Id state = 0; state < chart_.size(); ++state) {
      const Id parent = chart_.parent(state);
      if (parent != Chart::kTop && chart_.state(parent).kind == Kind::Parallel && !ends_.contains(state))
        completes_[parent] = false;
    }
    if (const Id first = layout_.containers[0]; first != Chart::kTop && completes_[chart_.parent(first)]) {
      chart_.addTerminal(chart_.parent(first));
    }
    // A flat machine needs no Final state.
    if (const auto end = ends_.find(Chart::kTop); end != ends_.end()) {
      chart_.state(end->second).kind = Kind::Plain;
      chart_.addTerminal(end->second);
    }
  }

  void addTransition(const Link& link) {
    syntax::Transition& transition = chart_.connect(link.from, link.to, link.place);
    for (const Id target : link.alsoTo) transition.targets.push_back({chart_.name(target).text, link.place});
    Label label = link.label;
    if (label.event.empty() && completes_[link.from]) {
      transition.triggers.push_back({.name = {"done", link.place}, .kind = syntax::Trigger::Kind::Done});
      label.kind = Label::Kind::Silent;
    }
    chart_.addLabel(transition, label, link.defaultEvent);
  }

  const Diagram& diagram_;
  const LoadOptions& options_;
  Diagnostics& diagnostics_;
  Doubts& doubts_;
  LabelReader labels_;
  Chart chart_;
  Layout layout_;
  std::vector<Shape> shapes_;                       // By named state.
  std::vector<bool> terminal_;                      // By named state.
  std::vector<bool> completes_;                     // By state.
  std::map<Id, std::vector<const Arrow*>> starts_;  // By container: the arrows from its `[*]`.
  std::map<Id, Id> ends_;                           // By container: the state for the arrows to its `[*]`.
  std::set<Id> forks_;
  std::set<Id> completeChoices_;
  std::vector<Id> entries_;
  std::vector<Link> links_;
};

}  // namespace

Imported read(const Source& source, const LoadOptions& options, Diagnostics& diagnostics) {
  const std::vector<Block> blocks = findDiagrams(source);
  std::vector<syntax::Name> names;
  names.reserve(blocks.size());
  for (const Block& block : blocks) names.push_back(block.name);
  const Block& block = blocks[chooseMachine(names, options.machine)];
  Diagram diagram = parseDiagram(block, diagnostics);
  if (diagram.mentions.empty())
    fail(block.name.place, "this diagram has no states", "add a line such as `[*] --> Idle`");
  const syntax::Name name{nameFromPath(source.path()), block.name.place};
  Doubts doubts;
  passDecisions(diagram, doubts);
  expandAnyStates(diagram, doubts);
  if (diagram.isFromPython) doubtPythonDrawing(name.place, doubts);
  Imported imported{Translator(diagram, name, options, doubts, diagnostics).translate(), "Mermaid"};
  doubts.report(diagnostics, imported.tree.machines.front());
  return imported;
}

}  // namespace fsmcheck::mermaid
