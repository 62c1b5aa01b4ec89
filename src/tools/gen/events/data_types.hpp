// The language's types as C types, and the code that writes their values as a spec does.
//
//   record     a struct of its fields
//   T?         `present` and `value`; or for a range or an enum, one number in which a NONE constant stands below it
//   set        `has`, with a flag for each value that it may hold
//   list       `size` and `items`
//   bag        `size` and `count`
//   message    `kind`, and a struct for each message that has arguments
#pragma once

#include <string>
#include <vector>

#include "model/data/type.hpp"

namespace fsmcheck::gen {

class Layout;

class DataTypes {
 public:
  /// One of a value's scalars.
  struct Member {
    std::string path;    // `votes.items[0].ballot`
    std::string isUsed;  // The condition that this room is in use, or empty if it always is.
  };

  explicit DataTypes(Layout& layout) : layout_(layout) {}

  /// `uint8_t name[3]`. It adds the types that this needs to `declarations`.
  std::string declare(const model::TypePtr& type, const std::string& name);
  /// The name of a type that is not a scalar, even if it is an array.
  std::string nameOf(const model::TypePtr& type);
  /// In the order of model/data/layout.hpp.
  std::vector<Member> membersOf(const model::Type& type, const std::string& path, const std::string& isUsed = {}) const;
  /// A statement that adds the value at `path` to `text_t *t`. It adds the functions that this needs to `printers`.
  std::string print(const model::TypePtr& type, const std::string& path);
  /// The constant for `none` in a packed optional.
  std::string noneOf(const model::Type& packed);

  std::string declarations;
  std::string printers;

 private:
  struct Known {
    model::TypePtr type;
    std::string name;
    std::string printer;
  };

  size_t find(const model::TypePtr& type);
  std::string structBody(const model::TypePtr& type);
  std::string printerBody(const model::Type& type);
  std::string printFields(const model::Type& record, const std::string& path);

  Layout& layout_;
  std::vector<Known> known_;
  std::vector<std::pair<Number, std::string>> nones_;
};

}  // namespace fsmcheck::gen
