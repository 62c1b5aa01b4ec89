#include "import/xstate/variants.hpp"

#include <algorithm>

namespace fsmcheck::xstate {
namespace {

bool isDerivation(std::string_view method) {
  return method == "provide" || method == "withConfig" || method == "withContext";
}

/// These take a machine and then its implementations, and in version 4 a part of its context.
bool isHook(std::string_view name) {
  return name == "useMachine" || name == "useInterpret" || name == "createActorContext";
}

/// Whether it starts a machine somewhere else than at its start.
bool restoresState(Node call) {
  const Node callee = js::unwrap(call.field("function"));
  const std::string_view name = callee.is("member_expression") ? callee.field("property").text() : callee.text();
  const Node arguments = call.field("arguments");
  if (name == "start") return arguments.child(0) && callee.text().starts_with("interpret(");
  if (!isHook(name) && name != "createActor" && !name.starts_with("useActor")) return name == "resolveState";
  const std::vector<Node> options = arguments.child(1).children();
  return std::any_of(options.begin(), options.end(), [](Node entry) {
    const std::string_view key = (entry.is("pair") ? entry.field("key") : entry).text();
    return key == "snapshot" || key == "state";
  });
}

class VariantFinder {
 public:
  VariantFinder(const Definition& definition, js::Evaluator& evaluator)
      : definition_(definition),
        evaluator_(evaluator),
        program_(evaluator.program()),
        module_(program_.moduleOf(definition.node)) {}

