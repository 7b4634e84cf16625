#include <fmt/core.h>

#include <filesystem>
#include <system_error>

#include "base/text.h"
#include "command.h"
#include "leakbound/error.h"
#include "methods/figures.h"
#include "outputs.h"
#include "table/csv_writer.h"

namespace leakbound::cli {

namespace {

void write_figure(const Figure& figure, const std::filesystem::path& path) {
  CsvWriter writer(path, figure.columns);
  for (const auto& row : figure.rows) {
    Cells cells;
    cells.reserve(row.size());
    for (const std::optional<double>& value : row) {
      cells.push_back(value ? fmt::format("{:.10g}", *value) : "");
    }
    writer.write_row(cells);
  }
  writer.commit();
}

ExitStatus run(const Arguments& arguments) {
  const std::filesystem::path folder = arguments.required("--output");
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) {
    throw InputError(
        fmt::format("cannot make the folder {}: {}", in_quotes(folder.native()), error.message()));
  }
  std::string text =
      fmt::format("Wrote the data of the papers' figures to {}:\n\n", in_quotes(folder.native()));
  std::vector<JsonObject> written;
  for (const auto figures_of : {chi2_figures, information_figures, l1_figures, watchdog_figures}) {
    for (const Figure& figure : figures_of()) {
      const std::string name = figure.name + ".csv";
      write_figure(figure, folder / name);
      text += fmt::format("  {:<40}{}\n", name, figure.title);
      written.emplace_back()
          .text("file", name)
          .text("title", figure.title)
          .texts("columns", figure.columns);
    }
  }
  JsonObject json;
  json.text("output", folder.native()).objects("figures", written);
  print_result(arguments, json, text);
  return ExitStatus::kDone;
}

}  // namespace

Command figures_command() {
  return {"figures",
          "Compute the data behind every figure of the three papers",
          {{"Options",
            {output_flag("FOLDER", "Where to write a CSV file for each figure"), json_flag()}}},
          {"leakbound figures -o figures"},
          run};
}

}  // namespace leakbound::cli
