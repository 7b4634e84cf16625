#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>
#include <string>

#include "support/files.h"

namespace leakbound {

/// One case of the shared reference values. It fails the test if any of its values goes unchecked.
class PaperCase {
 public:
  explicit PaperCase(const std::string& id) : id_(id) {
    for (const nlohmann::json& entry : all()) {
      if (entry.at("id") == id) {
        case_ = entry;
      }
    }
    for (const auto& [name, value] : case_.at("expected").get_ref<nlohmann::json::object_t&>()) {
      unchecked_.insert(name);
    }
  }
  PaperCase(const PaperCase&) = delete;
  PaperCase& operator=(const PaperCase&) = delete;
  ~PaperCase() {
    for (const std::string& name : unchecked_) {
      ADD_FAILURE() << id_ << ": " << name << " was not checked";
    }
  }

  static const nlohmann::json& all() {
    static const nlohmann::json cases =
        nlohmann::json::parse(read_file(shared_path("reference/paper-values.json"))).at("cases");
    return cases;
  }

  [[nodiscard]] bool has_input(const std::string& name) const {
    return case_.at("inputs").contains(name);
  }
  template <typename Value = double>
  [[nodiscard]] Value input(const std::string& name) const {
    return case_.at("inputs").at(name).get<Value>();
  }
  [[nodiscard]] bool expects(const std::string& name) const {
    return case_.at("expected").contains(name);
  }

  /// Compares a number, a truth value, or nested lists of them.
  void check(const std::string& name, const nlohmann::json& actual, double tolerance = 1e-8) {
    unchecked_.erase(name);
    const nlohmann::json wanted = case_.at("expected").at(name).at("value").flatten();
    const nlohmann::json found = actual.flatten();
    ASSERT_EQ(found.size(), wanted.size()) << id_ << ": " << name << " is " << actual;
    for (const auto& [place, value] : wanted.get_ref<const nlohmann::json::object_t&>()) {
      EXPECT_TRUE(agree(found.at(place), value, tolerance))
          << id_ << ": " << name << place << " is " << found.at(place) << ", not " << value;
    }
  }

 private:
  static bool agree(const nlohmann::json& found, const nlohmann::json& wanted, double tolerance) {
    if (!wanted.is_number() || !found.is_number()) {
      return found == wanted;
    }
    const auto number = wanted.get<double>();
    return std::abs(found.get<double>() - number) <= tolerance * std::max(1.0, std::abs(number));
  }

  std::string id_;
  nlohmann::json case_;
  std::set<std::string> unchecked_;
};

}  // namespace leakbound
