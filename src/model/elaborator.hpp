// Turns expressions, formulas and statements into terms, resolving names and checking types on the way.
//
// expression.cpp has the one switch over the kinds of expression, and arithmetic; bits.cpp the operators on bits, and
// collections.cpp those on records, sets and lists; quantifiers.cpp ranges over them, and types.cpp works out types.
// reference.cpp finds what names mean, and reading.cpp their values; logic.cpp has formulas; statement.cpp has actions,
// messages.cpp what channels add, and chart_expression.cpp what statecharts do. Errors are thrown.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <absl/functional/function_ref.h>

#include "model/atoms.hpp"
#include "model/build.hpp"
#include "model/data/layout.hpp"
#include "model/symbols.hpp"
#include "model/value.hpp"
#include "syntax/tree.hpp"

namespace fsmcheck::model {

struct Binding;

/// Where an expression stands. It points into the frames of its callers.
struct Context {
  /// A `def` or an `action` that is being expanded.
  struct Call {
    const void* body = nullptr;
    const Call* outer = nullptr;
  };
  uint32_t machine = kNone;
  const Binding* bindings = nullptr;
  const Call* calls = nullptr;
  bool isExpansion = false;  // What stands here is made more than once, and counts towards kMaxExpansion.

  Context with(const Binding& innermost) const { return {machine, &innermost, calls, isExpansion}; }
};

/// A `def`, or an argument of one. Arguments are passed by name, so that they can be formulas, arrays or machines.
struct Closure {
  const syntax::Expr* body = nullptr;
  std::span<const syntax::Name> parameters;
  Context home;
  bool isArgument = false;
};

/// What a name means with its members and indices. An index that is not constant leaves several targets.
struct Reference {
  struct Target {
    Symbol symbol;
    Term when;
  };
  /// A field of a record, or else an index.
  struct Selector {
    uint32_t field = kNone;
    Value index;
  };
  std::vector<Target> targets;  // Of one kind, and never none.
  bool isAnyMember = false;     // A family or an indexed event was given no index.
  std::vector<Selector> path;   // To a part of a variable.
  Value evaluation;             // The hazards of the indices. For Symbol::kValue, the value too.
  bool isPrimed = false;

  const Symbol& symbol() const { return targets.front().symbol; }
};

/// A local name. It has a closure, or a reference if it is an action's name for a variable, or else a value.
struct Binding {
  std::string_view name;
  const Binding* outer = nullptr;
  Datum value;
  Closure closure;
  const Reference* reference = nullptr;

  bool hasValue() const { return !closure.body && !reference; }
};

/// Gives a temporary value to a variable, for as long as it lives.
template <class T>
class Override {
 public:
  Override(T& variable, T value) : variable_(variable), saved_(std::exchange(variable, value)) {}
  ~Override() { variable_ = saved_; }
  Override(const Override&) = delete;
  Override& operator=(const Override&) = delete;

 private:
  T& variable_;
  T saved_;
};

class Elaborator {
 public:
  /// The values of a constant range, an enum or a symmetric type.
  struct Span {
    int64_t first = 0;
    uint64_t count = 0;
    TypePtr type = typeOf(Sort::Int);

    /// `[2]`, `[red]`
    std::string subscript(uint64_t offset) const {
      return "[" + spell(first + static_cast<int64_t>(offset), *type) + "]";
    }
  };
  /// What a quantifier or a loop ranges over.
  struct Domain {
    Span span;
    std::optional<Value> collection;  // In place of the span.

    /// Whether nothing may depend on which of its values comes first.
    bool isUnordered() const {
      return collection ? collection->is(Type::Kind::Set) : span.type->is(Type::Kind::Symmetric);
    }
    const Type* symmetricPart() const { return symmetricPartOf(collection ? *collection->type : *span.type); }
  };
  /// Takes the context in which the variable is bound, and whether that value is in the domain. It returns whether what
  /// it made speaks of one state alone.
  using Turn = absl::FunctionRef<bool(const Context&, Term present)>;

  /// Guards and actions need `growing`, the same model, to add their free choices to.
  Elaborator(const Model& model, const Symbols& symbols, Model* growing = nullptr)
      : model_(model), growing_(growing), symbols_(symbols), terms_(*model.terms) {}

  /// `type` is the one that is expected, if one is. The members of an enum in it go before other names.
  Value constant(const syntax::Expr& expr, const Context& context, const TypePtr& type = {});
  int64_t constantInteger(const syntax::Expr& expr, const Context& context);
  /// A constant index of a family, an indexed event or a family of channels.
  int64_t constantIndex(const syntax::Expr& expr, const Symbol& group, const Context& context);
  Span constantSpan(const syntax::Range& range, const Context& context);
  Domain constantDomain(const syntax::Range& range, const Context& context);
  /// Calls `turn` with `variable` bound to each value that the domain may hold.
  void repeat(const std::string& variable, const Domain& domain, Place place, const Context& context, Turn turn);

