#include "present/charts/figure_chart.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <iterator>
#include <string_view>
#include <utility>

#include "present/html/page.h"

namespace leakbound {
namespace {

using markup::element;

// A column's name as a reader would write it, without its unit.
std::string axis_label(std::string name) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 13> kSpellings{{
      {"_bits", ""},
      {"_nats", ""},
      {"_alpha_", ", α = "},
      {"inf", "∞"},
      {"sibson", "Sibson"},
      {"epsilon", "ε"},
      {"theta", "θ"},
      {"mmse", "MMSE"},
      {"nmil", "NMIL, the share of the information that merging loses"},
      {"u1", "upper bound U1"},
      {"u2", "upper bound U2"},
      {"h0", "optimum h0"},
      {"_observed", ", observed access"},
  }};
  for (const auto& [written, shown] : kSpellings) {
    if (const std::size_t at = name.find(written); at != std::string::npos) {
      name.replace(at, written.size(), shown);
    }
  }
  std::ranges::replace(name, '_', ' ');
  name[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(name[0])));
  return name;
}

std::string unit_of(const std::string& column) {
  return column.ends_with("_bits") ? "bits" : column.ends_with("_nats") ? "nats" : "";
}

std::string paper_of(const Figure& figure) {
  if (figure.name.starts_with("chi2")) {
    return "A Design Framework for Strongly χ²-Private Data Disclosure";
  }
  return figure.name.starts_with("tradeoff")
             ? "On the Privacy-Utility Trade-off With and Without Direct Access to the Private Data"
             : "α-Information-theoretic Privacy Watchdog and Optimal Privatization Scheme";
}

}  // namespace

std::vector<Figure> paper_figures() {
  std::vector<Figure> all;
  for (const auto figures_of : {chi2_figures, information_figures, l1_figures, watchdog_figures}) {
    std::ranges::move(figures_of(), std::back_inserter(all));
  }
  return all;
}

LineChart chart_of(const Figure& figure) {
  const std::string unit = unit_of(figure.columns.back());
  LineChart chart{
      .title = "Figure " + figure.name.substr(figure.name.rfind('-') + 1) + ". " + figure.title,
      .x_label = axis_label(figure.columns[0]),
      .y_label = unit.empty() ? "Error" : "Information (" + unit + ")"};
  for (std::size_t column = 1; column < figure.columns.size(); ++column) {
    const std::string& name = figure.columns[column];
    chart.series.push_back({.name = axis_label(name), .drawn = unit_of(name) == unit});
  }
  for (const auto& row : figure.rows) {
    chart.x.push_back(row[0].value_or(0));
    for (std::size_t column = 1; column < row.size(); ++column) {
      chart.series[column - 1].y.push_back(row[column]);
    }
  }
  return chart;
}

std::string figures_page(const std::vector<Figure>& figures) {
  const std::string title = "The papers' figures, computed afresh";
  markup::Markup body = element("h1", title);
  std::string paper;
  for (const Figure& figure : figures) {
    if (paper_of(figure) != paper) {
      paper = paper_of(figure);
      body += element("h2", paper);
    }
    body += html_figure(chart_of(figure));
  }
  return html_page(title, body);
}

}  // namespace leakbound
