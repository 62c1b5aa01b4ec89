#include "import/xstate/translate.hpp"

#include <algorithm>

#include "import/js/finish.hpp"
#include "import/js/mutation.hpp"
#include "import/js/operators.hpp"
#include "import/xstate/event_types.hpp"

namespace fsmcheck::xstate {
namespace {

using js::append;
using js::opaque;
using TriggerKind = syntax::Trigger::Kind;

constexpr std::string_view kPlatformError = "error.platform";

/// There the compiler has seen to it that what is read from is there.
bool isTypeScript(Node node) {
  const std::string& path = node.place().source->path();
  return path.ends_with("ts") || path.ends_with("tsx");
}

class Translator {
 public:
  /// `supplied` are the fields that the context gets from outside the files.
  Translator(Setting& setting, const std::vector<std::string>& supplied)
      : setting_(setting), data_(setting.data), supplied_(supplied) {
    const auto takesError = [](const Edge& edge) {
      return edge.cause == Edge::Cause::InvokeError || edge.key.starts_with(kPlatformError);
    };
    for (const StateNode& state : setting.chart.states()) {
      if (std::any_of(state.edges.begin(), state.edges.end(), takesError)) expectErrors_.push_back(&state);
    }
  }

  Draft run() {
    const StateNode& root = setting_.chart.root();
    const Node start = root.config->node;
    setting_.occurrences.clear();
    setting_.unmodelled.clear();
    setting_.writers.clear();
    const Block failure = startContext(start);
    data_.start(data_.mutate());
    for (const StateNode& state : setting_.chart.states()) translateActions(state);
    Block& entry = draft_.actions[&root].entry;
    entry.insert(entry.begin(), failure.begin(), failure.end());
    data_.start(remember(nullptr, root.initial, eventObject("xstate.init", opaque(start), start), start.place()));
    for (const StateNode& state : setting_.chart.states()) {
      translateEdges(state);
    }
    return std::move(draft_);
  }

  /// The context that the machine starts with.
  const ValuePtr& start() const { return start_; }

 private:
  static ValuePtr eventObject(const std::string& type, ValuePtr payload, Node node) {
    return js::share(
        {.kind = Kind::Object, .node = node, .fields = {{"type", js::string(type, node)}}, .rest = std::move(payload)});
  }

  /// Returns the mark for its throwing, if it may.
  Block startContext(Node start) {
    js::Evaluator& evaluator = setting_.evaluator;
    const auto made = [&](const ValuePtr& context) {
      if (!context->is(Kind::Function)) return context;
      const Node node = context->node;
      const ValuePtr input = data_.payload(kInput).member("input", 0, node);
      return evaluator.call(
          context,
          {js::share({.kind = Kind::Object, .node = node, .fields = {{"input", input}}, .rest = opaque(node)})}, node);
    };
    const auto extended = [&](const ValuePtr& base, const ValuePtr& more) {
      js::Value object{.node = more->node};
      for (const ValuePtr& part : {base, more}) js::spread(object, part, more->node);
      return js::finishObject(std::move(object));
    };
    evaluator.takeThrown();
    ValuePtr context = setting_.definition.context ? made(setting_.definition.context) : opaque(start);
    for (const std::string& key : supplied_)
      context =
          extended(context, js::finishObject({.node = start, .fields = {{key, opaque(context->node), context->node}}}));
    const ValuePtr own = context;
    for (const Variant& variant : setting_.variants.all) {
      if (!variant.context) continue;
      const ValuePtr given = variant.addsToContext ? extended(own, made(variant.context)) : made(variant.context);
      context = variant.isSure ? given : js::choose(js::unknown(variant.node), given, context, variant.node);
    }
    start_ = context;
    data_.takeLosses();
    data_.start(data_.root().write(context, {start.place()}));
    for (const std::string& field : data_.takeLosses())
      setting_.writers[field].add(evaluator.fingerprints().of(*js::memberOf(context, field, context->node)));
    const auto [when, by] = evaluator.takeThrown();
    if (js::isFalse(when)) return {};
    return {js::mark(kThrows, js::isTrue(when) ? when : js::unknown(std::string(by.text()) + " throws", by.place()),
                     by.place())};
  }

