// Turns expressions, formulas and statements into terms, resolving names and checking types on the way.
//
// expression.cpp has the one switch over the kinds of expression, and arithmetic; reference.cpp finds what names mean,
// and reading.cpp their values; logic.cpp has formulas; statement.cpp has actions, and chart_expression.cpp what
// statecharts add. Errors are thrown.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <absl/functional/function_ref.h>

#include "model/atoms.hpp"
#include "model/build.hpp"
#include "model/symbols.hpp"
#include "model/value.hpp"
#include "syntax/tree.hpp"

namespace fsmcheck::model {

struct Binding;

/// Where an expression stands. It points into the frames of its callers.
struct Context {
  /// A `def` that is being expanded.
  struct Call {
    const syntax::Expr* body = nullptr;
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

/// A local name: a loop's variable or an event's argument, which has a term, or else a closure.
struct Binding {
  std::string_view name;
  const Binding* outer = nullptr;
  Term term;
  Labels labels;
  Closure closure;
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
  /// The integers of a constant range.
  struct Span {
    int64_t first = 0;
    uint64_t count = 0;
  };

  /// Guards and actions need `growing`, the same model, to add their free choices to.
  Elaborator(const Model& model, const Symbols& symbols, Model* growing = nullptr)
      : model_(model), growing_(growing), symbols_(symbols), terms_(*model.terms) {}

  /// `labels` is the enum that is expected, if one is, whose members then go before other names.
  Value constant(const syntax::Expr& expr, const Context& context, const Labels& labels = {});
  int64_t constantInteger(const syntax::Expr& expr, const Context& context);
  Span constantSpan(const syntax::Expr& low, const syntax::Expr& high, const Context& context);
  /// Calls `turn` with `variable` bound to each integer of the span.
  void repeat(const std::string& variable, Span span, Place place, const Context& context,
              absl::FunctionRef<void(const Context&)> turn);
  /// Calls `inside` with the event's arguments bound.
  void withArguments(const Event& event, const Context& context, absl::FunctionRef<void(const Context&)> inside);

  Checked guard(const syntax::Expr& expr, const Context& context);
  /// `reached` is false for code that can never run, where an index may name a machine that does not exist.
  std::vector<Statement> action(const syntax::Block& block, const Context& context, bool reached = true);
  uint32_t output(const syntax::Name& name, const Context& context) const;
  /// One for each member that the item names.
  std::vector<Fairness> fairness(const syntax::Fairness& item, const Context& context);
  Query query(const syntax::Query& query, const StateReading& reading = {});
  /// Reports the errors of a `def` with no parameters, which nothing may use.
  void validate(const Symbol& definition, const syntax::Name& name);

  /// Throws unless `value` may be stored in `slot`, as far as types go.
  void requireAssignable(const Value& value, const Slot& slot, const std::string& name, Place place) const;
  /// Counts towards kMaxExpansion.
  void spend(uint64_t amount, Place place);

 private:
  using Expr = syntax::Expr;
  enum class Use : uint8_t { Constant, Action, Guard, Formula };

  /// What the place of an expression says of it, which settles some clashes of names.
  struct Expected {
    Symbol::Kinds kinds = 0;
    Labels labels;
  };

  /// What a name means with its members and indices. An index that is not constant leaves several targets.
  struct Reference {
    struct Target {
      Symbol symbol;
      Term when;
    };
    std::vector<Target> targets;    // Of one kind, and never none.
    bool isAnyMember = false;       // A family or an indexed event was given no index.
    std::vector<Value> subscripts;  // Of an array.
    Value evaluation;               // The hazards of the indices.
    bool isPrimed = false;

    const Symbol& symbol() const { return targets.front().symbol; }
  };

  // expression.cpp
  Value value(const Expr& expr, const Context& context, const Expected& expected);
  Value dispatch(const Expr& expr, const Context& context, const Expected& expected);
  Value condition(const Expr& expr, const Context& context, bool reached = true);
  Value number(const Expr& expr, const Context& context);
  Value integer(const Expr& expr, const Context& context);
  Value arithmetic(const Expr& expr, const Context& context);
  Value comparison(const Expr& expr, const Context& context);
  Value membership(const Expr& expr, const Context& context);
  Value conditional(const Expr& expr, const Context& context, const Expected& expected);
  Value total(const Expr& expr, const Context& context);
  Value builtin(const std::string& name, const Expr& call, const Context& context);
  void forEachCase(const Expr& quantifier, const Context& context, absl::FunctionRef<void(const Context&, bool)> visit);
  [[nodiscard]] Override<int> deeper(const Expr& expr, const Context& context);
  void requireUse(Use least, const Expr& expr, std::string_view what) const;
  std::string typeOf(const Value& value) const;
  [[noreturn]] void mistyped(const Expr& expr, const Value& value, std::string_view wanted,
                             std::string hint = {}) const;

