#pragma once

#include <fmt/format.h>

#include <cmath>
#include <cstdint>
#include <limits>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/text.h"
#include "leakbound/error.h"

namespace leakbound {

/// A value and where it lies in the file, so that a message can name it.
class JsonField {
 public:
  JsonField(const nlohmann::json& value, std::string name)
      : value_(value), name_(std::move(name)) {}

  [[nodiscard]] bool has(const std::string& key) const { return object().contains(key); }

  JsonField operator[](const std::string& key) const {
    const std::string name = name_.empty() ? key : name_ + '.' + key;
    if (!has(key)) {
      throw InputError(name + " is missing");
    }
    return {object().at(key), name};
  }

  [[nodiscard]] const nlohmann::json::object_t& object() const {
    require(value_.is_object(), "an object");
    return value_.get_ref<const nlohmann::json::object_t&>();
  }

  void require_array() const { require(value_.is_array(), "an array"); }

  template <typename Visit>
  void for_each(Visit visit) const {
    require_array();
    for (std::size_t i = 0; i < value_.size(); ++i) {
      visit(JsonField(value_[i], name_ + '[' + std::to_string(i) + ']'));
    }
  }

  [[nodiscard]] const std::string& text() const {
    require(value_.is_string(), "a string");
    return value_.get_ref<const std::string&>();
  }

  [[nodiscard]] std::vector<std::string> texts() const {
    std::vector<std::string> result;
    for_each([&](const JsonField& element) { result.push_back(element.text()); });
    return result;
  }

  template <typename Element>
  [[nodiscard]] std::vector<Element> list(Element (*read)(const JsonField&)) const {
    std::vector<Element> result;
    for_each([&](const JsonField& element) { result.push_back(read(element)); });
    return result;
  }

  [[nodiscard]] bool truth() const {
    require(value_.is_boolean(), "true or false");
    return value_.get<bool>();
  }

  [[nodiscard]] double number() const {
    require(value_.is_number(), "a number");
    return value_.get<double>();
  }

  [[nodiscard]] std::int32_t integer() const {
    require(value_.is_number_integer() &&
                std::abs(number()) <= std::numeric_limits<std::int32_t>::max(),
            "a whole number of at most 31 bits");
    return value_.get<std::int32_t>();
  }

  template <typename Whole>
  [[nodiscard]] Whole whole() const {
    require(value_.is_number_unsigned(),
            "a whole number below 2^64, written without a sign, a point or an exponent");
    require(value_.get<std::uint64_t>() <= std::numeric_limits<Whole>::max(), "smaller");
    return value_.get<Whole>();
  }

  template <typename Whole>
  [[nodiscard]] std::vector<Whole> wholes() const {
    std::vector<Whole> result;
    for_each([&](const JsonField& element) { result.push_back(element.whole<Whole>()); });
    return result;
  }

 private:
  void require(bool met, std::string_view rule) const {
    if (!met) {
      throw InputError(fmt::format("{} is {}; it must be {}", name_, shown(), rule));
    }
  }

  [[nodiscard]] std::string shown() const {
    if (value_.is_structured()) {
      return std::string("an ") + value_.type_name();
    }
    return value_.is_string() ? "the string " + in_quotes(value_.get_ref<const std::string&>())
                              : value_.dump();
  }

  const nlohmann::json& value_;
  std::string name_;
};

}  // namespace leakbound
