#include "app/options/table_options.h"

#include "base/text.h"
#include "leakbound/error.h"
#include "table/csv/dialect.h"

namespace leakbound::app {
namespace {

constexpr std::size_t kMostThreads = 1024;

void store_threads(const Given& given, Table& table) {
  if (given.whole() > kMostThreads) {
    given.refuse(compose("it must be at most {}", kMostThreads));
  }
  table.threads = static_cast<unsigned>(given.whole());
}

void store_renames(const Given& given, Table& table) {
  for (const Argument& value : given.values()) {
    const std::string text = value.column ? *value.column + '=' + value.text : value.text;
    const std::size_t equals = text.find('=');
    const std::size_t position = parse_whole(text.substr(0, equals)).value_or(0);
    if (position == 0 || equals == std::string::npos || equals + 1 == text.size() ||
        !is_utf8(text)) {
      refuse_value("rename", text, "it must be a column's number and its new name, as in 3=job");
    }
    if (!table.rename.try_emplace(position, text.substr(equals + 1)).second) {
      throw InputError(
          message("bad-value", "{} is given twice for column {}", option("rename"), position));
    }
  }
}

/// Both choices let lookalikes through the reader. A merge is then part of the coding, so that a
/// mechanism remembers it.
template <Lookalikes Table::*Kind>
void keep_lookalikes(const Given& given, Table& table) {
  static_cast<void>(given.choice());
  table.*Kind = Lookalikes::kKeep;
}

const Options<Table>& table_rows() {
  static const Options<Table> options{
      "Reading the table",
      {{{"TABLE", takes::table(),
         "CSV, also gzip or zstd; - is standard input. With pip's command: Parquet, Arrow IPC, "
         "xlsx, Stata, SPSS, SAS"}},
       {{"weight", takes::column(), "The column that says how often each row occurs"},
        into<&Table::weight>},
       {{"no-header", takes::nothing(),
         "The first row is data; the columns are named 1, 2 and so on"},
        [](const Given& /*given*/, Table& table) { table.header = false; }},
       {{"sep", takes::text("CHAR"), "The separator, or tab, or space for runs of them; detected"},
        [](const Given& given, Table& table) { table.separator = read_separator(given); }},
       {{"encoding", takes::text("NAME"), "Such as utf-16le or windows-1250; detected"},
        into<&Table::encoding>},
       {{"sheet", {Takes::Kind::kColumn, "NAME"}, "For xlsx: the sheet, by name or number"},
        into<&Table::internal, &detail::TableInternals::sheet>},
       {{"skip", takes::whole(), "The number of lines above the table; detected"},
        into<&Table::skip_lines>},
       {{"skip-after-header", takes::whole(), "Leave out rows of units or labels below the header"},
        into<&Table::skip_after_header>},
       {{"skip-last", takes::whole(), "Leave out lines of totals or notes below the table"},
        into<&Table::skip_last>},
       {{"empty-rows", takes::one_of("HOW", {"skip", "keep"}),
         "skip (the default) or keep rows of nothing but separators"},
        [](const Given& given, Table& table) { table.keep_empty_rows = given.choice() == "keep"; }},
       {{"row-names", takes::one_of("ANSWER", {"yes", "no"}),
         "yes or no: do rows start with a name that the header lacks, as in R?"},
        [](const Given& given, Table& table) { table.row_names = given.choice() == "yes"; }},
       {{"quote", takes::one_of("HOW", {"doubled", "backslash", "none"}),
         "doubled (the default), backslash or none: how a cell holds a quote"},
        [](const Given& given, Table& table) {
          table.quote = given.choice() == "none" ? Quoting::kNone : Quoting::kDoubled;
          if (given.choice() == "backslash") {
            table.quote = Quoting::kBackslash;
          }
        }},
       {{"allow-rows-in-cells", takes::nothing(),
         "Accept a quoted cell whose lines look like rows"},
        into<&Table::allow_rows_in_cells>},
       {{"rename", takes::by_column("N=NAME"), "Give column N another name"}, store_renames},
       {{"spellings", takes::one_of("HOW", {"merge", "keep"}),
         "merge or keep values that differ only in case or a full stop"},
        keep_lookalikes<&Table::spellings>},
       {{"numbers", takes::one_of("HOW", {"merge", "keep"}),
         "merge or keep one number written in two ways, as 1 and 1.0"},
        keep_lookalikes<&Table::numbers>},
       {{"exact-text", takes::nothing(), "Keep the padding and the Unicode form of cells"},
        into<&Table::exact_text>},
       {{"weight-decimal", takes::one_of("MARK", {"point", "comma"}),
         "point or comma, in weights and survey weights; detected"},
        [](const Given& given, Table& table) { table.decimal_mark = read_decimal_mark(given); }},
       {{"threads", takes::whole(), "All cores by default; no result depends on it"},
        store_threads}}};
  return options;
}

}  // namespace

OptionGroup table_options() { return table_rows().group(); }

OptionGroup table_or_matrix_options() {
  OptionGroup group = table_options();
  group.options.push_back(
      {"matrix",
       {Takes::Kind::kMatrix, "FILE"},
       compose("In place of {}: a joint distribution, with a row for each secret\n"
               "value and a column for each useful one; labels are optional",
               option("TABLE"))});
  return group;
}

std::vector<std::string> options_about_the_file() {
  std::vector<std::string> names = names_in(table_options());
  std::erase(names, "threads");
  return names;
}

Table read_absent_table(const Arguments& arguments) {
  Table table;
  table_rows().read(arguments, table);
  return table;
}

Table read_table(const Arguments& arguments, const std::string& name) {
  arguments.require(name);
  Table table = read_absent_table(arguments);
  table.path = *arguments.text(name);
  return table;
}

Table read_table_or_matrix(const Arguments& arguments,
                           std::optional<std::filesystem::path>& matrix) {
  if (!arguments.has("matrix")) {
    return read_table(arguments);
  }
  for (const std::string& name : options_about_the_file()) {
    arguments.forbid_both(name, "matrix");
  }
  matrix = *arguments.text("matrix");
  return read_absent_table(arguments);
}

Arguments with_matrix_names(Arguments arguments) {
  for (const auto& [name, column] : {std::pair{"secret", "S"}, std::pair{"useful", "Y"}}) {
    if (arguments.has("matrix") && !arguments.has(name)) {
      arguments.add(name, {column});
    }
  }
  return arguments;
}

char read_separator(const Given& given) {
  for (const char named : {',', ';', '\t', '|', ' '}) {
    if (given.text() == separator_name(named)) {
      return named;
    }
  }
  if (given.text() == "\\t") {
    return '\t';
  }
  if (given.text().size() != 1) {
    given.refuse("it must be one ASCII character, or tab, or space");
  }
  return given.text().front();
}

char read_decimal_mark(const Given& given) {
  if (given.text() == "." || given.text() == ",") {
    return given.text().front();
  }
  return given.choice() == "point" ? '.' : ',';
}

}  // namespace leakbound::app