  // reference.cpp
  Reference resolve(const Expr& expr, const Context& context, Symbol::Kinds kinds);
  Reference resolveName(const Expr& expr, const Context& context, Symbol::Kinds kinds);
  Reference resolveMember(const Expr& expr, const Context& context, Symbol::Kinds kinds);
  std::optional<Reference> resolvePath(const Expr& expr, const Context& context);
  std::optional<Symbol> childOf(const Symbol& state, const std::string& name) const;
  Reference resolveIndex(const Expr& expr, const Context& context, Symbol::Kinds kinds);
  Reference throughAlias(const Expr& expr, const Context& context, Symbol::Kinds kinds);
  void pickMember(Reference& reference, const Expr& expr, const Context& context);
  void spreadMembers(Reference& reference, Place place);
  [[noreturn]] void unknownName(const syntax::Name& name, Symbol::Kinds kinds) const;
  static const Binding* bound(const Expr& expr, const Context& context);
  Closure closureOf(const Symbol& definition) const;
  void expand(const Closure& closure, const Expr& use, std::span<const syntax::ExprPtr> arguments,
              const Context& context, absl::FunctionRef<void(const Context&)> inside);

  // reading.cpp
  Value named(const Expr& expr, const Context& context, const Expected& expected);
  Value call(const Expr& expr, const Context& context, const Expected& expected);
  Value entered(const Expr& state, const Expr& whole, const Context& context);
  Value terminal(const Expr& expr, const Context& context);
  Value combine(const Reference& reference, const Expr& expr, absl::FunctionRef<Value(const Symbol&)> valueOf);
  Value read(const Symbol& symbol, const Reference& reference, const Expr& expr, const Context& context);
  Value readVariable(const Variable& variable, const Reference& reference, const Expr& expr);
  Value apply(const Closure& closure, const Expr& use, std::span<const syntax::ExprPtr> arguments,
              const Context& context, const Expected& expected);
  Value readDefinition(const Symbol& symbol, const Expr& expr, const Context& context);
  Value eventWith(const Symbol& event, const Expr& call, const Context& context);
  Value offsetOf(const Variable& variable, const Reference& reference, const Expr& expr);
  Value primed(Value value, const Expr& expr);

  // logic.cpp
  /// `premise` is where the first operand of a written `implies` is.
  Value connective(Formula::Kind kind, std::vector<Value> operands, Place place, Place premise = {});
  static Place placeOfArgument(const Expr& expr, const Context& context);
  Value junction(const Expr& expr, const Context& context);
  Value temporal(syntax::ExprKind kind, std::span<const syntax::ExprPtr> operands, const Expr& whole,
                 const Context& context);
  /// A comparison that starts with a prefix operator which the parser took for a name, read again. Else null.
  syntax::ExprPtr asPrefixed(const Expr& comparison, const Context& context);
  Value branches(Value test, Value then, Value otherwise, Place place);
  static void requirePlainStep(const Value& step, const Expr& expr);
  Value enabledness(const Expr& step, const Expr& whole, const Context& context);

  // statement.cpp
  void statements(const syntax::Block& block, const Context& context, std::vector<Statement>& into);
  void assignment(const syntax::Statement& statement, const Context& context, std::vector<Statement>& into);
  Statement oneOf(std::span<Statement> statements, std::span<const Reference::Target> targets);

  // chart_expression.cpp
  Statement raise(const syntax::Statement& statement, const Context& context) const;
  /// A condition, or the whole value that is assigned to a slot like `assigned`.
  Value freeChoice(const Expr& expr, const Context& context, const Slot* assigned = nullptr);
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
  bool sawTemporal_ = false;  // Even in a branch that is never reached.
  int depth_ = 0;
  uint64_t spent_ = 0;
  absl::flat_hash_map<std::tuple<uint32_t, Use, bool>, Value>
      definitions_;  // With no parameters; by use, and `reached_`.
};

}  // namespace fsmcheck::model
