#include "import/scxml/scxml.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "import/core/choose.hpp"
#include "import/js/finish.hpp"
#include "import/scxml/content.hpp"
#include "import/scxml/vocabulary.hpp"

namespace fsmcheck::scxml {
namespace {

using js::append;
using syntax::Name;
using syntax::State;
using syntax::Trigger;

bool isState(std::string_view name) {
  return name == "state" || name == "parallel" || name == "final" || name == "history";
}

/// A chart with no name goes by its file's, or by the id of its `<invoke>`.
std::vector<Name> namesOfCharts(const Document& document, const Source& source) {
  std::vector<Name> names;
  for (const Element chart : document.charts()) {
    std::string name = chart.attribute("name").as_string(chart.parent().parent().attribute("id").value());
    if (name.empty()) name = nameFromPath(source.path()) + (names.empty() ? "" : std::to_string(names.size() + 1));
    names.push_back({name, document.place(chart)});
  }
  return names;
}

StateNames nameStates(const Document& document) {
  StateNames names;
  std::set<std::string> ids;
  for (const Element element : document.elements()) ids.insert(element.attribute("id").value());
  for (const Element element : document.elements()) {
    if (!isState(document.nameOf(element))) continue;
    std::string name = element.attribute("id").value();
    if (name.empty()) {
      name = fmt::format("{}{}", document.nameOf(element), names.size() + 1);
      while (!ids.insert(name).second) name += '_';
    }
    names[element] = std::move(name);
  }
  return names;
}

class Reader {
 public:
  Reader(const Document& document, Name name, Sources& sources, Diagnostics& diagnostics)
      : document_(document),
        diagnostics_(diagnostics),
        name_(std::move(name)),
        names_(nameStates(document)),
        code_(document, sources, diagnostics),
        events_(document, names_, code_.readsEventName()),
        data_(name_, "data"),
        model_(document, code_, data_, takeNames(), diagnostics),
        timers_(document, events_, data_),
        content_(document, events_, timers_, code_, model_, data_, diagnostics) {
    size_t transitions = 0;
    for (const Element transition : document.elements("transition")) {
      transitions += events_.matching(document.words(transition, "event")).size();
      js::checkTransitionCount(transitions, document.place(transition));
    }
  }

  syntax::File read() {
    syntax::Machine machine{.name = name_, .priority = syntax::Priority::Scxml};
    syntax::Body& body = machine.body;
    data_.settle([&] {
      body = {};
      content_.start();
      State top = stateOf(document_.root(), body);
      if (top.children.empty()) fail(name_.place, "the chart has no states");
      body.initial = top.initial.empty() ? std::vector{top.children[0].name} : top.initial;
      body.states = std::move(top.children);
    });
    // Such an error may come as a step of its own.
    if (content_.hasLooseErrors()) events_.open(kExecutionError);
    for (const Event& event : events_.all()) {
      if (!event.doneOf) body.events.push_back({.name = event.name, .internal = event.internal, .added = event.added});
    }
    content_.declare(body);
    timers_.declare(body);
    const auto timed = std::ranges::find_if(body.delays, [](const syntax::Delay& each) { return each.time > 0; });
    if (timed != body.delays.end())
      diagnostics_.note(timed->event.place, "a converted spec keeps the order of the timeouts, but not their delays");
    syntax::File file = js::finishChart(std::move(machine), data_.mutate(), data_, diagnostics_);
    addAssumptions(file.machines.front());
    return file;
  }

 private:
  void addAssumptions(syntax::Machine& machine) const {
    if (const std::map<std::string, Place>& timeouts = events_.timeouts(); !timeouts.empty()) {
      std::vector<std::string_view> names;
      names.reserve(timeouts.size());
      for (const auto& each : timeouts) names.push_back(each.first);
      machine.assumptions.push_back(
          {fmt::format("only the chart's own delayed <send> sends '{}'", fmt::join(names, "', '")),
           timeouts.begin()->second});
    }
    if (const Place code = content_.firstTrustedCode(); code.source) {
      machine.assumptions.push_back(
          {"code finds the names and the event's data that it reads, and its calls fail only by a 'throw'", code});
    }
    std::vector<std::string> data;
    for (const syntax::Variable& variable : machine.body.variables) {
      if (!variable.added) data.push_back(variable.name.text);
    }
    if (const std::vector<Element> declared = document_.elements("data"); !declared.empty() && !data.empty()) {
      machine.assumptions.push_back({"no program or other file that runs the chart sets its data",
                                     document_.place(declared[0]), syntax::Assumption::Scope::Data, std::move(data)});
    }
  }

  /// Keeps variables from the names of states and events, and returns the states that can be active.
  std::set<std::string> takeNames() {
    std::set<std::string> activatable;
    for (const auto& [element, name] : names_) {
      data_.take(name);
      if (document_.nameOf(element) != "history") activatable.insert(name);
    }
    for (const Event& event : events_.all()) data_.take(event.name.text);
    return activatable;
  }

