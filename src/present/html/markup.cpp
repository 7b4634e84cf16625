#include "present/html/markup.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "base/text.h"

namespace leakbound::markup {
namespace {

struct Escape {
  std::string_view character;
  std::string_view shown;
};

constexpr std::array<Escape, 4> kSyntax{
    {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}}};
// Beyond printable(): the invisible marks of direction, and what XML forbids.
constexpr std::array<Escape, 5> kInvisible{{{"\xd8\x9c", "\\u061c"},
                                            {"\xe2\x80\x8e", "\\u200e"},
                                            {"\xe2\x80\x8f", "\\u200f"},
                                            {"\xef\xbf\xbe", "\\ufffe"},
                                            {"\xef\xbf\xbf", "\\uffff"}}};

std::string replaced(std::string_view text, std::span<const Escape> escapes) {
  std::string result;
  while (!text.empty()) {
    const auto found = std::ranges::find_if(
        escapes, [&](const Escape& escape) { return text.starts_with(escape.character); });
    const bool plain = found == escapes.end();
    result += plain ? text.substr(0, 1) : found->shown;
    text.remove_prefix(plain ? 1 : found->character.size());
  }
  return result;
}

std::string escaped(std::string_view text) { return replaced(visible(text), kSyntax); }

bool has_no_end_tag(std::string_view name) {
  constexpr std::array<std::string_view, 7> kNames{"br",   "circle", "line", "meta",
                                                   "path", "rect",   "wbr"};
  return std::ranges::find(kNames, name) != kNames.end();
}

}  // namespace

std::string visible(std::string_view text) { return replaced(printable(text), kInvisible); }

std::string coordinate(double value) {
  // Adding zero turns -0 into 0.
  return fmt::format("{:g}", (std::round(value * 10) / 10) + 0.0);
}

Attribute::Attribute(Literal name, std::string_view value)
    : source_(value.empty() ? "" : fmt::format(" {}=\"{}\"", name.view(), escaped(value))) {}

Attribute::Attribute(Literal name, double value) : Attribute(name, coordinate(value)) {}

Markup::Markup(std::string_view text) : source_(escaped(text)) {}

Markup Markup::verbatim(Literal source) {
  Markup markup;
  markup.source_ = source.view();
  return markup;
}

Markup& Markup::operator+=(const Markup& more) {
  source_ += more.source_;
  return *this;
}

Markup element(Literal name, std::initializer_list<Attribute> attributes, const Markup& content) {
  Markup markup;
  markup.source_ = fmt::format("<{}", name.view());
  for (const Attribute& attribute : attributes) {
    markup.source_ += attribute.source();
  }
  markup.source_ += content.empty() && has_no_end_tag(name.view())
                        ? "/>"
                        : fmt::format(">{}</{}>", content.source_, name.view());
  return markup;
}

}  // namespace leakbound::markup
