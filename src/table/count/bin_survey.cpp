#include "table/count/bin_survey.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <exception>
#include <set>

#include "coding/advice.h"
#include "coding/bins.h"
#include "coding/notation.h"
#include "coding/open_end.h"
#include "coding/value_histogram.h"
#include "leakbound/error.h"
#include "table/count/stand_ins.h"
#include "table/count/tally.h"

namespace leakbound {
namespace {

/// For all columns together, and each worker: 3 MB.
constexpr std::size_t kSurveyBuckets = std::size_t{1} << 17U;

/// Ends a pass at a cell that shows how its column is written, since others may depend on that.
struct NotationShown : std::exception {
  NotationShown(std::size_t in_column, std::string text)
      : column(in_column), cell(std::move(text)) {}

  std::size_t column;
  std::string cell;
};

struct BeyondDoubles : std::exception {};

/// What one worker has seen of one column. Aligned so that two never share a cache line.
struct alignas(128) SeenValues {
  ValueHistogram::Buckets buckets{};
  NumbersForAdvice numbers{};
  /// With the limits of open ends, such as 90 for "90+".
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
};

class ColumnSurvey {
 public:
  ColumnSurvey(std::string name, const BinRule& rule, BinLimits start, const Cells& sample,
               std::size_t buckets, std::size_t workers)
      : name_(std::move(name)),
        rule_(&rule),
        limits_(std::move(start)),
        reader_(limits_.form),
        seen_(workers) {
    const MissingCells missing(limits_.form);
    for (const Decimal& value : missing.values()) {
      missing_.push_back(value.to_double());
    }
    std::vector<double> values;
    for (const std::string& cell : sample) {
      if (const auto reading = reader_.read(cell); reading && std::isfinite(reading->value)) {
        values.push_back(reading->value);
      }
    }
    if (rule.quantiles) {
      histogram_.emplace(std::move(values), *rule.quantiles, buckets);
    }
  }

  [[nodiscard]] bool needs_a_pass() const {
    return is_first_pass_ || (histogram_ && histogram_->needs_a_pass());
  }

  void begin_pass() {
    for (SeenValues& seen : seen_) {
      seen.buckets = histogram_ ? histogram_->empty_buckets() : ValueHistogram::Buckets();
    }
  }

  /// `place` is this column's place in a row of `width` cells. No weights means that all are one.
  void add(const OpenTable& file, const Rows& rows, std::size_t place, std::size_t width,
           std::span<const double> weights, std::size_t worker) {
    SeenValues& seen = seen_[worker];
    for (std::size_t row = 0, at = place; at < rows.cells.size(); ++row, at += width) {
      const double weight = weights.empty() ? 1 : weights[row];
      const std::string_view raw = rows.raw(rows.cells[at]);
      if (weight == 0) {
        continue;
      }
      double value = 0;
      bool is_number = true;
      const bool is_plain = reader_.read_plain(without_outer_quotes(raw), value) &&
                            std::ranges::find(missing_, value) == missing_.end();
      if (!is_plain && !read_slowly(file, raw, place, value, is_number)) {
        continue;
      }
      if (histogram_) {
        histogram_->add(value, weight, seen.buckets);
      }
      seen.low = std::min(seen.low, value);
      seen.high = std::max(seen.high, value);
      if (is_number && is_first_pass_) {
        seen.numbers.add(value);
      }
    }
  }

  void end_pass() {
    is_first_pass_ = false;
    if (histogram_) {
      std::vector<const ValueHistogram::Buckets*> filled;
      filled.reserve(seen_.size());
      for (const SeenValues& seen : seen_) {
        filled.push_back(&seen.buckets);
      }
      histogram_->end_pass(filled);
    }
  }

  void add_to(SurveyedBins& surveyed) const {
    BinLimits& limits = surveyed.limits.emplace(name_, limits_).first->second;
    const double low = std::ranges::min(seen_, {}, &SeenValues::low).low;
    const double high = std::ranges::max(seen_, {}, &SeenValues::high).high;
    std::vector<double> values{low, high};
    for (const SeenValues& seen : seen_) {
      std::ranges::copy(seen.numbers.kept(), std::back_inserter(values));
    }
    if (histogram_) {
      for (const auto& [before, after] : histogram_->gaps()) {
        values.insert(values.end(), {before, after});
      }
      surveyed.gaps[name_] = histogram_->gaps();
    } else if (low <= high) {
      std::ranges::copy(edges_between(name_, *rule_, limits.form, low, high),
                        std::back_inserter(values));
    }
    limits.add(values);
  }