  void addTransitions(Element element, const Name& source, syntax::Body& body) {
    const std::vector<Name> targets = document_.words(element, "target");
    syntax::Transition common{
        .sources = {source}, .targets = {targets.begin(), targets.end()}, .place = document_.place(element)};
    if (element.parent() == document_.root()) common.sources.clear();
    // Only a compound state has an inside for a transition to stay in, and it does not count as inside itself.
    const bool toSelf =
        std::any_of(targets.begin(), targets.end(), [&](const Name& target) { return target.text == source.text; });
    if (element.attribute("type").value() == std::string_view("internal") &&
        document_.nameOf(element.parent()) == "state" && !toSelf) {
      common.scope = syntax::Scope::Internal;
    }
    const auto add = [&](const ExprPtr& premise) -> syntax::Transition& {
      syntax::Transition& transition = body.transitions.emplace_back(common);
      transition.guard = js::both(premise, content_.guard(element));
      if (js::isTrue(transition.guard)) transition.guard = nullptr;
      transition.action = content_.block(element);
      return transition;
    };
    const std::vector<Name> descriptors = document_.words(element, "event");
    if (descriptors.empty()) add(js::truthValue(true)).eventless = true;
    bool isShared = false;
    for (const Event* event : events_.matching(descriptors)) {
      const std::string& name = event->name.text;
      // To read a payload that is not there is an error.
      const bool hasPayload =
          !event->raised && !event->internal && !event->doneOf && !events_.isAwaited(kExecutionError);
      model_.setEvent(name, name.ends_with('*'), hasPayload);
      // An invocation ends only while its state is active.
      const bool isApart = event->invoker && !liesWithin(element, event->invoker);
      const ExprPtr premise = isApart ? js::inState(names_.at(event->invoker), common.place) : js::truthValue(true);
      syntax::Transition& transition = isShared && !isApart ? body.transitions.back() : add(premise);
      isShared = !model_.hasReadEvent() && !isApart;
      if (!event->doneOf) {
        transition.triggers.push_back({{name, common.place}});
      } else {
        transition.triggers.push_back(
            {{names_.at(event->doneOf), common.place},
             {},
             event->doneOf == element.parent() ? Trigger::Kind::Done : Trigger::Kind::DoneOf});
      }
    }
    model_.forgetEvent();
  }

  /// The transition of an `<initial>` or a `<history>`.
  void readDefault(Element holder, State& state) {
    for (const Element transition : document_.children(holder, "transition")) {
      state.initial = document_.words(transition, "target");
      state.initialAction = content_.block(transition);
    }
  }

  Block entryOf(Element state) {
    Block entry;
    for (const std::string_view name : {"datamodel", "onentry", "invoke", "donedata"}) {
      for (const Element child : document_.children(state, name))
        append(entry, name == "onentry" ? content_.block(child) : content_.onEntering(child));
    }
    return entry;
  }

  State stateOf(Element element, syntax::Body& body) {
    const std::string_view kind = document_.nameOf(element);
    State state{.name = {kind == "scxml" ? "" : names_.at(element), document_.place(element, "id")},
                .initial = document_.words(element, "initial"),
                .entry = entryOf(element)};
    if (kind == "history") {
      state.kind = element.attribute("type").value() == std::string_view("deep") ? State::Kind::DeepHistory
                                                                                 : State::Kind::ShallowHistory;
      readDefault(element, state);
      return state;
    }
    // A final child of the root stops the machine.
    const bool stops = kind == "final" && element.parent() == document_.root();
    for (const Element child : document_.children(element)) {
      const std::string_view name = document_.nameOf(child);
      if (isState(name)) state.children.push_back(stateOf(child, body));
      if (name == "transition" && !stops) addTransitions(child, state.name, body);
      if (name == "onexit") append(state.exit, content_.block(child));
      if (name == "initial") readDefault(child, state);
      if (name == "initial" && kind == "scxml" && !state.initialAction.empty())
        diagnostics_.error(document_.place(child), "<scxml> cannot have an <initial> that acts",
                           "give it an 'initial' attribute");
    }
    if (kind == "final") state.kind = State::Kind::Final;
    if (kind == "parallel" && !state.children.empty()) state.kind = State::Kind::Parallel;
    return state;
  }

  const Document& document_;
  Diagnostics& diagnostics_;
  Name name_;
  StateNames names_;
  Code code_;
  Events events_;
  js::Data data_;
  DataModel model_;
  Timers timers_;
  Content content_;
};

}  // namespace

Imported read(const Source& source, const LoadOptions& options, Sources& sources, Diagnostics& diagnostics) {
  Document document(source);
  const std::vector<Name> names = namesOfCharts(document, source);
  const size_t chosen = options.machine.empty() ? 0 : chooseMachine(names, options.machine);
  document.select(document.charts()[chosen]);
  checkVocabulary(document, diagnostics);
  return {Reader(document, names[chosen], sources, diagnostics).read(), "SCXML"};
}

std::vector<Listed> list(const Source& source, Sources& /*sources*/) {
  if (!hasScxmlRoot(source)) return {};
  std::vector<Listed> all;
  for (const Name& name : namesOfCharts(Document(source), source)) all.push_back({name});
  return all;
}

}  // namespace fsmcheck::scxml
