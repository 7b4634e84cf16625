#include "table/count/count_for_bins.h"

#include <algorithm>
#include <exception>
#include <set>

#include "coding/bins.h"
#include "coding/notation.h"
#include "table/count/bin_survey.h"
#include "table/read/remote_source.h"

namespace leakbound {
namespace {

struct TooManyTuples : std::exception {};

/// Whether the counts are cut only where the survey has kept the values on both sides. That can
/// fail if it rounded fractional weights, or took two very long numbers for one.
bool is_cut_as_surveyed(const Counts& counts, CodingRules rules, const SurveyedBins& surveyed) {
  rules.pool_below.clear();
  for (const auto& [name, gaps] : surveyed.gaps) {
    const ColumnCoding coding = fit_bins(counts.select({name}), rules);
    for (const std::string& text : coding.edges) {
      const double edge =
          readings_of(text, {.kind = coding.kind, .date_order = "ymd"}).front().to_double();
      const auto gap = std::ranges::lower_bound(gaps, edge, {}, &std::pair<double, double>::second);
      if (gap == gaps.end() || edge <= gap->first) {
        return false;
      }
    }
  }
  return true;
}

/// The counts, if the tuples are few. Otherwise `samples` gets the cells that were seen.
std::optional<Counts> count_or_sample(const OpenTable& file, const Columns& columns,
                                      TallyRules tally, std::map<std::string, Cells>& samples) {
  std::vector<std::vector<Cells>> tuples(worker_count(file));
  tally.on_new_tuple = [&, most = tally.limits.before_survey](std::size_t worker,
                                                              const Cells& cells) {
    tuples[worker].push_back(cells);
    if (tuples[worker].size() > most) {
      throw TooManyTuples();
    }
  };
  try {
    return Tally(file, columns, std::move(tally)).count_all();
  } catch (const TooManyTuples&) {
    for (auto& [name, sample] : samples) {
      const auto place =
          static_cast<std::size_t>(std::ranges::find(columns, name) - columns.begin());
      for (const std::vector<Cells>& seen : tuples) {
        for (const Cells& cells : seen) {
          sample.push_back(cells[place]);
        }
      }
      std::ranges::sort(sample);
      sample.erase(std::unique(sample.begin(), sample.end()), sample.end());
    }
    return std::nullopt;
  }
}

}  // namespace

Counts count_for_bins(const OpenTable& file, const Columns& columns, const CodingRules& rules,
                      TallyRules tally) {
  std::map<std::string, Cells> samples;
  for (const std::string& name : columns) {
    if (rules.bins.contains(name) && name != file.table().survey_weight) {
      validate_bin_rule(name, rules.bins.at(name));
      samples[name];
    }
  }
  if (samples.empty()) {
    return Tally(file, columns, std::move(tally)).count_all();
  }
  if (remote_source_of(file.table()) != nullptr) {
    const OpenTable groups(grouped_table(file, columns, tally.whole_weights_only));
    return count_for_bins(groups, columns, rules, std::move(tally));
  }
  if (std::optional<Counts> counts = count_or_sample(file, columns, tally, samples)) {
    return std::move(*counts);
  }
  if (const std::optional<SurveyedBins> surveyed = survey_bins(file, rules, samples)) {
    TallyRules in_bins = tally;
    in_bins.bins.insert(surveyed->limits.begin(), surveyed->limits.end());
    in_bins.limits.before_stand_ins = 0;
    Counts counts = Tally(file, columns, std::move(in_bins)).count_all();
    if (is_cut_as_surveyed(counts, rules, *surveyed)) {
      return counts;
    }
  }
  return Tally(file, columns, std::move(tally)).count_all();
}

Counts count_for_bins(const OpenTable& file, const Columns& columns, const Coding& coding) {
  return Tally(file, columns, {.bins = limits_of(coding)}).count_all();
}

}  // namespace leakbound
