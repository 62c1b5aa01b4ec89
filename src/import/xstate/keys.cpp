// The keys that each version reads. XState passes over any other, so a misspelt `target` or `guard` changes a machine
// without a word.
#include <algorithm>
#include <map>

#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "import/xstate/config.hpp"
#include "import/xstate/version.hpp"

namespace fsmcheck::xstate {
namespace {

struct Vocabulary {
  std::string_view noun;
  std::string common;
  std::string version4;
  std::string version5;

  std::vector<std::string> keysIn(Version version) const {
    return absl::StrSplit(common + " " + (version == Version::V4 ? version4 : version5), ' ', absl::SkipEmpty());
  }
};

/// With the keys that a machine has when it is exported as JSON.
const Vocabulary& vocabularyOf(Part::Role role) {
  static const Vocabulary kState = {
      "a state",
      "id key initial type history states invoke on entry exit onDone after always meta tags description order parent "
      "transitions",
      "onEntry onExit activities data delimiter parallel strict", "output route"};
  static const Vocabulary kMachine = {
      "a machine", kState.common + " context version $schema",
      kState.version4 + " schema tsTypes predictableActionArguments preserveActionOrder",
      kState.version5 + " types schemas options"};
  static const Vocabulary kInvoke = {"an invoke", "id type src onDone onError meta", "data autoForward forward",
                                     "input systemId onSnapshot"};
  static const Vocabulary kTransition = {"a transition", "target actions meta description source eventType event delay",
                                         "cond in internal", "guard reenter"};
  return role == Part::Role::Machine  ? kMachine
         : role == Part::Role::State  ? kState
         : role == Part::Role::Invoke ? kInvoke
                                      : kTransition;
}

class KeyChecker {
 public:
  KeyChecker(Version version, Diagnostics& diagnostics)
      : version_(version), number_(version == Version::V4 ? 4 : 5), diagnostics_(diagnostics) {}

  void check(const Part& part) {
    const ValuePtr& value = part.value;
    const bool isAction = value->is(Kind::Function) || (value->is(Kind::Library) && value->called);
    if (part.role == Part::Role::Transition && isAction) {
      diagnostics_.finding("ignored-key", value->node.place(),
                           fmt::format("XState {} takes this for a transition that does nothing", number_),
                           "write { actions: ... } or { target: ... }");
    }
    const bool isHistory =
        option(value, "history") || (option(value, "type") && option(value, "type")->text == "history");
    for (const js::Field& field : value->fields) {
      if (part.role != Part::Role::State || field.key != "target" || !isHistory) check(field, vocabularyOf(part.role));
    }
  }

  void check(const js::Field& field, const Vocabulary& vocabulary) {
    const std::vector<std::string> known = vocabulary.keysIn(version_);
    if (isAbsent(field.value) || std::find(known.begin(), known.end(), field.key) != known.end()) return;
    const Place place = field.node.place();
    if (field.key == "cond" && version_ == Version::V5 && &vocabulary == &vocabularyOf(Part::Role::Transition)) {
      return diagnostics_.error(
          place, "XState 5 has no 'cond'",
          "version 4 says 'cond' where version 5 says 'guard'; use one throughout, or give --dialect");
    }
    const std::string message = fmt::format("XState {} ignores '{}' in {}", number_, field.key, vocabulary.noun);
    // These are left over from the other version, and their being ignored changes nothing.
    for (const char* harmless : {"schema", "tsTypes", "types", "predictableActionArguments", "preserveActionOrder"}) {
      if (field.key == harmless) return diagnostics_.note(place, message);
    }
    diagnostics_.finding("ignored-key", place, message, hintFor(field.key, known));
  }

 private:
  std::string hintFor(const std::string& key, const std::vector<std::string>& known) const {
    static const std::multimap<std::string_view, std::string_view> kMeant = {
        {"guard", "cond"},    {"internal", "reenter"}, {"reenter", "internal"}, {"in", "guard"},
        {"onEntry", "entry"}, {"onExit", "exit"},      {"data", "input"},       {"data", "output"},
        {"input", "data"},    {"output", "data"},      {"services", "actors"},  {"actors", "services"},
        {"actions", "entry"}, {"parallel", "type"},    {"activities", "invoke"}};
    for (auto [entry, end] = kMeant.equal_range(key); entry != end; ++entry) {
      if (std::find(known.begin(), known.end(), entry->second) != known.end())
        return fmt::format("did you mean '{}'?", entry->second);
    }
    return suggest(key, known);
  }

  Version version_;
  int number_;
  Diagnostics& diagnostics_;
};

}  // namespace

void checkKeys(const Definition& definition, Version version, Diagnostics& diagnostics) {
  static const Vocabulary kOptions = {"a machine's options", "actions guards delays", "services activities",
                                      "actors types schemas"};
  KeyChecker checker(version, diagnostics);
  forEachPart(definition.config, [&](const Part& part) { checker.check(part); });
  for (const ValuePtr& implementations : definition.implementations) {
    for (const js::Field& field : implementations->fields) checker.check(field, kOptions);
  }
}

}  // namespace fsmcheck::xstate