  TypePtr type(const syntax::Type& written, const Context& context);
  /// One of `Symbols::types`.
  TypePtr declaredType(uint32_t index, Place use);
  TypePtr record(const std::string& name, std::span<const syntax::Parameter> fields, const Context& context);
  /// These two throw if it is too large to expand.
  static TypePtr bounded(TypePtr type, Place place);
  void requireListable(const Type& type, Place place);

  /// Calls `inside` with the event's arguments bound.
  void withArguments(const Event& event, const Context& context, absl::FunctionRef<void(const Context&)> inside);

  Checked guard(const syntax::Expr& expr, const Context& context);
  /// That the event has these arguments.
  Checked pattern(const Event& event, std::span<const syntax::ExprPtr> arguments, const Context& context);
  Checked startCondition(const syntax::Expr& expr, const Context& context);
  /// As `action`. A transition's may start with a `send` on a `sync` channel.
  std::vector<Statement> transitionAction(const syntax::Block& block, const Context& context, bool reached);
  /// Among the model's messages.
  static uint32_t messageNamed(const Channel& channel, const syntax::Name& name);
  /// Sets the event's `possible` and `receipt`.
  void addReceipt(Event& event);
  /// `reached` is false for code that can never run, where an index may name a machine that does not exist.
  std::vector<Statement> action(const syntax::Block& block, const Context& context, bool reached = true);
  uint32_t output(const syntax::Name& name, const Context& context) const;
  /// One for each member that the item names.
  std::vector<Fairness> fairness(const syntax::Fairness& item, const Context& context);
  /// The condition under which the item lets no time pass.
  Term urgency(const syntax::Expr& item, const Context& context);
  /// A constant length of time.
  int64_t duration(const syntax::Expr& expr, const Context& context);
  Query query(const syntax::Query& query, const StateReading& reading = {});
  Value stateValue(const syntax::Expr& expr);
  /// Reports the errors of a `def` with no parameters, which nothing may use.
  void validate(const Symbol& definition, const syntax::Name& name);

  /// The scalars that store `value` in what is called `name`, with its hazards and those of storing it.
  Flat stored(Value value, const Type& type, const std::string& name, Place place);
  /// Throws for the first hazard of a constant, if it is reached.
  void refuseHazards(std::vector<Hazard>& hazards) const;
  /// Counts towards kMaxExpansion.
  void spend(uint64_t amount, Place place);

 private:
  friend class Dissection;
  using Expr = syntax::Expr;
  enum class Use : uint8_t { Constant, Action, Guard, Formula };

  /// What the place of an expression says of it, which settles some clashes of names.
  struct Expected {
    Symbol::Kinds kinds = 0;
    TypePtr type;

    /// For a value that is to be stored as `type`.
    static Expected of(const TypePtr& type) {
      return {type->is(Type::Kind::Bool) ? Symbol::Kinds{0} : Symbol::kData, type};
    }
  };

  /// A part of a variable. Its first slot is one of `places`, and `choice` says which.
  struct Storage {
    TypePtr type;
    std::vector<uint32_t> places;
    Value choice;
  };

  // expression.cpp
  Value value(const Expr& expr, const Context& context, const Expected& expected);
  Value dispatch(const Expr& expr, const Context& context, const Expected& expected);
  Value condition(const Expr& expr, const Context& context, bool reached = true);
  Value number(const Expr& expr, const Context& context);
  Value integer(const Expr& expr, const Context& context);
  /// A value of `indices`, which is `int`, an enum or a symmetric type.
  Value ordinal(const Expr& expr, const TypePtr& indices, const Context& context);
  /// What an optional holds. Any other value stays as it is.
  Value unwrapped(Value value, const Expr& expr);
  Value asNumber(Value value, const Expr& expr);
  Value literal(const Expr& expr);
  Value arithmetic(const Expr& expr, const Context& context, const Expected& expected);
  /// Two operands, of which one may tell what the other is.
  std::pair<Value, Value> sides(const Expr& first, const Expr& second, const Context& context);
  /// Gives both one type, and says whether there is one.
  bool unify(Value& a, Value& b);
  Value comparison(const Expr& expr, const Context& context);
  Value conditional(const Expr& expr, const Context& context, const Expected& expected);
  /// Nothing if there is no such function.
  std::optional<Value> builtin(const Expr& call, const Context& context, const Expected& expected);
  [[nodiscard]] Override<int> deeper(const Expr& expr, const Context& context);
  void requireUse(Use least, const Expr& expr, std::string_view what) const;
  static std::string kindOf(const Value& value);
  [[noreturn]] void mistyped(const Expr& expr, const Value& value, std::string_view wanted,
                             std::string hint = {}) const;

