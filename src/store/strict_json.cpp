#include "store/strict_json.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <istream>
#include <streambuf>
#include <utility>

#include "base/limits.h"
#include "base/text.h"
#include "leakbound/error.h"

namespace leakbound {
namespace {

using Json = nlohmann::json;

/// Empties a value from its leaves up, which needs no memory. The depth has been limited.
void dismantle(Json& value) noexcept {
  if (auto* const array = value.get_ptr<Json::array_t*>()) {
    std::ranges::for_each(*array, dismantle);
    array->clear();
  } else if (auto* const object = value.get_ptr<Json::object_t*>()) {
    for (auto& member : *object) {
      dismantle(member.second);
    }
    object->clear();
  }
}

/// Feeds the parser, which keeps all that it has read since the start of the last string or number.
class LimitedText final : public std::streambuf {
 public:
  explicit LimitedText(const TextPieces& pieces) : pieces_(pieces) {}

  void end_token() { token_start_ = position(); }

 private:
  static constexpr std::size_t kStepBytes = std::size_t{64} << 10U;

  [[nodiscard]] std::uint64_t position() const {
    return given_ - static_cast<std::uint64_t>(egptr() - gptr());
  }

  int_type underflow() override {
    if (given_ - token_start_ > kMaxJsonTokenBytes) {
      throw InputError(fmt::format(
          "after byte {} it has a string, a number or a gap longer than the limit of {} bytes; it "
          "may be damaged, so save it again",
          token_start_, kMaxJsonTokenBytes));
    }
    rest_ = rest_.empty() ? pieces_() : rest_;
    // A step ends where the token would pass its limit, so that the limit is exact.
    step_ = rest_.substr(
        0, std::min<std::uint64_t>(kStepBytes, token_start_ + kMaxJsonTokenBytes + 1 - given_));
    // The parser would take it for the end of the text, and pass over all that follows.
    if (const std::size_t zero = step_.find('\0'); zero != std::string::npos) {
      throw InputError(fmt::format("it is not valid JSON: byte {} is zero", given_ + zero + 1));
    }
    rest_.remove_prefix(step_.size());
    given_ += step_.size();
    check_json_size(given_);
    setg(step_.data(), step_.data(), step_.data() + step_.size());
    return step_.empty() ? traits_type::eof() : traits_type::to_int_type(step_.front());
  }

  const TextPieces& pieces_;
  std::string_view rest_;
  std::string step_;
  std::uint64_t given_ = 0;
  std::uint64_t token_start_ = 0;
};

/// Builds a document as the library's own parser would, but for the rules of StrictJson.
class Builder final : public nlohmann::json_sax<Json> {
 public:
  Builder(Json& document, LimitedText& text,
          const std::map<StrictJson::Path, StrictJson::TakeElement>& streamed)
      : next_member_(&document), text_(text), streamed_(streamed) {}

  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(number_integer_t value) override { return add(value); }
  bool number_unsigned(number_unsigned_t value) override { return add(value); }
  bool number_float(number_float_t value, const string_t& /*text*/) override { return add(value); }
  bool string(string_t& value) override { return add(value); }
  bool binary(binary_t& /*value*/) override { throw InputError("it holds binary data"); }
  bool start_object(std::size_t /*size*/) override { return open(Json::object()); }
  bool start_array(std::size_t /*size*/) override { return open(Json::array()); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& name) override {
    text_.end_token();
    Level& level = open_.back();
    const auto [member, is_new] = level.value->get_ref<Json::object_t&>().emplace(name, nullptr);
    if (!is_new) {
      throw InputError(fmt::format("the key {} appears twice in one object", in_quotes(name)));
    }
    level.key = &member->first;
    next_member_ = &member->second;
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const Json::exception& error) override {
    // The library starts with its own error code, and may end by quoting any amount of the file.
    std::string_view cause = error.what();
    cause.remove_prefix(cause.find("] ") + 2);
    cause = cause.substr(0, std::min(cause.find("; last read"), kLongestCause));
    throw InputError("it is not complete, valid JSON: " + printable(cause));
  }

 private:
  static constexpr std::size_t kLongestCause = 200;

  struct Level {
    Json* value;
    /// In an object, that of the member being read.
    const std::string* key = nullptr;
    /// In a streamed array.
    const StrictJson::TakeElement* take = nullptr;
    std::uint64_t held_before = 0;
  };

  void hold() {
    if (++held_ > kMaxJsonValues) {
      throw InputError(fmt::format(
          "it passes the limit of {} values in one row, or outside its outputs, kernel and counts; "
          "leave out what another program has added",
          kMaxJsonValues));
    }
  }

  Json& place(Json value) {
    text_.end_token();
    hold();
    if (!open_.empty() && open_.back().value->is_array()) {
      return open_.back().value->emplace_back(std::move(value));
    }
    return *next_member_ = std::move(value);
  }

  bool add(Json value) {
    place(std::move(value));
    return end_value();
  }

  bool open(Json container) {
    if (open_.size() == kMaxJsonDepth) {
      throw InputError(fmt::format(
          "it is nested more than {} levels deep, which is the limit; a mechanism needs 5",
          kMaxJsonDepth));
    }
    const auto* const take = container.is_array() ? taker_here() : nullptr;
    Json& placed = place(std::move(container));
    open_.push_back({.value = &placed, .take = take, .held_before = held_});
    return true;
  }

  bool close() {
    text_.end_token();
    open_.pop_back();
    return end_value();
  }

  bool end_value() {
    if (!open_.empty() && open_.back().take != nullptr) {
      const Level& level = open_.back();
      (*level.take)(level.value->back());
      dismantle(*level.value);
      held_ = level.held_before;
    }
    return true;
  }

  [[nodiscard]] const StrictJson::TakeElement* taker_here() const {
    const auto is_at = [](const std::string& key, const Level& level) {
      return level.key != nullptr && *level.key == key;
    };
    for (const auto& [path, take] : streamed_) {
      if (std::ranges::equal(path, open_, is_at)) {
        return &take;
      }
    }
    return nullptr;
  }

  Json* next_member_;
  LimitedText& text_;
  const std::map<StrictJson::Path, StrictJson::TakeElement>& streamed_;
  std::vector<Level> open_;
  std::uint64_t held_ = 0;
};

}  // namespace

StrictJson::Tree::~Tree() { dismantle(root); }

StrictJson::StrictJson(const TextPieces& pieces, const std::map<Path, TakeElement>& streamed) {
  LimitedText text(pieces);
  std::istream stream(&text);
  Builder builder(tree_.root, text, streamed);
  Json::sax_parse(stream, &builder);
}

void check_json_size(std::uint64_t bytes) {
  if (bytes > kMaxJsonBytes) {
    throw InputError(fmt::format(
        "it is larger than the limit of {} bytes; name the file that design saved", kMaxJsonBytes));
  }
}

}  // namespace leakbound