  ValuePtr valueOf(const Event* event, Node node) {
    if (!event) return nullptr;
    // Only an event from outside brings arguments.
    const bool hasPayload = event->kind == TriggerKind::Event && !setting_.raised.contains(event);
    const ValuePtr payload = hasPayload ? data_.payload(event->name.text).reference(0, node) : opaque(node);
    const js::Presence untyped = isTypeScript(node) ? js::Presence::Presumed : js::Presence::Doubtful;
    if (hasPayload) payload->cell->setPresence(event->owners.empty() ? untyped : js::Presence::Presumed, untyped);
    if (!event->isPattern) return eventObject(event->type, payload, node);
    return js::share({.kind = Kind::Object, .node = node, .fields = {{"type", opaque(node)}}, .rest = payload});
  }

  /// What else XState calls as it enters a state, which may throw as an action may. Some may be null.
  Values calledOnEntry(const StateNode& state) const {
    Values functions;
    const bool isOld = setting_.version == Version::V4;
    const auto add = [&](const ValuePtr& given) {
      functions.push_back(given);
      if (!isOld || !given) return;
      for (const js::Field& field : given->fields) functions.push_back(field.value);
    };
    for (const ValuePtr& invoke : state.invokes) add(option(invoke, isOld ? "data" : "input"));
    if (state.kind == StateNode::Kind::Final && state.parent && !state.isRegion())
      add(option(state.config, isOld ? "data" : "output"));
    return functions;
  }

  void translateActions(const StateNode& state) {
    const auto listed = [&](const char* key, const char* older) {
      return option(state.config, key) || setting_.version == Version::V5 ? option(state.config, key)
                                                                          : option(state.config, older);
    };
    StateActions& actions = draft_.actions[&state];
    if (state.isHistory()) return;
    Values onEntry = listOf(listed("entry", "onEntry"));
    for (const ValuePtr& function : calledOnEntry(state)) {
      if (function && function->is(Kind::Function)) onEntry.push_back(function);
    }
    if (!onEntry.empty()) {
      const ValuePtr entry = js::array(onEntry, onEntry[0]->node);
      // An entry action cannot read arguments, so the transitions that lead to it leave it those that it needs.
      js::Cell& event = data_.scratch(state.name + ".event");
      actions.entry = Behaviour(setting_, event.reference(0, entry->node), "entry " + state.name)
                          .actions(entry, actions.unseenOnEntry);
      append(actions.entry, data_.rest(event, state.place));
      if (!event.children().empty()) readsEvent_.emplace(&state, &event);
    }
    actions.exit =
        Behaviour(setting_, nullptr, "exit " + state.name).actions(listed("exit", "onExit"), actions.unseenOnExit);
    actions.initial = Behaviour(setting_, nullptr, "initial " + state.name)
                          .actions(option(option(state.config, "initial"), "actions"), actions.unseenOnEntry);
  }

  Block remember(const StateNode* domain, const States& targets, const ValuePtr& event, Place place) {
    Block block;
    if (readsEvent_.empty()) return block;
    for (const StateNode* state : enteredWithin(setting_.chart.root(), domain, targets)) {
      if (readsEvent_.contains(state)) append(block, readsEvent_.at(state)->write(event, {place}));
    }
    return block;
  }

  /// A timeout or an invocation sends its event only while its state is active.
  static ExprPtr whileOwned(const Event* event, const StateNode& source, Place place) {
    if (!event || event->owners.empty() || event->kind == TriggerKind::Done) return js::truthValue(true);
    ExprPtr active = js::truthValue(false);
    for (const StateNode* owner : event->owners) {
      if (owner->contains(&source)) return js::truthValue(true);
      const StateNode* common = commonAncestor(owner, &source);
      if (common == &source || common->isParallel()) active = js::either(active, js::inState(owner->name, place));
    }
    return active;
  }

  /// Version 4 drops an invocation's error unless some active state has a transition for one by name.
  ExprPtr whileDelivered(const Event& event, const StateNode& source, Place place) const {
    if (setting_.version == Version::V5 || !event.type.starts_with(kPlatformError)) return js::truthValue(true);
    ExprPtr active = js::truthValue(false);
    for (const StateNode* state : expectErrors_) {
      if (state->contains(&source)) return js::truthValue(true);
      if (mayBeActiveTogether(state, &source)) active = js::either(active, js::inState(state->name, place));
    }
    return active;
  }