 private:
  /// `is_number` becomes false for a date, and for an open end, which counts at its limit.
  bool read_slowly(const OpenTable& file, std::string_view raw, std::size_t place, double& value,
                   bool& is_number) const {
    std::optional<std::string> text = text_if_readable(file, raw);
    if (!text) {
      is_number = false;
      return false;
    }
    auto reading = reader_.read(*text);
    is_number = reading && !reader_.is_dated();
    if (!reading && !reader_.is_missing(*text)) {
      if (const std::optional<OpenEnd> end = read_open_end(*text)) {
        text = end->limit;
        reading = reader_.read(*text);
      }
    }
    if (!reading) {
      return false;
    }
    if (reading->shows_notation) {
      throw NotationShown(place, *text);
    }
    if (!std::isfinite(reading->value)) {
      throw BeyondDoubles();
    }
    value = reading->value;
    return true;
  }

  std::string name_;
  const BinRule* rule_;
  BinLimits limits_;
  BinValueReader reader_;
  std::vector<double> missing_;
  std::optional<ValueHistogram> histogram_;
  std::vector<SeenValues> seen_;
  bool is_first_pass_ = true;
};

/// The weights in the last cell of each row. One that the count will refuse is zero.
std::vector<double> weights_in(const OpenTable& file, const Rows& rows, std::size_t width) {
  std::vector<double> weights(rows.cells.size() / width);
  for (std::size_t row = 0; row < weights.size(); ++row) {
    try {
      const std::string text = weight_text(file, rows.raw(rows.cells[(row + 1) * width - 1]));
      if (std::from_chars(text.data(), text.data() + text.size(), weights[row]).ec != std::errc()) {
        weights[row] = Weight::parse(text).to_double();
      }
      weights[row] = std::isfinite(weights[row]) ? std::max(weights[row], 0.0) : 0;
    } catch (const InputError&) {
      weights[row] = 0;
    }
  }
  return weights;
}

void run_survey(const OpenTable& file, Columns names, std::vector<ColumnSurvey>& columns) {
  if (file.table().weight) {
    names.push_back(*file.table().weight);
  }
  const auto add = [&](std::size_t worker, const Rows& rows) {
    const std::vector<double> weights =
        file.table().weight ? weights_in(file, rows, names.size()) : std::vector<double>();
    for (std::size_t place = 0; place < columns.size(); ++place) {
      if (columns[place].needs_a_pass()) {
        columns[place].add(file, rows, place, names.size(), weights, worker);
      }
    }
  };
  while (std::ranges::any_of(columns, &ColumnSurvey::needs_a_pass)) {
    std::ranges::for_each(columns, &ColumnSurvey::begin_pass);
    run_pass(file, file.find(names), {add});
    std::ranges::for_each(columns, &ColumnSurvey::end_pass);
  }
}

}  // namespace

std::optional<SurveyedBins> survey_bins(const OpenTable& file, const CodingRules& rules,
                                        const std::map<std::string, Cells>& samples) {
  Columns names;
  std::vector<BinLimits> starts;
  for (const auto& [name, sample] : samples) {
    names.push_back(name);
    starts.push_back(limits_of(unsettled_bins(name, sample, rules)));
  }
  // It starts again at most once for each column.
  while (true) {
    std::vector<ColumnSurvey> columns;
    columns.reserve(names.size());
    for (std::size_t i = 0; i < names.size(); ++i) {
      columns.emplace_back(names[i], rules.bins.at(names[i]), starts[i], samples.at(names[i]),
                           kSurveyBuckets / names.size(), worker_count(file));
    }
    try {
      run_survey(file, names, columns);
    } catch (const NotationShown& shown) {
      BinLimits& limits = starts[shown.column];
      settle_notation(names[shown.column], {shown.cell}, limits.form);
      limits.example = shown.cell;
      limits.add_readings({shown.cell});
      continue;
    } catch (const BeyondDoubles&) {
      return std::nullopt;
    }
    SurveyedBins surveyed;
    for (const ColumnSurvey& column : columns) {
      column.add_to(surveyed);
    }
    return surveyed;
  }
}

}  // namespace leakbound
