#include "table/count/tally.h"

#include <algorithm>

#include "leakbound/error.h"
#include "model/columns.h"
#include "model/lookalikes.h"
#include "table/csv/weight_text.h"
#include "table/read/remote_source.h"

namespace leakbound {

std::string weight_text(const OpenTable& file, std::string_view raw) {
  const std::string text = file.cell_text(raw);
  const auto mark = file.decimal_mark() ? file.decimal_mark() : decimal_mark_in(text);
  if (mark == ',' && !file.table().decimal_mark && !file.findings().decimal_comma) {
    file.findings().decimal_comma = true;
  }
  return plain_weight(text, mark);
}

Tally::Tally(const OpenTable& file, const Columns& columns, TallyRules rules)
    : file_(file),
      none_(columns),
      rules_(std::move(rules)),
      wanted_(file.find(columns)),
      shares_(worker_count(file)) {
  const auto is_among = [&](const Columns& names, const std::string& column) {
    return std::ranges::any_of(names,
                               [&](const auto& name) { return file.same_column(name, column); });
  };
  const Columns exempt = union_of({file.table().not_categories, rules_.not_categories});
  is_category_.reserve(columns.size());
  for (const std::string& column : columns) {
    if (const auto& name = file.table().survey_weight; name && file.same_column(*name, column)) {
      survey_weight_ = is_category_.size();
    } else if (const auto limits = rules_.bins.find(column); limits != rules_.bins.end()) {
      for (Share& share : shares_) {
        share.stand_ins.add_column(is_category_.size(), limits->second);
      }
    }
    is_category_.push_back(!is_among(exempt, column));
  }
  if (const auto& weight = file.table().weight) {
    if (is_among(columns, *weight)) {
      throw InputError(fmt::format("the column {} cannot be both the weight and a column of data",
                                   in_quotes(*weight)));
    }
    wanted_.push_back(file.find({*weight}).front());
  }
}

std::string Tally::text_of(std::size_t column, std::string_view raw) const {
  if (column != survey_weight_) {
    return file_.value_in(wanted_[column], raw);
  }
  std::string plain = weight_text(file_, raw);
  // Checked here, where an error can name its line.
  static_cast<void>(Weight::parse(plain));
  return plain;
}

std::span<const std::size_t> Tally::add(std::size_t worker, const Rows& read) {
  Share& share = shares_[worker];
  share.saw_a_row = share.saw_a_row || !read.cells.empty();
  const std::size_t width = wanted_.size();
  const Rows rows =
      share.stand_ins.has_columns() && share.index.size() >= rules_.limits.before_stand_ins
          ? share.stand_ins.replace(file_, read, width)
          : read;
  if (file_.table().weight) {
    for (std::size_t first = 0; first < rows.cells.size(); first += width) {
      add_weighted(worker, rows, rows.cells.subspan(first, width));
    }
    return {};
  }
  share.numbers.resize(rows.cells.size() / width);
  const std::span<std::size_t> numbers = share.numbers;
  for (std::size_t row = 0; row < numbers.size(); ++row) {
    row += share.index.find_each(rows.text.data(), rows.cells.subspan(row * width),
                                 numbers.subspan(row));
    if (row < numbers.size()) {
      numbers[row] = admit(worker, rows, rows.cells.subspan(row * width, width));
    }
  }
  for (const std::size_t number : numbers) {
    share.sums[number].add_one();
  }
  return numbers;
}

/// A worker takes chunks in file order, so checking a tuple once finds its first line.
std::size_t Tally::admit(std::size_t worker, const Rows& rows, std::span<const CellSpan> cells) {
  Cells tuple;
  tuple.reserve(cells.size());
  bool repeats_header = file_.table().header && !file_.table().source && cells.size() > 1;
  for (const CellSpan& cell : cells) {
    const std::size_t column = tuple.size();
    try {
      tuple.push_back(text_of(column, rows.raw(cell)));
    } catch (const InputError& error) {
      file_.refuse_line(
          rows.line_of(cell),
          compose("in column {}, {}", in_quotes(none_.columns()[column]), error.message()));
    }
    repeats_header = repeats_header && tuple.back() == file_.layout().columns[wanted_[column]];
  }
  if (repeats_header) {
    file_.findings().repeated_header = true;
  }
  if (!budget_.charge(rows.text, cells)) {
    file_.refuse(budget_.refusal(none_.columns()));
  }
  if (rules_.on_new_tuple) {
    try {
      rules_.on_new_tuple(worker, tuple);
    } catch (const InputError& error) {
      file_.refuse_line(rows.line_of(cells.front()), error.message());
    }
  }
  shares_[worker].sums.emplace_back();
  return shares_[worker].index.insert(rows.text.data(), cells);
}

void Tally::add_weighted(std::size_t worker, const Rows& rows, std::span<const CellSpan> row) {
  const auto record = [&](const auto& weight, bool is_whole, bool is_zero) {
    if (!is_whole) {
      check_fraction(rows, row.back());
    }
    if (!is_zero) {
      const auto cells = row.first(row.size() - 1);
      const auto found = shares_[worker].index.find(rows.text.data(), cells);
      const std::size_t tuple = found ? *found : admit(worker, rows, cells);
      shares_[worker].sums[tuple].add(weight);
    }
  };
  const std::string_view bare = without_outer_quotes(rows.raw(row.back()));
  std::optional<FixedWeight> fixed;
  if (file_.decimal_mark() == '.' || bare.find('.') == std::string_view::npos) {
    fixed = FixedWeight::parse(bare);
  }
  Weight weight;
  if (!fixed) {
    try {
      const std::string text = weight_text(file_, rows.raw(row.back()));
      fixed = FixedWeight::parse(text);
      weight = fixed ? Weight() : Weight::parse(text);
    } catch (const InputError& error) {
      const std::uint64_t line = rows.line_of(row.back());
      const bool may_be_units = file_.table().header && line == file_.rows_line() &&
                                !file_.layout().remarks.warnings.empty();
      file_.refuse_line(line, compose("{}{}", error.message(),
                                      may_be_units ? compose(" ({} leaves out a row of units)",
                                                             option("skip-after-header"))
                                                   : ""));
    }
  }
  if (fixed) {
    record(*fixed, fixed->fraction == 0, fixed->whole == 0 && fixed->fraction == 0);
  } else {
    record(weight, weight.count().has_value(), weight == Weight());
  }
}

void Tally::check_fraction(const Rows& rows, const CellSpan& cell) const {
  if (rules_.whole_weights_only) {
    file_.refuse_line(rows.line_of(cell),
                      compose("the weight {} is not a whole number; only rows and whole counts can "
                              "be released. If these are survey weights, give the column as {}",
                              in_quotes(unquote(rows.raw(cell))), option("survey-weight")));
  }
}

Counts Tally::count_all() {
  if (remote_source_of(file_.table()) != nullptr) {
    const OpenTable groups(grouped_table(file_, none_.columns(), rules_.whole_weights_only));
    return Tally(groups, none_.columns(), rules_).count_all();
  }
  // Whoever watches the tuples may stop the pass sooner, for a reason of its own.
  if (!rules_.on_new_tuple) {
    budget_.allow_look_ahead(file_, wanted_);
  }
  run_pass(file_, wanted_, {[this](std::size_t worker, const Rows& rows) { add(worker, rows); }});
  return counts();
}

Counts Tally::counts() {
  Counts result = none_;
  try {
    for (Share& share : shares_) {
      for (std::size_t number = 0; number < share.index.size(); ++number) {
        Cells cells = share.index.tuple(number, result.columns().size());
        for (std::size_t column = 0; column < cells.size(); ++column) {
          cells[column] = text_of(column, cells[column]);
        }
        result.add(cells, share.sums[number].total());
      }
      share.index = TupleIndex();
      share.sums = std::vector<WeightSum>();
    }
  } catch (const InputError& error) {
    file_.refuse(compose("cannot be counted: {}", error.message()));
  }
  if (result.size() == 0) {
    const bool has_rows = std::any_of(shares_.begin(), shares_.end(),
                                      [](const Share& share) { return share.saw_a_row; });
    if (has_rows) {
      file_.refuse("has no row that occurs: every weight is zero");
    }
    file_.refuse(file_.table().source ? "has no rows" : "has a header but no rows");
  }
  refuse_lookalikes(result);
  return result;
}

void Tally::refuse_lookalikes(const Counts& counts) const {
  for (std::size_t column = 0; column < is_category_.size(); ++column) {
    const auto pair =
        is_category_[column] ? find_lookalikes(counts, column, file_.table()) : std::nullopt;
    if (!pair) {
      continue;
    }
    // Counting keeps no lines, so another pass finds the one to name.
    Tally search(file_, {counts.columns()[column]},
                 {.on_new_tuple = [&](std::size_t, const Cells& cells) {
                   if (cells.front() == pair->rarer) {
                     throw InputError(pair->message);
                   }
                 }});
    run_pass(file_, search.wanted(),
             {[&](std::size_t worker, const Rows& rows) { search.add(worker, rows); }});
    file_.refuse("changed while it was read");
  }
}

}  // namespace leakbound
