#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace leakbound::cli {

/// A JSON object, built field by field. Bytes that are not UTF-8, as a path may have, are escaped.
class JsonObject {
 public:
  JsonObject& text(std::string_view name, std::string_view value);
  JsonObject& texts(std::string_view name, const std::vector<std::string>& values);
  JsonObject& number(std::string_view name, double value);
  JsonObject& whole(std::string_view name, std::uint64_t value);
  JsonObject& boolean(std::string_view name, bool value);
  JsonObject& object(std::string_view name, const JsonObject& value);
  JsonObject& objects(std::string_view name, const std::vector<JsonObject>& values);
  /// `json` must be one valid JSON value.
  JsonObject& raw(std::string_view name, std::string_view json);

  [[nodiscard]] std::string str() const { return '{' + fields_ + '}'; }

 private:
  std::string fields_;
};

}  // namespace leakbound::cli