  void translateEdges(const StateNode& state) {
    const Alphabet& alphabet = setting_.alphabet;
    std::set<const Event*> alwaysTaken;
    for (const Edge* edge : alphabet.candidates(state)) {
      const bool isWildcard = alphabet.isWildcard(*edge);
      const Node node = edge->config ? edge->config->node : state.config->node;
      for (const Event* event :
           alphabet.isEventless(*edge) ? std::vector<const Event*>{nullptr} : alphabet.eventsOf(*edge)) {
        if (isWildcard && alwaysTaken.contains(event)) continue;
        const ValuePtr value = valueOf(event, node);
        Behaviour behaviour(setting_, value, event ? event->name.text : "", &state);
        js::Evaluator::Thrown thrown;
        Move move{.source = &state,
                  .event = event,
                  .guard = behaviour.guardOf(*edge, thrown),
                  .targets = edge->targets,
                  .scope = edge->scope,
                  .place = edge->place,
                  .added = edge->added};
        move.guardThrows = thrown;
        if (isWildcard) move.require(whileDelivered(*event, state, edge->place));
        if (js::isTrue(move.guard)) alwaysTaken.insert(event);
        move.require(whileOwned(event, state, edge->place));
        if (isWildcard && js::isFalse(move.guard) && js::isFalse(move.guardThrows.when)) continue;
        move.action = behaviour.actions(option(edge->config, "actions"), move.unseen);
        if (!move.targets.empty()) {
          append(move.action, remember(domainOf(state, move.targets, move.scope), move.targets,
                                       value ? value : opaque(node), edge->place));
        }
        draft_.moves.push_back(std::move(move));
      }
    }
  }

  Setting& setting_;
  js::Data& data_;
  const std::vector<std::string>& supplied_;
  Draft draft_;
  ValuePtr start_;
  States expectErrors_;
  std::map<const StateNode*, js::Cell*> readsEvent_;
};

}  // namespace

std::string Draft::addFlag(js::Data& data, const std::string& name, Place place) {
  return flags.emplace_back(syntax::Name{data.takeUnused(name), place}).text;
}

const std::string& Draft::crashFlag(js::Data& data, Place place) {
  if (crashed.empty()) crashed = addFlag(data, "crashed", place);
  return crashed;
}

void Draft::forEachBlock(const std::function<void(Block&)>& visit) {
  for (auto& [state, own] : actions) {
    for (Block* block : {&own.entry, &own.exit, &own.initial}) visit(*block);
  }
  for (Move& move : moves) visit(move.action);
}

std::set<const StateNode*> completionsOf(const Draft& draft) {
  std::set<const StateNode*> states;
  for (const Move& move : draft.moves) {
    if (move.event && move.event->kind == TriggerKind::Done) states.insert(move.event->owners[0]);
  }
  return states;
}

size_t countRaises(const Block& block) {
  size_t count = 0;
  js::forEachStatement(
      block, [&](const syntax::Statement& each) { count += each.kind == syntax::Statement::Kind::Raise ? 1 : 0; });
  return count;
}

Draft translate(Setting& setting) {
  size_t moves = 0;
  for (const StateNode& state : setting.chart.states()) {
    for (const Edge& edge : state.edges)
      js::checkTransitionCount(moves += setting.alphabet.eventsOf(edge).size(), edge.place);
  }
  Draft draft;
  Values code = setting.definition.implementations;
  code.insert(code.end(), {setting.definition.config, setting.definition.context});
  setting.variants = findVariants(setting.definition, setting.evaluator);
  for (const Variant& variant : setting.variants.all) code.push_back(variant.implementations);
  const bool isOld = setting.version == Version::V4;
  js::Handles handles{{setting.evaluator.program().moduleOf(setting.definition.node).root}};
  js::addParameters(code, isOld, handles);
  setting.evaluator.identifyChoices();
  std::vector<std::string> supplied;
  const auto round = [&] {
    Translator translator(setting, supplied);
    draft = translator.run();
    js::addParameters(std::exchange(setting.newlyCalled, {}), isOld, handles);
    setting.changedInPlace.clear();
    js::Data::Mutations mutations =
        js::findMutations(handles, setting.evaluator.flows(), setting.data, setting.changedInPlace);
    js::addChangesToStart(translator.start(), setting.data, mutations, setting.changedInPlace);
    setting.data.addMutations(mutations);
  };
  setting.data.settle(round);
  // A field that is read but never given a value is there for a parent in another file to supply.
  if (!isOld || !setting.variants.isExported) return draft;
  for (const js::Cell& field : setting.data.root().children()) {
    if (field.kinds() == js::kUndefined) supplied.push_back(field.key());
  }
  if (!supplied.empty()) setting.data.settle(round);
  return draft;
}

}  // namespace fsmcheck::xstate
