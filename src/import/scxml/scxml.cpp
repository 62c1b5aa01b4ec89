#include "import/scxml/scxml.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "import/core/choose.hpp"
#include "import/js/finish.hpp"
#include "import/scxml/content.hpp"
#include "import/scxml/vocabulary.hpp"

namespace fsmcheck::scxml {
namespace {

using js::append;
using js::kAnyOtherEvent;
using syntax::Name;
using syntax::State;
using syntax::Trigger;

bool isState(std::string_view name) {
  return name == "state" || name == "parallel" || name == "final" || name == "history";
}

/// `a`, `a.` and `a.*` are one descriptor.
std::string normalised(std::string descriptor) {
  if (descriptor.ends_with(".*")) descriptor.pop_back();
  if (descriptor.ends_with('.')) descriptor.pop_back();
  return descriptor.empty() ? kAnyOtherEvent : descriptor;
}

bool matches(const std::string& descriptor, const std::string& event) {
  return descriptor == kAnyOtherEvent || (event + ".").starts_with(descriptor + ".");
}

Name nameOfChart(const Document& document, const Source& source) {
  const std::string name = document.root().attribute("name").value();
  return {name.empty() ? nameFromPath(source.path()) : name, document.place(document.root())};
}

struct Event {
  Name name;
  Element doneOf;  // The state whose being done it is, if any.
  bool raised = false;
  bool internal = false;
};

class Reader {
 public:
  Reader(const Source& source, Sources& sources, Diagnostics& diagnostics)
      : document_(source), name_(nameOfChart(document_, source)), data_(name_, "data") {
    checkVocabulary(document_, diagnostics);
    nameStates();
    collectEvents();
    size_t transitions = 0;
    for (const Element element : document_.elements()) {
      if (document_.nameOf(element) != "transition") continue;
      transitions += eventsOf(document_.words(element, "event")).size();
      js::checkTransitionCount(transitions, document_.place(element));
    }
    std::set<std::string> activatable;
    for (const auto& [element, name] : names_) {
      if (document_.nameOf(element) != "history") activatable.insert(name);
    }
    const bool handlesErrors = descriptors_.contains("error") || descriptors_.contains(kExecutionError);
    if (handlesErrors) addEvent({kExecutionError, name_.place}).internal = true;
    content_.emplace(document_, sources, data_, std::move(activatable), handlesErrors);
  }

  syntax::File read(Diagnostics& diagnostics) {
    syntax::Machine machine{.name = name_, .priority = syntax::Priority::Scxml};
    syntax::Body& body = machine.body;
    data_.settle([&] {
      body = {};
      content_->start();
      State top = stateOf(document_.root(), body);
      if (top.children.empty()) fail(name_.place, "the chart has no states");
      body.initial = top.initial.empty() ? std::vector{top.children[0].name} : top.initial;
      body.states = std::move(top.children);
    });
    for (const Event& event : events_) {
      if (!event.doneOf) body.events.push_back({.name = event.name, .internal = event.internal});
    }
    return js::finishChart(std::move(machine), {}, data_, diagnostics);
  }

 private:
  void nameStates() {
    std::set<std::string> ids;
    for (const Element element : document_.elements()) ids.insert(element.attribute("id").value());
    for (const Element element : document_.elements()) {
      if (!isState(document_.nameOf(element))) continue;
      std::string name = element.attribute("id").value();
      if (name.empty()) {
        name = fmt::format("{}{}", document_.nameOf(element), names_.size() + 1);
        while (!ids.insert(name).second) name += '_';
      }
      data_.take(name);
      names_[element] = std::move(name);
    }
  }

  bool canBeDone(Element state) const {
    if (document_.nameOf(state) != "parallel") return !document_.children(state, "final").empty();
    const std::vector<Element> all = document_.children(state);
    return std::all_of(all.begin(), all.end(), [&](Element child) {
      const std::string_view name = document_.nameOf(child);
      return (name != "state" && name != "parallel") || canBeDone(child);
    });
  }

  Event& addEvent(Name name) {
    const auto [entry, isNew] = positions_.try_emplace(name.text, events_.size());
    data_.take(name.text);
    if (isNew) events_.push_back({std::move(name)});
    return events_[entry->second];
  }

