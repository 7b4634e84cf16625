#include "fuzz/json_mutation.h"

#include <array>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <random>

namespace leakbound::fuzz {
namespace {

using Json = nlohmann::json;

constexpr std::array kNumbers = {"0",     "1",      "2",      "-1",         "0.5",
                                 "1e-12", "5e-324", "1e300",  "1.7e308",    "0.9999999999999999",
                                 "40",    "750",    "1.0001", "4294967296", "18446744073709551615"};
constexpr std::array kTexts = {"",     "0",    "1",           "0.5",  "1e-300",   "1e-1100",
                               "1e12", "9e18", "(missing)",   "lift", "max-lift", "alpha-lift",
                               "chi2", "l1",   "weighted-l1", "ldp",  "mi"};

void collect(Json& value, std::vector<Json*>& nodes) {
  nodes.push_back(&value);
  if (value.is_structured()) {
    for (Json& part : value) {
      collect(part, nodes);
    }
  }
}

std::vector<Json*> nodes_of(Json& value) {
  std::vector<Json*> nodes;
  collect(value, nodes);
  return nodes;
}

class Mutation {
 public:
  Mutation(Json& document, unsigned seed, const MutateBytes& mutate_bytes)
      : nodes_(nodes_of(document)), random_(seed), mutate_bytes_(mutate_bytes) {}

  void apply(const std::vector<std::string>& donors) {
    Json& node = *any_of(nodes_);
    if (below(8) == 0) {
      graft(Json::parse(any_of(donors)));
    } else if (below(8) == 0) {
      node = Json(*any_of(nodes_));
    } else if (node.is_string()) {
      change_text(node);
    } else if (node.is_structured() && !node.empty()) {
      change_parts(node);
    } else {
      node = Json::parse(any_of(kNumbers));
    }
  }

 private:
  std::size_t below(std::size_t bound) { return random_() % bound; }
  template <class Range>
  Range::value_type any_of(const Range& range) {
    return range[below(range.size())];
  }
  Json::iterator any_part(Json& node) {
    return std::next(node.begin(), static_cast<std::ptrdiff_t>(below(node.size())));
  }

  void graft(Json donor) {
    const auto member = any_part(donor);
    if (nodes_.front()->is_object()) {
      (*nodes_.front())[member.key()] = *member;
    }
  }

  /// A name or a cell stays valid only if it changes everywhere.
  void change_text(Json& node) {
    const Json old = node;
    node = below(2) == 0 ? any_of(kTexts) : mutate_bytes_(node.get<std::string>());
    if (below(2) == 0) {
      for (Json* other : nodes_) {
        if (*other == old) {
          *other = node;
        }
      }
    }
  }

  void change_parts(Json& node) {
    Json& first = *any_part(node);
    Json& second = *any_part(node);
    if (first.is_number_unsigned() && second.is_number_unsigned() && below(4) != 0) {
      // Keeps the sum, as the weights of a kernel row must.
      const auto whole = first.get<std::uint64_t>();
      const std::uint64_t part = whole >> below(54);
      const std::uint64_t moved = below(2) == 0 ? part : whole - part;
      first = whole - moved;
      second = second.get<std::uint64_t>() + moved;
    } else if (below(3) == 0) {
      first.swap(second);
    } else if (node.is_array() && below(2) == 0) {
      node.push_back(Json(first));
    } else {
      node.erase(any_part(node));
    }
  }

  std::vector<Json*> nodes_;
  std::minstd_rand random_;
  const MutateBytes& mutate_bytes_;
};

}  // namespace

std::string mutate_json(const std::string& text, const std::vector<std::string>& donors,
                        unsigned seed, const MutateBytes& mutate_bytes) {
  Json document = Json::parse(text, nullptr, false);
  if (!document.is_object()) {
    return "";
  }
  Mutation(document, seed, mutate_bytes).apply(donors);
  return document.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace leakbound::fuzz
