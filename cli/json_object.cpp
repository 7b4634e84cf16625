#include "json_object.h"

#include "base/json_text.h"
#include "base/text.h"

namespace leakbound::cli {
namespace {

std::string any_string(std::string_view text) {
  return is_utf8(text) ? json_string(text) : json_string(printable(text));
}

template <typename Element, typename ToJson>
std::string array(const std::vector<Element>& elements, ToJson to_json) {
  std::string json;
  for (const Element& element : elements) {
    json += (json.empty() ? "" : ", ") + to_json(element);
  }
  return '[' + json + ']';
}

}  // namespace

JsonObject& JsonObject::text(std::string_view name, std::string_view value) {
  return raw(name, any_string(value));
}

JsonObject& JsonObject::texts(std::string_view name, const std::vector<std::string>& values) {
  return raw(name, array(values, any_string));
}

JsonObject& JsonObject::number(std::string_view name, double value) {
  return raw(name, json_number(value));
}

JsonObject& JsonObject::whole(std::string_view name, std::uint64_t value) {
  return raw(name, std::to_string(value));
}

JsonObject& JsonObject::boolean(std::string_view name, bool value) {
  return raw(name, value ? "true" : "false");
}

JsonObject& JsonObject::object(std::string_view name, const JsonObject& value) {
  return raw(name, value.str());
}

JsonObject& JsonObject::objects(std::string_view name, const std::vector<JsonObject>& values) {
  return raw(name, array(values, [](const JsonObject& value) { return value.str(); }));
}

JsonObject& JsonObject::raw(std::string_view name, std::string_view json) {
  fields_ += (fields_.empty() ? "" : ", ") + json_string(name) + ": ";
  fields_ += json;
  return *this;
}

}  // namespace leakbound::cli