  /// A descriptor is an event too, and stands for the longer names that the chart does not mention.
  void collectEvents() {
    // Code that reads the event's name can tell a descriptor from those longer names.
    const bool readsNames = std::any_of(document_.elements().begin(), document_.elements().end(), [](Element element) {
      const std::string code = std::string(element.attribute("cond").value()) + element.attribute("expr").value();
      return std::string_view(element.name()) != "log" && code.find("_event") != std::string::npos &&
             code.find("name") != std::string::npos;
    });
    for (const Element element : document_.elements()) {
      const std::string_view kind = document_.nameOf(element);
      if (isState(kind) && canBeDone(element))
        addEvent({"done.state." + names_.at(element), document_.place(element)}).doneOf = element;
    }
    for (const Element element : document_.elements()) {
      const bool isTransition = document_.nameOf(element) == "transition";
      for (const Name& word : document_.words(element, "event")) {
        const std::string name = isTransition ? normalised(word.text) : word.text;
        Event& event = addEvent({name, word.place});
        if (!isTransition && event.doneOf)
          fail(word.place, fmt::format("the event '{}' is the processor's own to raise", name));
        event.raised |= !isTransition;
        event.internal = name == kExecutionError || matches("done.state", name);
        if (!isTransition) continue;
        descriptors_.insert(name);
        if (readsNames && name != kAnyOtherEvent && !event.internal) addEvent({name + ".*", word.place});
      }
    }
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
    const auto add = [&]() -> syntax::Transition& {
      syntax::Transition& transition = body.transitions.emplace_back(common);
      transition.guard = content_->condition(element);
      if (js::isTrue(transition.guard)) transition.guard = nullptr;
      transition.action = content_->block(element);
      return transition;
    };
    const std::vector<Name> descriptors = document_.words(element, "event");
    if (descriptors.empty()) add().eventless = true;
    bool isShared = false;
    for (const Event* event : eventsOf(descriptors)) {
      const std::string& name = event->name.text;
      content_->setEvent(name, name.ends_with('*'), !event->raised && !event->internal && !event->doneOf);
      syntax::Transition& transition = isShared ? body.transitions.back() : add();
      isShared = !content_->hasReadEvent();
      if (!event->doneOf) {
        transition.triggers.push_back({{name, common.place}});
      } else {
        transition.triggers.push_back(
            {{names_.at(event->doneOf), common.place},
             {},
             event->doneOf == element.parent() ? Trigger::Kind::Done : Trigger::Kind::DoneOf});
      }
    }
    content_->forgetEvent();
  }

  std::vector<const Event*> eventsOf(const std::vector<Name>& descriptors) const {
    std::set<size_t> found;
    for (const Name& written : descriptors) {
      const std::string descriptor = normalised(written.text);
      const std::string prefix = descriptor == kAnyOtherEvent ? "" : descriptor;
      for (auto entry = positions_.lower_bound(prefix); entry != positions_.end() && entry->first.starts_with(prefix);
           ++entry) {
        if (matches(descriptor, entry->first)) found.insert(entry->second);
      }
    }
    std::vector<const Event*> events;
    events.reserve(found.size());
    for (const size_t position : found) events.push_back(&events_[position]);
    return events;
  }

  /// The transition of an `<initial>` or a `<history>`.
  void readDefault(Element holder, State& state) {
    const std::vector<Element> transitions = document_.children(holder, "transition");
    if (transitions.size() > 1) document_.refuse(transitions[1], "a default has one transition");
    for (const Element transition : transitions) {
      state.initial = document_.words(transition, "target");
      state.initialAction = content_->block(transition);
    }
  }

  State stateOf(Element element, syntax::Body& body) {
    const std::string_view kind = document_.nameOf(element);
    State state{.name = {kind == "scxml" ? "" : names_.at(element), document_.place(element, "id")},
                .initial = document_.words(element, "initial")};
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
      if (isState(name) && kind != "final") {
        state.children.push_back(stateOf(child, body));
      } else if (name == "transition" && !stops) {
        addTransitions(child, state.name, body);
      } else if (name == "initial") {
        readDefault(child, state);
        if (kind == "scxml" && !state.initialAction.empty())
          document_.refuse(child, "give <scxml> an 'initial' attribute");
      } else if ((name == "onentry" || name == "onexit") && kind != "scxml") {
        append(name == "onentry" ? state.entry : state.exit, content_->block(child));
      } else if (name != "datamodel" && name != "donedata") {
        document_.refuse(child, suggest(name, {"state", "parallel", "final", "history", "initial", "transition",
                                               "onentry", "onexit", "datamodel"}));
      }
    }
    if (kind == "final") state.kind = State::Kind::Final;
    if (kind == "parallel" && !state.children.empty()) state.kind = State::Kind::Parallel;
    return state;
  }

  Document document_;
  Name name_;
  js::Data data_;
  std::map<Element, std::string> names_;
  std::vector<Event> events_;
  std::map<std::string, size_t> positions_;  // In `events_`.
  std::set<std::string> descriptors_;
  std::optional<Content> content_;
};

}  // namespace

Imported read(const Source& source, const LoadOptions& /*options*/, Sources& sources, Diagnostics& diagnostics) {
  return {Reader(source, sources, diagnostics).read(diagnostics), "SCXML"};
}

std::vector<Listed> list(const Source& source, Sources& /*sources*/) {
  if (!hasScxmlRoot(source)) return {};
  const Document document(source);
  return {{nameOfChart(document, source)}};
}

}  // namespace fsmcheck::scxml
