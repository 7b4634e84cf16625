#include "table/tally.h"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <utility>

#include "base/text.h"
#include "leakbound/error.h"
#include "table/columns.h"

namespace leakbound {
namespace {

/// Enough for a number, which cannot hold a doubled quote.
std::string_view without_outer_quotes(std::string_view cell) {
  return cell.starts_with('"') ? cell.substr(1, cell.size() - 2) : cell;
}

}  // namespace

Tally::Tally(const CsvFile& file, const Columns& columns, TallyRules rules)
    : file_(file),
      none_(columns),
      rules_(std::move(rules)),
      wanted_(file.find(columns)),
      shares_(worker_count(file)) {
  if (const auto& weight = file.table().weight) {
    if (has_column(columns, *weight)) {
      throw InputError(fmt::format("the column {} cannot be both the weight and a column of data",
                                   in_quotes(*weight)));
    }
    wanted_.push_back(file.find({*weight}).front());
  }
}

std::span<const std::size_t> Tally::add(std::size_t worker, const Rows& rows) {
  Share& share = shares_[worker];
  share.saw_a_row = share.saw_a_row || !rows.cells.empty();
  const std::size_t width = wanted_.size();
  if (file_.table().weight) {
    for (std::size_t first = 0; first < rows.cells.size(); first += width) {
      add_weighted(worker, rows, rows.cells.subspan(first, width));
    }
    return {};
  }
  // A width known when compiling unrolls the loops over cells.
  switch (width) {
    case 1:
      return add_unweighted<1>(worker, rows);
    case 2:
      return add_unweighted<2>(worker, rows);
    default:
      return add_unweighted<std::dynamic_extent>(worker, rows);
  }
}

template <std::size_t Width>
std::span<const std::size_t> Tally::add_unweighted(std::size_t worker, const Rows& rows) {
  Share& share = shares_[worker];
  const std::size_t width = Width == std::dynamic_extent ? wanted_.size() : Width;
  share.numbers.resize(rows.cells.size() / width);
  const char* const text = rows.text.data();
  const CellSpan* cells = rows.cells.data();
  for (std::size_t& number : share.numbers) {
    const auto found = share.index.find(text, {cells, width});
    number = found ? *found : admit(worker, rows, {cells, width});
    share.sums[number].add_one();
    cells += width;
  }
  return share.numbers;
}

/// A worker takes chunks in file order, so checking a tuple once finds its first line.
std::size_t Tally::admit(std::size_t worker, const Rows& rows, std::span<const CellSpan> cells) {
  Cells tuple;
  for (const CellSpan cell : cells) {
    tuple.push_back(unquote(rows.raw(cell)));
    if (!is_utf8(tuple.back())) {
      file_.refuse_line(
          rows.line_of(cell),
          fmt::format("the cell {} in column {} is not UTF-8; save the file as UTF-8",
                      in_quotes(tuple.back()), in_quotes(none_.columns()[tuple.size() - 1])));
    }
  }
  if (rules_.on_new_tuple) {
    try {
      rules_.on_new_tuple(worker, tuple);
    } catch (const InputError& error) {
      file_.refuse_line(rows.line_of(cells.front()), error.what());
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
  if (const auto fixed = FixedWeight::parse(without_outer_quotes(rows.raw(row.back())))) {
    record(*fixed, fixed->fraction == 0, fixed->whole == 0 && fixed->fraction == 0);
    return;
  }
  Weight weight;
  try {
    weight = Weight::parse(unquote(rows.raw(row.back())));
  } catch (const InputError& error) {
    file_.refuse_line(rows.line_of(row.back()), error.what());
  }
  record(weight, weight.count().has_value(), weight == Weight());
}

void Tally::check_fraction(const Rows& rows, CellSpan cell) const {
  if (rules_.whole_weights_only) {
    file_.refuse_line(rows.line_of(cell),
                      fmt::format("the weight {} is not a whole number; only rows and whole counts "
                                  "can be released",
                                  in_quotes(unquote(rows.raw(cell)))));
  }
}

Counts Tally::count_all() {
  run_pass(file_, wanted_, {[this](std::size_t worker, const Rows& rows) { add(worker, rows); }});
  return counts();
}

Counts Tally::counts() const {
  Counts result = none_;
  try {
    for (const Share& share : shares_) {
      for (std::size_t number = 0; number < share.index.size(); ++number) {
        result.add(share.index.tuple(number, result.columns().size()), share.sums[number].total());
      }
    }
  } catch (const InputError& error) {
    file_.refuse(fmt::format("cannot be counted: {}", error.what()));
  }
  if (result.size() == 0) {
    const bool has_rows = std::any_of(shares_.begin(), shares_.end(),
                                      [](const Share& share) { return share.saw_a_row; });
    file_.refuse(has_rows ? "has no row that occurs: every weight is zero"
                          : "has a header but no rows");
  }
  return result;
}

}  // namespace leakbound
