// The design's counts times the kernel's weights give the expected rows of each secret, input and
// output. A kernel keeps the distribution only to a tolerance, so that table is corrected until
// each output's total is whole within each kept value, and is certified again. If that fails, the
// table stays as it was, and the sizes are not fixed. Cells and totals are then rounded together,
// with the odds that keep every mean. Outputs are dealt from an urn as the rows are read, so memory
// grows with the mechanism and not with the rows.

#include "release/draw/exact_draw.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "base/text.h"
#include "certify/bound_rows.h"
#include "certify/groups.h"
#include "coding/rules.h"
#include "design/accuracy/certifier.h"
#include "leakbound/error.h"
#include "model/columns.h"
#include "model/several_bounds.h"

namespace leakbound {
namespace {

/// Independent draws number their streams by chunk, from zero, and a shuffle takes the last.
constexpr std::uint64_t kExactStream = std::numeric_limits<std::uint64_t>::max() - 1;

Columns survey_weight_of(const MechanismSpec& spec) {
  return spec.survey_weight ? Columns{*spec.survey_weight} : Columns{};
}

std::vector<std::size_t> find_cohort_columns(const Columns& counted, const Columns& wanted) {
  for (const std::string& name : wanted) {
    if (!has_column(counted, name)) {
      refuse_other_table("lacks the column " + in_quotes(name));
    }
  }
  return find_columns(counted, wanted);
}

}  // namespace

void refuse_other_table(const std::string& how) {
  throw InputError(message(
      "exact-needs-own-table",
      "{} deals out the counts of the table that the mechanism was designed on, and this one {}. "
      "Design again on this table, or give {}",
      option("draw", "exact"), how, option("draw", "independent")));
}

ExactDraw::ExactDraw(const Router& router, const RandomKey& seed)
    : routes_(router.routes()),
      columns_(union_of(
          {routes_.spec().reads, routes_.spec().secret, survey_weight_of(routes_.spec())})),
      positions_(find_cohort_columns(router.counted(), columns_)),
      recoder_(routes_.spec().coding, columns_),
      random_(seed, kExactStream) {
  if (!counts_rows(routes_.design_counts())) {
    refuse_other_table("has whole rows, where that one had fractions");
  }
  const KernelLookup lookup(routes_.spec());
  const std::vector<std::size_t> secret = find_columns(columns_, routes_.spec().secret);
  std::map<Cells, std::uint32_t> secret_numbers;
  std::vector<RowKind> kinds;
  std::vector<ExpectedCount> table;
  for (const auto& [cells, rows] : routes_.design_counts().select(columns_)) {
    const RowKind& kind = kinds.emplace_back(lookup.row_for(cells), true, pick(cells, secret));
    const auto number =
        secret_numbers.try_emplace(kind.secret, secret_numbers.size()).first->second;
    const Route& route = routes_.all()[kind.route];
    for (std::size_t place = 0; place < route.lines.size(); ++place) {
      table.push_back({.cohort = static_cast<std::uint32_t>(cohorts_.size()),
                       .secret = number,
                       .line = route.lines[place],
                       .mass = Uint128{rows.count().value()} * route.weights[place]});
    }
    cohorts_.push_back(cells);
  }
  // The sizes are not fixed among the rows that a reader can tell apart by other columns.
  if (context_columns(routes_.spec()).empty()) {
    fix_sizes(table);
  }

  const std::vector<std::uint64_t> counts = round_jointly(table, random_);
  Ledger ledger(routes_);
  auto next = counts.begin();
  for (const RowKind& kind : kinds) {
    const std::vector<std::uint64_t> own(next, next + std::ssize(routes_.all()[kind.route].lines));
    next += std::ssize(own);
    urns_.emplace_back(own);
    const std::size_t first = ledger.admit(kind).second;
    for (std::size_t place = 0; place < own.size(); ++place) {
      ledger.slots()[first + place].rows += own[place];
    }
  }
  ledger.add_to(drawn_);
}

// A kernel keeps the distribution only to a tolerance. Making the sizes whole changes the chances
// very slightly, so the bound is checked again on the changed table.
void ExactDraw::fix_sizes(std::vector<ExpectedCount>& table) {
  const auto tolerance =
      static_cast<Uint128>(2 * kDistributionTolerance *
                           routes_.design_counts().total().to_double() * kKernelDenominator);
  std::vector<ExpectedCount> changed = table;
  const LineTotals totals = make_line_totals_whole(changed, tolerance);
  lacks_room_ = totals == LineTotals::kMadeWhole && !meets_bound(changed);
  has_fixed_sizes_ = totals != LineTotals::kFractional && !lacks_room_;
  if (has_fixed_sizes_) {
    table = std::move(changed);
  }
}

// The table is audited as one in which the outputs are a column that is published unchanged.
bool ExactDraw::meets_bound(const std::vector<ExpectedCount>& table) const {
  const MechanismSpec& spec = routes_.spec();
  Columns columns = union_of({spec.keep, spec.secret, survey_weight_of(spec)});
  const std::vector<std::size_t> positions = find_columns(columns_, columns);
  columns.push_back(unused_name("output", columns));
  std::map<Cells, Uint128> masses;
  for (const ExpectedCount& entry : table) {
    Cells cells = pick(cohorts_[entry.cohort], positions);
    cells.push_back(std::to_string(routes_.lines()[entry.line].output));
    masses[std::move(cells)] += entry.mass;
  }
  Counts counts(columns);
  for (const auto& [cells, mass] : masses) {
    counts.add(cells, share_of_weight(Weight(1), mass));
  }
  return audit_as_published(counts, spec).holds;
}

std::size_t ExactDraw::cohort_of(const Cells& cells) const {
  Cells coded = pick(cells, positions_);
  try {
    coded = recoder_.apply(coded);
  } catch (const InputError&) {
    refuse_other_table("has a cell that fits none of its bins");
  }
  const auto found = std::ranges::lower_bound(cohorts_, coded);
  if (found == cohorts_.end() || *found != coded) {
    refuse_other_table(fmt::format("has a row with {} in {}, which that one lacked",
                                   describe_cells(coded), describe_cells(columns_)));
  }
  return static_cast<std::size_t>(found - cohorts_.begin());
}

std::size_t ExactDraw::deal(std::size_t cohort) {
  if (urns_[cohort].empty()) {
    refuse_other_table(fmt::format("has more rows with {} in {}", describe_cells(cohorts_[cohort]),
                                   describe_cells(columns_)));
  }
  return urns_[cohort].take(random_);
}

}  // namespace leakbound
