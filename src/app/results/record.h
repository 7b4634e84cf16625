#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <functional>
#include <iterator>
#include <memory>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "app/results/schema.h"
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
    using Element = Value::value_type;
    return "list[" + json_type<Element>() + (MayBeAbsent<Element> ? " | None]" : "]");
  }
}

/// Declares the fields of a JSON object, and how each is taken from a `Source`. Each `get` is a
/// member of the source or a function of it. A field whose value is absent is left out.
/// Each `help` is one sentence for the reference. It is a Python docstring too, so it has at most
/// 90 characters, and no double quote or backslash.
template <typename Source>
class Record {
 public:
  Record(std::string name, std::string help)
      : schema_(std::make_shared<Schema>(Schema{std::move(name), std::move(help)})) {}

  template <typename Get>
  Record& field(const char* name, Get get, const char* help) {
    return add(name, std::move(get), help, false);
  }

  /// As field(), but an absent value is written as null.
  template <typename Get>
  Record& nullable(const char* name, Get get, const char* help) {
    return add(name, std::move(get), help, true);
  }

  /// `get` gives the position of the value among `words`, as a number or an enumerator.
  template <typename Get>
  Record& one_of(const char* name, Get get, const std::vector<std::string>& words,
                 const char* help) {
    field(
        name,
        [get, words](const Source& source) {
          return words.at(static_cast<std::size_t>(std::invoke(get, source)));
        },
        help);
    schema_->fields.back().type = "Literal" + Json(words).dump();
    return *this;
  }

  /// A field that holds an object, or a list of them.
  template <typename Get, typename Part>
  Record& object(const char* name, Get get, const Record<Part>& part, const char* help) {
    constexpr bool kIsList = std::same_as<Value<Get>, std::vector<Part>>;
    const std::string& type = part.schema()->name;
    schema_->fields.push_back({name, kIsList ? "list[" + type + ']' : type, help,
                               MayBeAbsent<Value<Get>>, part.schema()});
    writers_.emplace_back([=](const Source& source, const Spelling& spelling, Json& json) {
      const auto& value = std::invoke(get, source);
      if constexpr (kIsList) {
        Json& list = json[name] = Json::array();
        for (const Part& each : value) {
          part.write(each, spelling, list.emplace_back());
        }
      } else if (const Part* present = address_of(value)) {
        part.write(*present, spelling, json[name]);
      }
    });
    return *this;
  }

  /// As object(), but an absent one is written as null.
  template <typename Get, typename Part>
  Record& nullable_object(const char* name, Get get, const Record<Part>& part, const char* help) {
    writers_.emplace_back([name](const Source& /*source*/, const Spelling& /*spelling*/,
                                 Json& json) { json[name] = nullptr; });
    return object(name, get, part, help);
  }

  /// Adds the fields of `part` to this same object.
  template <typename Get, typename Part>
  Record& include(Get get, const Record<Part>& part) {
    schema_->bases.push_back(part.schema());
    return write_too(get, part);
  }

  /// As include(), for a part that is often absent, whose own fields are therefore optional here.
  template <typename Get, typename Part>
  Record& sometimes(Get get, const Record<Part>& part) {
    std::ranges::copy(part.schema()->bases, std::back_inserter(schema_->bases));
    for (const FieldSchema& each : part.schema()->fields) {
      schema_->fields.emplace_back(each).is_optional = true;
    }
    return write_too(get, part);
  }

  [[nodiscard]] std::shared_ptr<const Schema> schema() const { return schema_; }

  void write(const Source& source, const Spelling& spelling, Json& json) const {
    for (const auto& writer : writers_) {
      writer(source, spelling, json);
    }
  }

 private:
  template <typename Get>
  using Value = std::remove_cvref_t<std::invoke_result_t<Get, const Source&>>;

  /// Null for a value that is absent.
  template <typename Held>
  static auto address_of(const Held& value) {
    if constexpr (MayBeAbsent<Held>) {
      return value ? &*value : nullptr;
    } else {
      return &value;
    }
  }

  template <typename Get>
  Record& add(const char* name, Get get, const char* help, bool writes_null) {
    schema_->fields.push_back({name, json_type<Value<Get>>(), help, MayBeAbsent<Value<Get>>});
    writers_.emplace_back(
        [=, get = std::move(get)](const Source& source, const Spelling& spelling, Json& json) {
          if (Json value = as_json(std::invoke(get, source), spelling);
              writes_null || !value.is_null()) {
            json[name] = std::move(value);
          }
        });
    return *this;
  }

  template <typename Get, typename Part>
  Record& write_too(Get get, const Record<Part>& part) {
    writers_.emplace_back([=](const Source& source, const Spelling& spelling, Json& json) {
      const auto& value = std::invoke(get, source);
      if (const Part* present = address_of(value)) {
        part.write(*present, spelling, json);
      }
    });
    return *this;
  }

  std::shared_ptr<Schema> schema_;
  std::vector<std::function<void(const Source&, const Spelling&, Json&)>> writers_;
};

/// A `get` for a member of a member. A pointer or an optional on the way must hold a value.
template <auto First, auto... Rest>
inline constexpr auto kAt = [](const auto& source) -> const auto& {
  if constexpr (sizeof...(Rest) == 0) {
    return std::invoke(First, source);
  } else {
    return kAt<Rest...>(std::invoke(First, source));
  }
};

/// `value` if `is_known`, and otherwise nothing.
template <typename Value>
std::optional<Value> only_if(bool is_known, Value value) {
  return is_known ? std::optional(std::move(value)) : std::nullopt;
}

}  // namespace leakbound::app
