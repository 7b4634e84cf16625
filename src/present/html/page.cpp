#include "present/html/page.h"

#include <fmt/core.h>

#include <algorithm>

#include "present/html/style.h"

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
