#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace leakbound {

/// Gives the next piece of a text, which lasts until the next call, and an empty one at the end.
using TextPieces = std::function<std::string_view()>;

/// A JSON document, read within the limits of base/limits.h. It refuses a repeated key, which two
/// readers might settle differently.
class StrictJson {
 public:
  /// The keys that lead from the top to a value.
  using Path = std::vector<std::string>;
  using TakeElement = std::function<void(const nlohmann::json& element)>;

  /// The elements of an array that is named in `streamed` go one by one to its function, and leave
  /// the array empty. Throws InputError, without the file's name.
  StrictJson(const TextPieces& pieces, const std::map<Path, TakeElement>& streamed);

  [[nodiscard]] const nlohmann::json& root() const { return tree_.root; }

 private:
  /// The library's destructor allocates, and so ends the process when memory has run out.
  struct Tree {
    Tree() = default;
    Tree(const Tree&) = delete;
    Tree& operator=(const Tree&) = delete;
    ~Tree();

    nlohmann::json root;
  };

  Tree tree_;
};

/// Throws InputError for a text of that size, if it is past the limit.
void check_json_size(std::uint64_t bytes);

}  // namespace leakbound
