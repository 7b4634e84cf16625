#include <fmt/format.h>

#include <filesystem>
#include <optional>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "app/commands/command.h"
#include "app/commands/requests.h"
#include "app/results/outcome.h"
#include "base/text.h"
#include "leakbound/error.h"
#include "present/charts/result_charts.h"

namespace leakbound::app {
namespace {

constexpr const char* kFiguresPage = "figures.html";

TextTable table_of(const Figure& figure) {
  TextTable table{figure.columns, {}, std::vector(figure.columns.size(), CellKind::kReal)};
  for (const auto& row : figure.rows) {
    Cells& cells = table.rows.emplace_back();
    for (const std::optional<double>& value : row) {
      cells.push_back(value ? fmt::format("{:.10g}", *value) : "");
    }
  }
  return table;
}

std::string data_file(const Figure& figure) { return figure.name + ".csv"; }
std::string chart_file(const Figure& figure) { return figure.name + ".svg"; }

struct WrittenFigures {
  Path folder;
  std::vector<Figure> figures;
};

Record<WrittenFigures> figures_record() {
  return Record<WrittenFigures>("FiguresFields", "The papers' figures that were written.")
      .field("output", &WrittenFigures::folder, "The folder that the figures were written to.")
      .field(
          "page", [](const WrittenFigures& /*written*/) { return kFiguresPage; },
          "The name of the HTML page in that folder, which shows them all.")
      .object(
          "figures", &WrittenFigures::figures,
          Record<Figure>("Figure", "One figure of the papers.")
              .field("file", data_file, "The name of the CSV file of its data, within the folder.")
              .field("chart", chart_file,
                     "The name of the SVG file of its chart, within the folder.")
              .field("title", &Figure::title, "The figure's title.")
              .field("columns", &Figure::columns,
                     "The columns of the CSV file, of which the first is the horizontal axis."),
          "The figures, each with its files.");
}

Options<FiguresRequest> figures_rows() {
  return {"Options",
          {{{"output",
             {Takes::Kind::kOutput, "FOLDER"},
             "Where to write each as CSV and SVG, and a page of them"},
            into<&FiguresRequest::output>}}};
}

Outcome run_figures(const Arguments& arguments, Host& host) {
  FiguresRequest request;
  arguments.require("output");
  figures_rows().read(arguments, request);
  return run(request, host).outcome;
}

}  // namespace

Result<std::vector<Figure>> run(const FiguresRequest& request, Host& host) {
  const Path& folder = request.output;
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) {
    throw InputError(
        fmt::format("cannot make the folder {}: {}", in_quotes(folder.native()), error.message()));
  }

  std::string text =
      fmt::format("Wrote the papers' figures to {}, each as .csv and .svg, and all in {}:\n\n",
                  in_quotes(folder.native()), kFiguresPage);
  WrittenFigures written{folder, paper_figures()};
  std::vector<Pending> pending{
      host.stage_document(folder / kFiguresPage, figures_page(written.figures))};
  for (const Figure& figure : written.figures) {
    pending.push_back(host.stage_table(folder / data_file(figure), table_of(figure)));
    pending.push_back(host.stage_document(folder / chart_file(figure), svg_file(chart_of(figure))));
    text += fmt::format("  {:<27}{}\n", figure.name, figure.title);
  }
  host.commit(pending);
  Outcome outcome = conclude(host, fields_of(host, figures_record(), written), text);
  return {std::move(written.figures), std::move(outcome)};
}

Command figures_command() {
  return {"figures",
          "Compute and draw every figure of the three papers",
          {figures_rows().group()},
          {"leakbound figures -o figures"},
          run_figures,
          [] { return figures_record().schema(); }};
}

}  // namespace leakbound::app
