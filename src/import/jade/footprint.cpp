#include "import/jade/footprint.hpp"

#include <algorithm>

#include "import/jade/machines.hpp"
#include "import/jade/methods.hpp"

namespace fsmcheck::jade {
namespace {

bool isOnSelf(Node call) {
  const Node receiver = receiverOf(call);
  return !receiver || receiver.is("this") || receiver.is("super");
}

}  // namespace

Footprint::Footprint(Program& program, Tracer& tracer, Node object)
    : program_(program), tracer_(tracer), object_(object), type_(tracer.classOf(object)) {
  if (!isClass(object)) findBirthplace();
  for (const Signature& signature : kSignatures) {
    const bool isOverloaded = !methodsNamed(program, type_, signature.name).empty();
    for (const Node call : callsOf(signature)) {
      const bool isPlain =
          !isOverloaded && tracer.receiversOf(call, nullptr).sole() == object;  // Most are, and it saves time.
      if ((isPlain || (mayBeCalledOn(call) && signatureOf(program, call))) && !isInOtherAgent(call))
        mark(call, {&signature});
    }
  }
  for (size_t index = 0; index < open_.size(); ++index) findCallers(open_[index]);  // NOLINT(modernize-loop-convert)
  for (auto& entry : offsets_) std::sort(entry.second.begin(), entry.second.end());
  std::stable_sort(entries_.begin(), entries_.end(), [](Node a, Node b) {
    return std::pair(a.place().source->path(), a.place().offset) <
           std::pair(b.place().source->path(), b.place().offset);
  });
}

std::vector<Node> Footprint::callsOf(const Signature& signature) {
  std::vector<const Unit*> units = program_.mentioning(signature.name);
  for (const Node type : program_.ancestry(type_)) addOnce(units, &program_.unitOf(type));
  std::vector<Node> calls;
  for (const Unit* unit : units) {
    unit->tree.root().requireValidSyntax();  // A call that a syntax error hides would be missed.
    const std::span<const Node> own = unit->calls[signature.name];
    if (unit->classes[kMachineClass].empty()) calls.insert(calls.end(), own.begin(), own.end());
  }
  return calls;
}

bool Footprint::is(Node object) {
  if (object == object_) return true;
  return isClass(object) ? inherits(object) : isClass(object_) && tracer_.classOf(object) == object_;
}

bool Footprint::mayBe(const Origins& origins) {
  return origins.unknown ||
         std::any_of(origins.objects.begin(), origins.objects.end(), [&](Node each) { return is(each); }) ||
         std::any_of(origins.children.begin(), origins.children.end(), [&](Node each) { return mayHaveChild(each); });
}

bool Footprint::mayBeCalledOn(Node call) {
  const Origins origins = tracer_.receiversOf(call, nullptr);
  if (const Node object = origins.sole()) return is(object);
  const Node type = program_.typeOf(receiverOf(call)).declaration;
  return (!type || inherits(type)) && mayBe(origins);
}

bool Footprint::mayHaveChild(Node type) {
  if (!states_) {
    states_ = Origins{.unknown = true};  // While this is worked out, any parent may be the machine.
    Origins all;
    for (const Signature& signature : kSignatures) {
      for (const Node call : signature.addsState() ? callsOf(signature) : std::vector<Node>()) {
        if (!signatureOf(program_, call) || !mayBeCalledOn(call)) continue;
        const Origins each = tracer_.originsOf({call.field("arguments").child(0)});
        all.objects.insert(all.objects.end(), each.objects.begin(), each.objects.end());
        all.unknown = all.unknown || each.unknown || !each.children.empty();
      }
    }
    states_ = std::move(all);
  }
  return states_->unknown || std::any_of(states_->objects.begin(), states_->objects.end(), [&](Node state) {
           program_.spend(state);
           return program_.descendsFrom(tracer_.classOf(state), type) ||
                  (isClass(state) && program_.descendsFrom(type, state));
         });
}

Node Footprint::exactClassOf(Node object) {
  if (!object) return {};
  if (is(object)) return type_;
  if (!isClass(object)) return tracer_.classOf(object);
  return program_.descendsFrom(heir_, object) ? heir_ : Node();
}

/// Two classes that inherit the code that makes a machine each have their own.
bool Footprint::isInOtherAgent(Node node) {
  if (!heir_) return false;
  for (Node type = program_.classAround(node); type; type = program_.classAround(type)) {
    if (program_.descendsFrom(type, program_.classAround(object_)))
      return !program_.descendsFrom(heir_, type) && !program_.descendsFrom(type, heir_);
  }
  return false;
}

void Footprint::mark(Node call, Lead lead) {
  const auto [entry, isNew] = leads_.try_emplace(call.id(), lead);
  if (!isNew) {
    for (const Node method : lead.methods) addOnce(entry->second.methods, method);
    return;
  }
  offsets_[call.place().source].push_back(call.place().offset);
  const Node code = program_.codeAround(call);
  if (!code || !seen_.insert(code.id()).second) return;
  code.requireValidSyntax();
  open_.push_back(code);
}

/// Goes up from the `new` for as long as there is only one call that can lead there.
void Footprint::findBirthplace() {
  const auto isInMain = [&](Node node) { return node.place().source == &program_.main().source; };
  heir_ = heirOf(program_, object_);
  mark(object_, {});
  birthplace_ = program_.codeAround(object_);
  while (birthplace_.is("method_declaration")) {
    std::vector<Node> callers = callersOf(birthplace_);
    if (!isInMain(birthplace_) && std::any_of(callers.begin(), callers.end(), isInMain))
      std::erase_if(callers, [&](Node call) { return !isInMain(call); });
    if (callers.size() != 1 || callers[0].is("method_reference")) break;
    const Node code = program_.codeAround(callers[0]);
    if (!code || seen_.contains(code.id())) break;
    if (isCallback(program_, birthplace_) && !(receiverOf(callers[0]).is("super") && !isInMain(birthplace_))) break;
    mark(callers[0], {.methods = {birthplace_}});
    birthplace_ = code;
  }
  open_.clear();  // Any other way into that code makes another machine.
}

std::vector<Node> Footprint::callersOf(Node method) {
  std::vector<Node> callers;
  if (isCallback(program_, method)) {
    // It is an entry anyway, so only the calls that may be part of the building matter.
    std::vector<const Unit*> units{&program_.main()};
    for (const Node type : {type_, heir_, program_.classAround(method)}) {
      for (const Node each : program_.ancestry(type)) addOnce(units, &program_.unitOf(each));
    }
    callers = callersAmong(program_, method, units);
    std::erase_if(callers, [](Node call) { return !isOnSelf(call); });
  } else {
    callers = tracer_.callersOf(method);
  }
  const bool isOwn = inherits(program_.classAround(method)) && !hasModifier(method, "static");
  std::erase_if(callers, [&](Node call) { return isInOtherAgent(call) || (isOwn && !mayBeCalledOn(call)); });
  return callers;
}

void Footprint::findCallers(Node code) {
  if (const Node call = code.is("lambda_expression") ? code.parent().parent() : Node();
      nameOf(call).text() == "forEach")
    return mark(call, {.methods = {code}});
  const Node owner = program_.classAround(code);
  if (!code.is("method_declaration") || overridesOperation(program_, code)) {
    const bool constructs = code.is("constructor_declaration") || code.is("block") || code.is("field_declaration");
    if (!constructs || !inherits(owner)) entries_.push_back(code);
    return;
  }
  bool isEntry = false;
  if (isCallback(program_, code)) {
    const std::string_view name = code.field("name").text();
    const Node exact = exactClassOf(owner);
    const std::vector<Node> visible = exact ? methodsNamed(program_, exact, name) : std::vector{code};
    isEntry =
        std::find(visible.begin(), visible.end(), code) != visible.end() && !(inherits(owner) && name == "onStart");
  } else {
    // With parameters, a method that nothing calls is dead if it is private, or in another file and no callback.
    const bool isOpen =
        !hasModifier(code, "private") && (&program_.unitOf(code) == &program_.main() || mayBeCallback(program_, code));
    const std::vector<Node>& all = tracer_.callersOf(code);
    isEntry = std::all_of(all.begin(), all.end(), [&](Node call) { return surrounds(code, call); }) &&
              (isOpen || parametersOf(code).empty());
  }
  for (const Node call : callersOf(code)) {
    isEntry = isEntry || call.is("method_reference");
    if (!call.is("method_reference")) mark(call, {.methods = {code}});
  }
  if (isEntry) entries_.push_back(code);
}

const Footprint::Lead* Footprint::leadAt(Node call) const {
  const auto found = leads_.find(call.id());
  return found == leads_.end() ? nullptr : &found->second;
}

size_t Footprint::leadsWithin(Node node) const {
  const Place place = node.place();
  const auto found = offsets_.find(place.source);
  if (found == offsets_.end()) return 0;
  const auto first = std::lower_bound(found->second.begin(), found->second.end(), place.offset);
  return std::lower_bound(first, found->second.end(), place.offset + place.length) - first;
}

}  // namespace fsmcheck::jade
