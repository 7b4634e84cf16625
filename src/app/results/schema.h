#pragma once

#include <memory>
#include <string>
#include <vector>

namespace leakbound::app {

struct Schema;

/// The one declaration of a field of a result, apart from its value.
struct FieldSchema {
  std::string name;
  /// As Python writes types, such as "list[str]". An object's is the name of its schema.
  std::string type;
  std::string help;
  /// Whether it can be null, or be left out.
  bool is_optional = false;
  /// For an object, or a list of them.
  std::shared_ptr<const Schema> object{};
};

/// The fields of one kind of JSON object. Python's classes of results are generated from these.
struct Schema {
  std::string name;
  std::string help;
  /// The object has all their fields too.
  std::vector<std::shared_ptr<const Schema>> bases{};
  std::vector<FieldSchema> fields{};
};

}  // namespace leakbound::app
