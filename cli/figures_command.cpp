#include <fmt/core.h>

#include <filesystem>
#include <system_error>

#include "base/text.h"
#include "command.h"
#include "host.h"
#include "leakbound/error.h"
#include "outputs.h"
#include "present/charts/figure_chart.h"

namespace leakbound::cli {

namespace {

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

ExitStatus run(const Arguments& arguments) {
  const std::filesystem::path folder = arguments.required("--output");
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) {
    throw InputError(
        fmt::format("cannot make the folder {}: {}", in_quotes(folder.native()), error.message()));
  }
  const std::string page = "figures.html";
  std::string text =
      fmt::format("Wrote the papers' figures to {}, each as .csv and .svg, and all in {}:\n\n",
                  in_quotes(folder.native()), page);
  Host& host = arguments.host();
  const std::vector<Figure> figures = paper_figures();
  std::vector<Pending> pending{host.stage_document(folder / page, figures_page(figures))};
  std::vector<JsonObject> written;
  for (const Figure& figure : figures) {
    const std::string data = figure.name + ".csv";
    const std::string chart = figure.name + ".svg";
    pending.push_back(host.stage_table(folder / data, table_of(figure)));
    pending.push_back(host.stage_document(folder / chart, svg_file(chart_of(figure))));
    text += fmt::format("  {:<27}{}\n", figure.name, figure.title);
    written.emplace_back()
        .text("file", data)
        .text("chart", chart)
        .text("title", figure.title)
        .texts("columns", figure.columns);
  }
  host.commit(pending);
  JsonObject json;
  json.text("output", folder.native()).text("page", page).objects("figures", written);
  print_result(arguments, json, text);
  return ExitStatus::kDone;
}

}  // namespace

Command figures_command() {
  return {"figures",
          "Compute and draw every figure of the three papers",
          {{"Options",
            {output_flag("FOLDER", "Where to write each as CSV and SVG, and a page of them"),
             json_flag()}}},
          {"leakbound figures -o figures"},
          run};
}

}  // namespace leakbound::cli