  // bits.cpp
  Value bitwise(const Expr& expr, Value left, const Context& context);
  Value unsignedOperand(Value value, const Expr& operand, const Expr& whole);
  Value power(const Expr& call, const Context& context);
  /// `factor` times, or divided by, each power of `base` that `exponent` may ask for.
  Term scaledByPower(Term factor, Term base, Term exponent, bool divides, Place place);

  // collections.cpp
  Value collection(const Expr& expr, const Context& context, const Expected& expected);
  Value collectionOperation(const Expr& expr, Value left, const Context& context);
  Value membership(const Expr& expr, const Context& context);
  Value size(const Expr& argument, const Context& context);
  Value endOfList(const Expr& call, const Context& context, const Expected& expected);
  Value element(Value sequence, const Value& index, const Expr& expr);
  Hazard indexHazard(const Type& sequence, Term size, Term index, const std::string& name, Place place);
  /// The arguments for these fields, by position or by name. One that is `_`, or left out where that may be, is null.
  static std::vector<const Expr*> argumentsFor(std::span<const Field> fields,
                                               std::span<const syntax::ExprPtr> arguments, const std::string& owner,
                                               Place place, bool mayOmit);
  Value construction(const TypePtr& record, std::span<const syntax::ExprPtr> arguments, Place place,
                     const Context& context);

  // quantifiers.cpp
  Domain domain(const syntax::Range& range, const Context& context, const TypePtr& expected = {});
  void forEachCase(const Expr& quantifier, const Domain& domain, const Context& context, Turn visit);
  Value quantified(const Expr& expr, const Context& context);
  Value total(const Expr& expr, const Context& context);
  Value extreme(const Expr& expr, const Context& context);
  Value comprehension(const Expr& expr, const Context& context, const Expected& expected);

  // types.cpp
  /// The type that the expression names, or null.
  TypePtr typeNamed(const Expr& expr, const Context& context);
  TypePtr numberType(Sort sort, const syntax::Range& range, const Context& context);
  TypePtr indexType(const Expr& dimension, const Context& context);
  TypePtr elementType(const syntax::Type& written, const Context& context);

  // reference.cpp
  Reference resolve(const Expr& expr, const Context& context, Symbol::Kinds kinds);
  Reference resolveName(const Expr& expr, const Context& context, Symbol::Kinds kinds);
  Reference resolveMember(const Expr& expr, const Context& context, Symbol::Kinds kinds);
  std::optional<Reference> resolvePath(const Expr& expr, const Context& context);
  std::optional<Symbol> childOf(const Symbol& state, const std::string& name) const;
  Reference resolveIndex(const Expr& expr, const Context& context, Symbol::Kinds kinds);
  Reference holding(Value value) const;
  /// The type of the variable's part or of the value that it names. Any other data is made a value first.
  TypePtr dataType(Reference& reference, const Expr& expr, const Context& context);
  void pickField(Reference& reference, const Expr& expr, const Context& context);
  Reference throughAlias(const Expr& expr, const Context& context, Symbol::Kinds kinds);
  void pickMember(Reference& reference, const Expr& expr, const Context& context);
  void spreadMembers(Reference& reference, Place place);
  [[noreturn]] void unknownName(const syntax::Name& name, Symbol::Kinds kinds) const;
  static const Binding* bound(const Expr& expr, const Context& context);
  Closure closureOf(const Symbol& definition) const;
  static void requireNoRecursion(const void* body, const Expr& use, const Context& context);
  void expand(const Closure& closure, const Expr& use, std::span<const syntax::ExprPtr> arguments,
              const Context& context, absl::FunctionRef<void(const Context&)> inside);

  // reading.cpp
  Value named(const Expr& expr, const Context& context, const Expected& expected);
  bool isNone(const Expr& expr, const Context& context, const Expected& expected) const;
  Value valueOf(Reference reference, const Expr& expr, const Context& context);
  Value call(const Expr& expr, const Context& context, const Expected& expected);
  Value entered(const Expr& state, const Expr& whole, const Context& context);
  Value terminal(const Expr& expr, const Context& context);
  Value combine(const Reference& reference, const Expr& expr, absl::FunctionRef<Value(const Symbol&)> ofTarget);
  Value read(const Symbol& symbol, const Reference& reference, const Expr& expr, const Context& context);
  Value readVariable(const Variable& variable, const Reference& reference, const Expr& expr);
  Value apply(const Closure& closure, const Expr& use, std::span<const syntax::ExprPtr> arguments,
              const Context& context, const Expected& expected);
  Value readDefinition(const Symbol& symbol, const Expr& expr, const Context& context);
  Value eventWith(const Symbol& event, const Expr& call, const Context& context);
  /// That `subject` holds, and so does each condition of the call, in `inner`.
  Value withConditions(Term subject, const Expr& call, std::span<const Field> arguments, const Context& inner);
  Storage storageOf(const Variable& variable, const Reference& reference, const Expr& expr);
  /// One of its scalars.
  Term load(const Storage& storage, uint32_t offset, bool isPrimed);
  Datum contents(const Variable& variable);
  Value primed(Value value, const Expr& expr);

