#include "coding/small_values.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/text.h"
#include "base/wording.h"
#include "coding/advice.h"
#include "coding/rules.h"
#include "model/columns.h"

namespace leakbound {
namespace {

/// A release is refused when rare values cover more than this share of the rows.
constexpr double kMostRareShare = 0.05;

std::ptrdiff_t count_values_below(const Counts& values, std::uint64_t rows) {
  return std::count_if(values.begin(), values.end(),
                       [&](const auto& value) { return value.second.count().value() < rows; });
}

/// How to leave no value with fewer than `rows`. It starts with the column that has most such
/// values of its own. Pooling goes column by column, so it cannot help when only the combinations
/// are rare.
Message way_out(const Counts& values, const MechanismSpec& spec, std::uint64_t rows) {
  if (spec.learned) {
    return "Learn from more rows";
  }
  const std::string* worst = nullptr;
  std::ptrdiff_t most = 0;
  for (const std::string& column : values.columns()) {
    const bool has_pool = spec.coding.contains(column) && !spec.coding.at(column).pooled.empty();
    const auto small = has_pool ? 0 : count_values_below(values.select({column}), rows);
    if (small > most) {
      worst = &column;
      most = small;
    }
  }
  if (worst == nullptr) {
    return values.columns().size() > 1
               ? compose("Name fewer columns, or coarsen them with wider bins or a higher {}",
                         option("pool-below"))
               : compose("Raise {}, so that the pool takes in more values", option("pool-below"));
  }
  if (*worst == spec.survey_weight) {
    return fmt::format("Round the weights in {}, or do not keep them", in_quotes(*worst));
  }
  const MessagePart pool = option("pool-below", std::to_string(rows));
  if (suggest_bins(values, *worst)) {
    return compose("Bin {} with {}, {} or {}, or pool with {}", in_quotes(*worst),
                   option("quantiles"), option("bin-width"), option("bins"), pool);
  }
  // A confidence refuses categories that the rows chose.
  return spec.confidence
             ? fmt::format("Merge the rare values of {} in the table, or widen its bins",
                           in_quotes(*worst))
             : compose("Pool them with {}", pool);
}

/// For each value, the most whole rows that either table shows.
Counts most_holders(const Counts& counts, const Counts& batch, const Columns& columns) {
  std::map<Cells, std::uint64_t> holders;
  for (const Counts* table : {&counts, &batch}) {
    for (const auto& [cells, weight] : table->select(columns)) {
      // A fraction of a row, as in a table of probabilities, vouches for nobody.
      const std::uint64_t rows =
          weight.count().value_or(static_cast<std::uint64_t>(std::min(weight.to_double(), 0x1p63)));
      holders[cells] = std::max(holders[cells], rows);
    }
  }
  Counts held(columns);
  for (const auto& [cells, rows] : holders) {
    held.add(cells, Weight(rows));
  }
  return held;
}

std::string describe_rare_values(const Counts& values, std::size_t rare, std::uint64_t rows) {
  // Rounded up, so that a share past the limit never looks as if it met it.
  const double share =
      std::ceil(1000 * static_cast<double>(rows) / values.total().to_double()) / 10;
  return fmt::format(
      "{} of the {} {} of {} {} held by fewer than {} rows, and cover{} {}% of the table. A "
      "release spells values out, and one so rare can point to a person and their secret",
      rare, values.size(), values.columns().size() > 1 ? "combinations" : "values",
      describe_cells(values.columns()), rare == 1 ? "is" : "are", kFewestSafeRows,
      rare == 1 ? "s" : "", share);
}

double exposed_part(const ExposedShare& share) {
  return share.exposed == 0
             ? 0
             : static_cast<double>(share.exposed) / static_cast<double>(share.people);
}

std::string explain_exposure(const ExposedPeople& people, const Columns& columns) {
  return fmt::format(
      "{} are exposed: fewer than {} rows hold their value of {}{}. The mechanism is computed from "
      "the secrets, so which values it joins or moves can give these people's secrets away, "
      "whatever the bound",
      describe_exposed(people), kFewestHolders, describe_cells(columns),
      people.some_are_alike
          ? fmt::format(", or fewer than {} do and nearly all of those share their secret",
                        kFewestAlikeHolders)
          : "");
}

}  // namespace

std::string describe_exposed(const ExposedPeople& people) {
  std::string text =
      fmt::format("{} of the {}'s {} people ({})", with_commas(people.all.exposed),
                  people.are_of_batch ? "table" : "design", with_commas(people.all.people),
                  percent(exposed_part(people.all), Round::kUp));
  const auto add = [&](const ExposedShare& share) {
    text += fmt::format(", and {} of the {} {},", with_commas(share.exposed),
                        with_commas(share.people), share.who);
  };
  if (exposed_part(people.worst_common) > 2 * exposed_part(people.all) ||
      (people.are_too_many() && !ExposedPeople{.all = people.all}.are_too_many())) {
    add(people.worst_common);
  } else if (exposed_part(people.worst_rare) > 0.5 && !people.are_too_many()) {
    add(people.worst_rare);
  }
  return text;
}

SmallValues find_small_values(const Counts& counts, const MechanismSpec& spec,
                              const Counts* batch) {
  if (batch == nullptr && !counts_rows(counts)) {
    return {};
  }
  const Columns columns = union_of({spec.keep, spec.useful});
  const Counts values =
      batch == nullptr ? counts.select(columns) : most_holders(counts, *batch, columns);
  SmallValues small{.exposed = find_exposed_people(counts, spec, batch)};
  std::uint64_t rare_rows = 0;
  for (const auto& [cells, weight] : values) {
    // A learned mechanism spells no value out.
    if (const std::uint64_t rows = weight.count().value();
        rows < kFewestSafeRows && !spec.learned) {
      ++small.rare_values;
      rare_rows += rows;
    }
  }
  std::vector<std::string> faults;
  if (small.rare_values > 0) {
    small.share_of_rows = static_cast<double>(rare_rows) / values.total().to_double();
    faults.push_back(describe_rare_values(values, small.rare_values, rare_rows));
  }
  const ExposedPeople people = small.exposed.value_or(ExposedPeople());
  small.stop_a_release = small.share_of_rows > kMostRareShare || people.are_too_many();
  // A secret value too rare to stop a release still gets a warning when most of it is exposed.
  if (people.are_too_many() || exposed_part(people.worst_rare) > 0.5) {
    faults.push_back(explain_exposure(people, columns));
    small.warning = message("small-values", "{}. {}", fmt::format("{}", fmt::join(faults, ". ")),
                            way_out(people.are_of_batch ? values : counts.select(columns), spec,
                                    people.some_are_alike ? kFewestAlikeHolders : kFewestHolders));
  } else if (!faults.empty()) {
    small.warning =
        message("small-values", "{}. {}", faults.front(), way_out(values, spec, kFewestSafeRows));
  }
  return small;
}

}  // namespace leakbound
