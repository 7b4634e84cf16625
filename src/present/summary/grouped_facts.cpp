#include "present/summary/grouped_facts.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <span>

#include "base/wording.h"
#include "present/summary/release_facts.h"
#include "present/summary/sentences.h"

namespace leakbound {
namespace {

/// A summary has room for so many. The report and the JSON have them all.
constexpr std::size_t kMostColumnsShown = 15;
constexpr std::size_t kMostChangesShown = 3;

template <typename Item, typename Describe>
std::vector<std::string> lines_for(const std::vector<Item>& items, std::size_t most,
                                   const Describe& describe) {
  std::vector<std::string> lines;
  for (const Item& item : std::span(items).first(std::min(items.size(), most))) {
    lines.push_back(describe(item));
  }
  return lines;
}

std::vector<std::string> describe_each_column(std::vector<ColumnChange> columns) {
  std::ranges::stable_sort(columns, {}, &ColumnChange::unchanged);
  std::vector<std::string> lines =
      lines_for(columns, kMostColumnsShown, [](const ColumnChange& column) {
        return fmt::format(
            "{:>6} of {}{}", percent(column.unchanged), listed({column.name}),
            column.near ? fmt::format("; {} within a tenth of its ranks", percent(*column.near))
                        : "");
      });
  if (columns.size() > lines.size()) {
    lines.push_back(fmt::format("{:>6} or more of the other {}",
                                percent(columns[lines.size()].unchanged, Round::kDown),
                                counted(columns.size() - lines.size(), "column")));
  }
  return lines;
}

std::string describe_secrets_changed(std::vector<SecretChange> secrets) {
  std::ranges::stable_sort(secrets, std::greater(), &SecretChange::changed);
  const bool has_more = secrets.size() > kMostChangesShown + 1;
  if (has_more) {
    secrets.erase(secrets.begin() + kMostChangesShown, secrets.end() - 1);
  }
  const auto parts = lines_for(secrets, secrets.size(), [](const SecretChange& secret) {
    return fmt::format("{} for {}", percent(secret.changed), value_name(secret.secret));
  });
  return fmt::format("of the cells, {}{}", fmt::join(parts, "; "),
                     has_more ? ", which is the least" : "");
}

}  // namespace

Evidence evidence_of(const GroupedRelease& made) {
  Evidence evidence =
      evidence_of(made.roles, MadeRelease{made.release, made.options}, std::nullopt);
  evidence.is_grouped = true;
  evidence.has_repeatable_groups = !made.cut_short;
  return evidence;
}

std::string describe_group_sizes(const GroupedRelease& made) {
  return fmt::format("{} of {}{}", counted(made.groups, "group"),
                     made.smallest_group_rows == made.largest_group_rows
                         ? ""
                         : with_commas(made.smallest_group_rows) + " to ",
                     counted(made.largest_group_rows, "row"));
}

std::string describe_cells_kept(const GroupedRelease& made) {
  return fmt::format(
      made.as_ranges
          ? fmt::runtime("every cell is true of its row, and {} are single values")
          : fmt::runtime(
                "every column has its exact distribution, and {} of the cells are unchanged"),
      percent(made.changes.unchanged));
}

std::string describe_weakening(const AssociationChange& pair) {
  return fmt::format("{} and {}, from {:.2f} to {:.2f}", listed({pair.first}),
                     listed({pair.second}), pair.before, pair.after);
}

std::string describe_weighted(const GroupedRelease& made, const WeightedShareChange& share) {
  return fmt::format("by {}, the share of {} in {} goes from {} to {}",
                     listed({*made.survey_weight}), value_name({share.value}),
                     listed({share.column}), percent(share.before), percent(share.after));
}

void describe_grouping(Summary& summary, const GroupedRelease& made) {
  const MechanismSpec& roles = made.roles;
  const Audit& audit = made.release.audit.value();
  summary.add("Secret", listed(roles.secret));
  summary.add("Useful", listed(roles.useful));
  if (!roles.keep.empty()) {
    summary.add("Beside", listed(roles.keep) + " (groups form within each value)");
  }
  summary.add("Coding", describe_coding(roles.coding));
  summary.add("Groups", describe_group_sizes(made) +
                            (made.as_ranges ? ", each published as its ranges and sets"
                                            : ", with each column permuted within each"));
  summary.add("Together", lines_for(made.tied, made.tied.size(), listed));
  summary.add("Now", describe_protection(audit.disclosure));
  summary.add("Bound", fmt::format("{}: certified for every group (it is {})",
                                   describe_bound(roles.criterion),
                                   measured_leakage(roles.criterion, audit)));
  describe_parity(summary, audit.disclosure, roles.keep);
}

void describe_changes(Summary& summary, const GroupedRelease& made) {
  const Changes& changes = made.changes;
  summary.add("Kept", describe_cells_kept(made));
  summary.add("Unchanged", describe_each_column(changes.columns));
  summary.add("Weakened",
              lines_for(changes.weakened, kMostChangesShown, [](const AssociationChange& pair) {
                return describe_weakening(pair) + " (Cramér's V)";
              }));
  summary.add("Weighted",
              lines_for(changes.weighted, kMostChangesShown, [&](const WeightedShareChange& share) {
                return describe_weighted(made, share);
              }));
  if (changes.secrets.size() > 1) {
    summary.add("Changed", describe_secrets_changed(changes.secrets));
  }
  if (changes.unique_records > 0) {
    summary.add("Unique", describe_republished(made.release));
  }
}

}  // namespace leakbound