  Variants run() {
    // What is chained to the definition is part of it.
    whole_ = definition_.node;
    while (isDerivation(whole_.parent().field("property").text()) && whole_.parent().parent().is("call_expression")) {
      whole_ = whole_.parent().parent();
      chained_.insert(whole_.id());
    }
    findUses();
    for (const js::Module* module : users()) {
      module->root.walk([&](Node node) {
        if (node.is("call_expression") && !chained_.contains(node.id())) readCall(node);
        if (node.is("pair") && node.field("key").text() == "data") readInvocation(node.parent());
        return true;
      });
    }
    std::stable_sort(found_.begin(), found_.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
    for (auto& entry : found_) result_.all.push_back(std::move(entry.second));
    if (result_.all.size() == 1 && uses_.size() == 1 && !result_.isExported &&
        result_.all[0].node.is("call_expression"))
      result_.all[0].isSure = js::baseOf(result_.all[0].node.field("function")) == uses_[0] ||
                              result_.all[0].node.field("arguments").child(0) == uses_[0];
    result_.isExported |= !result_.all.empty() && module_.root.text().find("export") != std::string_view::npos;
    return std::move(result_);
  }

 private:
  /// The machine's own file, and the others that it may be handed to and that may vary it.
  std::vector<const js::Module*> users() {
    std::vector<const js::Module*> all = {&module_};
    if (!isHandedOn_) return all;
    for (const char* word : {".provide", ".withCon", "useMachine", "useInterpret", "createActorContext"}) {
      for (const js::Module* module : program_.openMentioning(word)) {
        if (std::find(all.begin(), all.end(), module) == all.end()) all.push_back(module);
      }
    }
    return all;
  }

  void findUses() {
    Node holder = whole_.parent();
    while (holder && js::unwrap(holder) != holder) holder = holder.parent();
    const js::Binding* binding = holder.is("variable_declarator") ? program_.binding(holder.field("name")) : nullptr;
    result_.isExported = !binding || binding->function || holder.parent().parent().is("export_statement");
    if (!binding) isUsed_ = true;
    module_.root.walk([&](Node node) {
      if (!binding || node.is("type_query")) return false;
      if (program_.binding(node) != binding || node == holder.field("name")) return true;
      uses_.push_back(node);
      const Node user = node.parent();
      result_.isExported |= user.kind().starts_with("export_") ||
                            user.field("left").text().find("exports") != std::string_view::npos ||
                            user.parent().parent().field("left").text().find("exports") != std::string_view::npos;
      const js::Binding* callee =
          user.is("arguments") ? program_.binding(js::baseOf(user.parent().field("function"))) : nullptr;
      isHandedOn_ |= callee && !callee->imported.empty() && program_.open(module_, callee->declaration);
      return true;
    });
    isUsed_ |= !uses_.empty();
  }

  /// How many derivations lead from the definition to the value: a great many if that is not known, and nothing if it
  /// is some other machine.
  std::optional<size_t> distanceTo(ValuePtr value) const {
    for (size_t distance = 0; value && value->is(Kind::Library); value = value->rest, ++distance) {
      if (value->node == definition_.node) return distance;
      if (!isDerivation(value->text)) return std::nullopt;
    }
    return isUsed_ ? std::optional(SIZE_MAX) : std::nullopt;
  }

  /// Whether the name is an import from a file that does not import this one, or from a package.
  bool isForeign(Node machine) const {
    const js::Binding* binding = program_.binding(js::baseOf(machine));
    return binding && !binding->imported.empty() && binding->module == &module_;
  }

  void readCall(Node call) {
    const Node callee = js::unwrap(call.field("function"));
    const std::string_view method = callee.field("property").text();
    const bool isHooked = isHook(callee.text()) && call.field("arguments").child(1);
    if (restoresState(call) && !result_.restoring) result_.restoring = call;
    if (!isDerivation(method) && !isHooked) return;
    const Node machine = isHooked ? call.field("arguments").child(0) : callee.field("object");
    const std::optional<size_t> distance = isForeign(machine) ? std::nullopt : distanceTo(evaluator_.evaluate(machine));
    if (!distance) return;
    const auto given = [&](size_t index) {
      const Node node = call.field("arguments").child(index);
      return node ? evaluator_.evaluate(node) : nullptr;
    };
    Variant variant{.node = call, .addsToContext = isHooked};
    if (method != "withContext") variant.implementations = given(isHooked ? 1 : 0);
    variant.context = isHooked                  ? option(variant.implementations, "context")
                      : method == "withContext" ? given(0)
                                                : given(1);
    found_.emplace_back(*distance, std::move(variant));
  }

  /// Version 4 gives a child machine its parent's `data` in place of its context.
  void readInvocation(Node object) {
    const std::vector<Node> entries = object.children();
    const auto isSource = [](Node entry) { return (entry.is("pair") ? entry.field("key") : entry).text() == "src"; };
    const auto source = std::find_if(entries.begin(), entries.end(), isSource);
    const auto isOwn = [&](Node outer) {
      while (outer && outer != definition_.node) outer = outer.parent();
      return static_cast<bool>(outer);
    };
    if (source == entries.end() || isOwn(object) || isForeign(source->field("value"))) return;
    const ValuePtr invocation = evaluator_.evaluate(object);
    const ValuePtr data = option(invocation, "data");
    if (!data || !option(invocation, "src") || !distanceTo(option(invocation, "src"))) return;
    const auto computed = [&](const ValuePtr& value) {
      return value->is(Kind::Function)
                 ? evaluator_.call(value, {js::opaque(value->node), js::opaque(value->node)}, value->node)
                 : value;
    };
    js::Value context = *computed(data);
    for (js::Field& field : context.fields) field.value = data->is(Kind::Object) ? computed(field.value) : field.value;
    found_.emplace_back(SIZE_MAX, Variant{.node = object, .context = js::share(std::move(context))});
  }

  const Definition& definition_;
  js::Evaluator& evaluator_;
  js::Program& program_;
  const js::Module& module_;
  Node whole_;
  std::set<const void*> chained_;
  std::vector<Node> uses_;   // Of the variable that holds the machine.
  bool isUsed_ = false;      // By any code of its file.
  bool isHandedOn_ = false;  // To a function of another file.
  std::vector<std::pair<size_t, Variant>> found_;
  Variants result_;
};

}  // namespace

Variants findVariants(const Definition& definition, js::Evaluator& evaluator) {
  return VariantFinder(definition, evaluator).run();
}

}  // namespace fsmcheck::xstate