  // logic.cpp
  /// `premise` is where the first operand of a written `implies` is.
  Value connective(Formula::Kind kind, std::vector<Value> operands, Place place, Place premise = {},
                   bool stopsEarly = true);
  static Place placeOfArgument(const Expr& expr, const Context& context);
  Value junction(const Expr& expr, const Context& context);
  Value pair(Formula::Kind kind, Value a, Value b, Place place, Place premise = {});
  Value leadsTo(const Expr& expr, const Context& context);
  Value temporal(syntax::ExprKind kind, std::span<const syntax::ExprPtr> operands, const Expr& whole,
                 const Context& context);
  /// A comparison that starts with a prefix operator which the parser took for a name, read again. Else null.
  syntax::ExprPtr asPrefixed(const Expr& comparison, const Context& context);
  Value branches(Value test, Value then, Value otherwise, Place place);
  static void requirePlainStep(const Value& step, const Expr& expr);
  Value enabledness(const Expr& step, const Expr& whole, const Context& context);

  // statement.cpp
  using Block = std::vector<Statement>;
  void statements(const syntax::Block& block, const Context& context, Block& into);
  void loop(const syntax::Statement& statement, const Context& context, Block& into);
  void invoke(const syntax::Statement& statement, const Context& context, Block& into);
  /// Makes what an action's argument means now outlast the statements that follow.
  std::optional<Reference> pinnedReference(const Expr& argument, const Context& context, Block& into);
  Datum pinned(Value value, Place place, Block& into);
  Term newLocal(Sort sort, Interval range = {});
  void assignment(const syntax::Statement& statement, const Context& context, Block& into);
  Flat assignedValue(const syntax::Statement& statement, const TypePtr& type, const std::string& name,
                     const Context& context, Block& into);
  Flat anyBetween(const syntax::Statement& statement, const TypePtr& type, const std::string& name,
                  const Context& context, Block& into);
  Value anyOf(Domain options, Place place, Block& into);
  void check(std::vector<Hazard> hazards, Place place, Block& into) const;
  /// Adds what `make` gives for the target whose condition holds.
  void forTarget(std::span<const Reference::Target> targets, Place place, Block& into,
                 absl::FunctionRef<void(const Symbol&, Block&)> make);

  // messages.cpp
  void pickMessage(Reference& reference, const syntax::Name& name) const;
  void send(const syntax::Statement& statement, const Context& context, Block& into);
  Term channelSize(const Channel& channel);
  /// The step that receives, or sends, the message or any on the channel. `call` is null, or has its conditions.
  Value messageAtom(const Symbol& symbol, bool isSent, const Expr* call, const Context& context);
  Value sentAtom(const Message& message, const Expr* call, const Context& context);
  Value sent(const Expr& subject, const Expr& whole, const Context& context);
  void addChannelFairness(const Symbol& symbol, const syntax::Fairness& item, std::vector<Fairness>& into);

  // chart_expression.cpp
  Statement raise(const syntax::Statement& statement, const Context& context) const;
  /// A condition, or a scalar like `assigned` of the value that is assigned.
  Term freeChoice(const Expr& expr, const Context& context, const Scalar* assigned = nullptr);
  /// Whether this is an action in which the machine's own states change as they are exited and entered.
  bool seesStatesChange() const;
  Term stateAtom(const Symbol& state) const;
  Term eventAtom(uint32_t event) const;

  const Model& model_;
  Model* growing_;
  const Symbols& symbols_;
  Terms& terms_;
  Use use_ = Use::Formula;
  uint32_t actor_ = kNone;  // The machine whose action this is.
  const StateReading* stateReading_ = nullptr;
  bool reached_ = true;
  bool isRepeat_ = false;  // An earlier case of a quantifier has checked this, so what is not reached can be skipped.
  bool mayRendezvous_ = false;  // The next statement is the first of a transition's action.
  uint32_t locals_ = 0;
  absl::flat_hash_map<uint32_t, TypePtr> types_;  // Those that the symbols do not know yet. Null while under way.
  bool sawTemporal_ = false;                      // Even in a branch that is never reached.
  int depth_ = 0;
  uint64_t spent_ = 0;
  absl::flat_hash_map<std::tuple<uint32_t, Use, bool>, Value>
      definitions_;  // With no parameters; by use, and `reached_`.
};

}  // namespace fsmcheck::model
