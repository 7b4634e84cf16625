#include "present/html/markup.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "base/text.h"
#include "present/html/style.h"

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

namespace leakbound {
namespace {

using markup::element;
using markup::Markup;

/// A longer table is printed only when its reader has opened it.
constexpr std::size_t kMostPrintedRows = 40;

constexpr std::string_view kPolicy =
    "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

}  // namespace

std::string html_page(std::string_view title, const Markup& body) {
  const Markup head =
      element("meta", {{"charset", "utf-8"}}, {}) +
      element("meta", {{"http-equiv", "Content-Security-Policy"}, {"content", kPolicy}}) +
      element("meta", {{"name", "viewport"}, {"content", "width=device-width,initial-scale=1"}}) +
      element("title", title) + element("style", Markup::verbatim(kPageStyle));
  const Markup page = element("html", {{"lang", "en"}},
                              element("head", head) + element("body", element("main", body)));
  return fmt::format("<!DOCTYPE html>\n{}\n", page.source());
}

std::string framed_page(std::string_view page, std::string_view title, int height_pixels) {
  // An attribute would show a line break as an escape. A page has them only between its parts.
  std::string one_line(page);
  std::ranges::replace(one_line, '\n', ' ');
  const std::string style =
      fmt::format("width:100%;height:{}px;border:0;background:#fff", height_pixels);
  // A space, since an empty attribute is left out. It allows nothing.
  return element("iframe",
                 {{"sandbox", " "}, {"title", title}, {"style", style}, {"srcdoc", one_line}})
      .source();
}

Markup html_table(std::string_view name, const PageTable& table) {
  const auto kind = [&](std::size_t column) { return column < table.word_columns ? "" : "n"; };
  Markup header;
  for (std::size_t column = 0; column < table.header.size(); ++column) {
    header += element("th", {{"scope", "col"}, {"class", kind(column)}}, table.header[column]);
  }
  Markup rows;
  for (const std::vector<std::string>& cells : table.rows) {
    Markup row = element("th", {{"scope", "row"}, {"class", kind(0)}}, cells.front());
    for (std::size_t column = 1; column < cells.size(); ++column) {
      row += element("td", {{"class", kind(column)}}, cells[column]);
    }
    rows += element("tr", row);
  }
  return element("div", {{"class", "scroll"}},
                 element("table", {{"aria-label", name}},
                         element("thead", element("tr", header)) + element("tbody", rows)));
}

Markup html_figure(std::string_view title, const Markup& chart, const PageTable& numbers) {
  const Markup folded =
      element("details", {{"class", numbers.rows.size() > kMostPrintedRows ? "long" : ""}},
              element("summary", "The numbers") + html_table(title, numbers));
  return element("figure", element("figcaption", title) + chart + folded);
}

}  // namespace leakbound
