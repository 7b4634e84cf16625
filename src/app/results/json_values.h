#pragma once

#include <concepts>
#include <nlohmann/json.hpp>
#include <string>
#include <type_traits>

#include "base/message.h"

namespace leakbound::app {

using Json = nlohmann::ordered_json;

/// The object on one line, with nothing in it that could disturb a terminal.
std::string json_line(const Json& object);

/// A whole number is written without a point. JSON has no infinity, so that is the string "inf".
Json number_as_json(double value);
/// Bytes that are not UTF-8, as a path may have, are escaped.
std::string text_as_json(const std::string& text);

template <typename Value>
concept MayBeAbsent =
    requires(const Value& value) { *value; } && !std::convertible_to<Value, std::string>;

/// A value as JSON, in which a message is spelled for its reader and an absent value is null.
template <typename Value>
Json as_json(const Value& value, const Spelling& spelling) {
  if constexpr (MayBeAbsent<Value>) {
    return value ? as_json(*value, spelling) : Json();
  } else if constexpr (std::same_as<Value, double>) {
    return number_as_json(value);
  } else if constexpr (std::integral<Value> || std::same_as<Value, Json>) {
    return value;
  } else if constexpr (std::same_as<Value, Message>) {
    return text_as_json(spell(value, spelling));
  } else if constexpr (std::convertible_to<Value, std::string>) {
    return text_as_json(value);
  } else if constexpr (requires { typename Value::mapped_type; }) {
    Json object = Json::object();
    for (const auto& [name, each] : value) {
      object[text_as_json(name)] = as_json(each, spelling);
    }
    return object;
  } else {
    Json list = Json::array();
    for (const auto& each : value) {
      list.push_back(as_json(each, spelling));
    }
    return list;
  }
}

/// The type of what as_json() gives, as a FieldSchema has it.
template <typename Value>
std::string json_type() {
  if constexpr (MayBeAbsent<Value>) {
    return json_type<std::remove_cvref_t<decltype(*std::declval<Value>())>>();
  } else if constexpr (std::is_arithmetic_v<Value>) {
    return std::same_as<Value, bool> ? "bool" : std::integral<Value> ? "int" : "float";
  } else if constexpr (std::same_as<Value, Json>) {
    return "Any";
  } else if constexpr (std::same_as<Value, Message> || std::convertible_to<Value, std::string>) {
    return "str";
  } else if constexpr (requires { typename Value::mapped_type; }) {
    return "dict[str, " + json_type<typename Value::mapped_type>() + ']';
  } else {
    using Element = typename Value::value_type;
    return "list[" + json_type<Element>() + (MayBeAbsent<Element> ? " | None]" : "]");
  }
}

}  // namespace leakbound::app
