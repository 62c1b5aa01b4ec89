// A place that holds a JavaScript value: a piece of a machine's data, or of an event's payload.
//
// JavaScript declares no types, so a cell learns its own. It records what is written to it and what is asked of it,
// and the machine is translated again until no cell learns more (Data::settle). In the end it is a number, a flag, an
// enum of the literals that matter to it, or a number or a flag with an enum beside it for when it holds none.
#pragma once

#include <list>
#include <set>
#include <string>
#include <vector>

#include "import/js/value.hpp"

namespace fsmcheck::js {

class Data;

/// The members of a cell's enum that stand for no one literal.
inline const std::string kNumberMember = "number";  // The value is in the number beside the enum,
inline const std::string kFlagMember = "boolean";   // or in the flag.
inline const std::string kOtherMember = "other";    // Any value that no member names.
inline const std::string kFalsyMember = "falsy";    // Where truth is tested, those of the others that are false.

/// The enum member for a constant that is no finite number.
std::optional<std::string> memberFor(const Value& value);
/// The reverse; opaque for a member that stands for many values.
ValuePtr valueOfMember(const std::string& member, Node node);

struct Shape {
  bool number = false;
  Grain grain = Grain::Whole;
  bool flag = false;
  bool isOnlyTested = false;  // A flag that stands for the truth of any value, rather than for a Boolean.
  bool isPresumed = false;    // Nothing but its use says that it holds a number or a Boolean, if it holds anything.
  std::vector<std::string> members;

  bool has(const std::string& member) const;
  /// Whether an enum stands beside the number or flag.
  bool isTagged() const { return (number || flag) && !members.empty(); }
};

/// Whether a value may be missing though no `null` or `undefined` in the files shows it. Each is weaker than the last.
enum class Presence : uint8_t {
  Known,
  Presumed,  // It is an invocation's result, or has a type that TypeScript knows and that was not found.
  Doubtful,  // It is a field of something from code with no types.
};

/// What may be in a cell.
struct Contents {
  bool number = false;
  Grain grain = Grain::Whole;
  bool boolean = false;
  bool truth = false;  // That of any value; see Shape::isOnlyTested.
  bool anyText = false;
  Kinds unnamed = 0;  // What it holds that is no number, Boolean or literal.
  bool falsy = false;
  bool open = false;      // Anything at all. It gets the variables that its uses call for, and `other` for the rest.
  bool mayLack = false;   // A Boolean from such a cell, which stays a flag though it may be undefined.
  bool foreign = false;   // An object that code elsewhere made, and may change.
  bool isShared = false;  // An array whose length that code may change.
  Presence presence = Presence::Known;
  std::set<std::string> literals;

  void include(const Contents& more);
  bool operator==(const Contents&) const = default;
};

class Cell {
 public:
  enum class Role : uint8_t {
    State,    // Each field of an object that is written becomes a variable, so that formulas can speak of it.
    Scratch,  // Only what is read does.
    Payload,  // What is read becomes a parameter of the event.
  };

  Cell(Data& data, Role role, Cell* parent, std::string key, Place place);

  Role role() const { return role_; }
  const std::string& key() const { return key_; }
  Place place() const { return place_; }
  std::string path() const;
  /// The key of the root's field that it lies in. Empty for the root.
  std::string rootField() const { return isRoot() ? "" : parent_->isRoot() ? key_ : parent_->rootField(); }
  std::list<Cell>& children() { return children_; }
  /// Adds it if it is new.
  Cell& child(const std::string& key, Place place);
  /// Gives its TypeScript type, which says what it gets from outside and from code that is not followed.
  void declare(Contents type) { declared_ = std::move(type); }

  /// For a payload: that of its own fields, and of those within them, where no type is declared.
  void setPresence(Presence ofFields, Presence deeper) { presences_ = {ofFields, deeper}; }

  // What is asked of it.
  void expectNumber() { learn(uses_.number); }
  void expectBoolean() { learn(uses_.boolean); }
  void expectTruth() { learn(uses_.truth); }
  void expectComparison() { learn(uses_.compared); }
  /// As an operand, where more than its truth matters.
  void expectValue() { learn(uses_.value); }
  void expectLiteral(const std::string& member);
  /// A number is compared with a fraction that no double is, so it may be one too.
  void expectFraction() { learn(uses_.fraction); }
  /// `typeof` and the like. Afterwards `other` stands for no number of any kind.
  void expectTypeTest();

  /// Code reads a property of it, and it is taken to be there.
  void presumePresent(Place use);

  Shape shape() const;
  Kinds kinds() const;
  bool mayHoldObject() const { return (kinds() & (kArray | kObject | kAnything)) != 0; }
  /// Whether it holds arrays whose lengths change only as it is written. Its child `length` then has that.
  bool hasLength() const;
  bool isLength() const { return key_ == "length" && !isRoot() && parent_->hasLength(); }
  Presence presence() const;
  /// The event whose payload it is part of, or the name of its scratch cell.
  const std::string& origin() const { return isRoot() ? key_ : parent_->origin(); }
  /// Whether it has variables. Data that is merely stored, and that no literal describes, does not.
  bool isModelled() const;
  /// The code that may change it in place, or null.
  Node mutation() const;
  std::string variable() const;
  std::string enumVariable() const;
  ExprPtr enumMember(const std::string& member) const;

  ValuePtr reference(unsigned snapshot, Node node);
  ValuePtr member(const std::string& key, unsigned snapshot, Node node);
  /// A Number, Bool, Symbol or constant, or a Choice between a Number or Bool and a Symbol.
  ValuePtr read(unsigned snapshot, Node node);
  /// When it holds a `null` or `undefined` that the files show. Asking adds none.
  ExprPtr isSurelyAbsent(unsigned snapshot, Node node);
  /// When its variables, as they are, leave it open that it is undefined.
  ExprPtr mayBeUndefined(unsigned snapshot, Node node);

  struct Writer {
    Place place;
    unsigned snapshot = 0;  // Of the values that are up to date.
    bool merges = false;    // Leaves alone the fields that the value lacks.
  };
  Block write(const ValuePtr& value, Writer writer);

  /// Forgets what was written, but not what was asked.
  void clear() { written_ = {}; }

 private:
  struct Uses {
    bool number = false;
    bool boolean = false;
    bool truth = false;
    bool compared = false;
    bool value = false;
    bool fraction = false;
    bool typeTest = false;
    bool presence = false;
    std::set<std::string> literals;
  };

  const Contents& contents() const;
  bool isRoot() const { return parent_ == nullptr; }
  bool isTracked() const { return isRoot() || isLength() || (!parent_->contents().foreign && parent_->isTracked()); }
  size_t depth() const { return isRoot() ? 0 : parent_->depth() + 1; }
  void learn(bool& use);
  void askOf(Cell& source);
  void absorb(const ValuePtr& value);
  void absorbOpaque(const Value& value);
  Block writeLength(const ValuePtr& value, Place place);
  Block writeOwn(const ValuePtr& value, Place place) const;
  Block writeOpaque(const Value& value, Place place) const;
  ValuePtr unmodelled(Node node) const;
  ExprPtr translateMember(const Value& symbol) const;

  Data& data_;
  Role role_;
  Cell* parent_;
  std::string key_;
  Place place_;
  std::list<Cell> children_;
  std::optional<Contents> declared_;
  std::pair<Presence, Presence> presences_;
  Contents written_;
  Uses uses_;
};

/// Visits the cell and all that lie within it.
void forEachCell(Cell& cell, const std::function<void(Cell&)>& visit);

}  // namespace fsmcheck::js
