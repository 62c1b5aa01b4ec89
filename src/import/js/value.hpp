// What is known of a JavaScript value without running the code: a constant, an expression over the machine's
// variables, or nothing.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "import/js/logic.hpp"
#include "import/js/program.hpp"

namespace fsmcheck::js {

class Cell;
struct Fingerprint;
struct Value;
using ValuePtr = std::shared_ptr<const Value>;
using Values = std::vector<ValuePtr>;
using Environment = std::map<const Binding*, ValuePtr>;

struct Field {
  std::string key;
  ValuePtr value;
  Node node;  // Its key in the text.
};

/// How a number as it is modelled, exactly, stands to the double that JavaScript has. Each is weaker than the last.
enum class Grain : uint8_t {
  Whole,
  Exact,
  Nearest,  // The double is the nearest one, as for 0.1, so comparisons still come out alike.
  Rounded,  // It comes of arithmetic on such numbers, so the double may lie a little to either side.
};

/// What an opaque value may be, as a set of bits.
using Kinds = uint16_t;
constexpr Kinds kFinite = 1;
constexpr Kinds kNaN = 2;
constexpr Kinds kInfinite = 4;
constexpr Kinds kBoolean = 8;
constexpr Kinds kText = 16;
constexpr Kinds kArray = 32;
constexpr Kinds kObject = 64;  // Any other, or a function.
constexpr Kinds kNull = 128;
constexpr Kinds kUndefined = 256;
/// Whatever code that is not followed gives. A declared type narrows this, but not the kinds that are listed beside it.
constexpr Kinds kAnything = 512;
constexpr Kinds kNumeric = kFinite | kNaN | kInfinite;

/// How an array's length is asked for: as a number, or as whether there is any item.
enum class Measure : uint8_t { Count, Presence };

/// They are the same pointer where the length is known exactly. `most` is null for a count with no limit.
struct Bounds {
  ExprPtr least;
  ExprPtr most;
};

struct Value {
  enum class Kind : uint8_t {
    Undefined,
    Null,
    NotANumber,
    Infinite,  // `text` is `Infinity` or `-Infinity`
    Bool,      // `expr`
    Number,    // `expr`, and `constant` if it is one
    String,    // `text`
    Object,    // `fields`; any other key is looked up in `rest`, if there is one
    Array,     // `items`
    Function,  // `node`, with `captured`
    Native,    // `native`, with `fields`: a function that the importer implements
    Library,   // The export `text` of the format's own library, as a member of `rest`; if `called`, with `items`
    Cell,      // Whatever `cell` holds
    Symbol,    // Whatever `cell` holds, given that it is no number: `expr` is its enum variable
    Choice,    // `items[0]` if `expr`, else `items[1]`
    Opaque,    // Anything of `kinds`, with `grain` if it is a number
  };

  Kind kind = Kind::Opaque;
  Node node;  // The code that gave it.
  ExprPtr expr;
  std::optional<double> constant;
  Grain grain = Grain::Whole;
  Kinds kinds = kAnything;
  bool ratio = false;          // `expr` divides one integer by another.
  std::optional<bool> truthy;  // Known from the path that led here, as for the left side of `&&`.
  std::string text;
  std::vector<Field> fields;
  Values items;
  ValuePtr rest;
  Environment captured;
  std::function<ValuePtr(const Values& arguments, Node call)> native;
  bool hasEffect = false;  // A Native that must not be called by code which is not followed.
  bool called = false;
  bool isShared = false;                     // An object that code may change later, under a name of its own.
  std::shared_ptr<const Fingerprint> print;  // Of the pure code that gave an Opaque, where that is asked for.
  std::function<Bounds(Measure)> length;     // Of an Opaque that is a new array. Asking makes cells keep theirs.
  js::Cell* cell = nullptr;
  unsigned snapshot = 0;  // See snapshot.hpp.
  size_t weight = 1;      // The nodes in `expr` and in a Choice's branches.

  bool is(Kind wanted) const { return kind == wanted; }
  bool isWhole() const { return is(Kind::Number) && grain == Grain::Whole; }
  bool isNullish() const { return is(Kind::Undefined) || is(Kind::Null); }
  /// Null if `fields` lacks it.
  ValuePtr field(std::string_view key) const;
  /// Whether it is a Library's function of this name, called.
  bool isCallOf(std::string_view name) const { return is(Kind::Library) && called && text == name; }
};
using Kind = Value::Kind;

inline ValuePtr share(Value value) { return std::make_shared<const Value>(std::move(value)); }
inline ValuePtr opaque(Node node, Kinds kinds = kAnything, Grain grain = Grain::Exact) {
  return share({.kind = Kind::Opaque, .node = node, .grain = grain, .kinds = kinds});
}
/// What that code may replace at any time.
inline ValuePtr changing(Node code) { return share({.node = code, .grain = Grain::Exact, .isShared = true}); }
inline ValuePtr undefined(Node node = {}) { return share({.kind = Kind::Undefined, .node = node}); }
inline ValuePtr notANumber(Node node) { return share({.kind = Kind::NotANumber, .node = node}); }
inline ValuePtr string(std::string text, Node node) {
  return share({.kind = Kind::String, .node = node, .text = std::move(text)});
}
inline ValuePtr array(Values items, Node node) {
  return share({.kind = Kind::Array, .node = node, .items = std::move(items)});
}
inline ValuePtr library(std::string name, Node node, ValuePtr owner = {}) {
  return share({.kind = Kind::Library, .node = node, .text = std::move(name), .rest = std::move(owner)});
}
inline ValuePtr native(std::function<ValuePtr(const Values&, Node)> function) {
  return share({.kind = Kind::Native, .native = std::move(function)});
}
/// The last field of each key wins, and the keys go in JavaScript's order: those that are indices first.
ValuePtr finishObject(Value object);

// These give an opaque value in place of an expression that has grown too large.
ValuePtr boolean(ExprPtr expr, Node node);
ValuePtr number(ExprPtr expr, Grain grain, Node node);
ValuePtr number(double constant, Node node);
ValuePtr choose(const ExprPtr& condition, const ValuePtr& then, const ValuePtr& otherwise, Node node);

/// Applies `transform` to each branch of a Choice, or else to the value itself.
ValuePtr distribute(const ValuePtr& value, const std::function<ValuePtr(const ValuePtr&)>& transform);

/// What a value may be.
Kinds kindsOf(const Value& value);

/// A constant as JavaScript turns it into a string or a key.
std::optional<std::string> textOf(const Value& value);
/// The argument at `index`, or `undefined`.
inline ValuePtr argument(const Values& arguments, size_t index) {
  return index < arguments.size() ? arguments[index] : undefined();
}
inline ExprPtr unknown(Node node) { return unknown(node.text(), node.place()); }

}  // namespace fsmcheck::js
