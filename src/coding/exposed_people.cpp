#include "coding/exposed_people.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "base/text.h"
#include "base/uint128.h"
#include "coding/encoder.h"
#include "coding/rules.h"
#include "model/columns.h"

namespace leakbound {
namespace {

constexpr std::uint64_t kAlikePercent = 80;
constexpr std::uint64_t kMostPercentOfTable = 2;
constexpr std::uint64_t kMostPercentOfSecret = 10;
constexpr std::uint64_t kFewestRowsOfCommonSecret = 50;
constexpr double kTellingShare = 0.95;
constexpr double kTellingLift = 4;

bool is_over_percent(const ExposedShare& share, std::uint64_t percent) {
  return Uint128{share.exposed} * 100 > Uint128{share.people} * percent;
}

void keep_worse(ExposedShare& worst, const ExposedShare& other) {
  if (other.exposed > 0 && (worst.exposed == 0 || Uint128{other.exposed} * worst.people >
                                                      Uint128{worst.exposed} * other.people)) {
    worst = other;
  }
}

/// The rows of one value, by their whole secret.
using Holders = std::vector<std::pair<Cells, std::uint64_t>>;

/// The whole secret, or one of its columns. People who share a diagnosis are exposed even if their
/// sexes differ, so each column is judged by itself too.
class SecretPart {
 public:
  SecretPart(const Counts& secrets, Columns columns)
      : columns_(std::move(columns)),
        positions_(find_columns(secrets.columns(), columns_)),
        total_(secrets.total().count().value()) {
    for (const auto& [cells, rows] : secrets.select(columns_)) {
      shares_[cells].people = rows.count().value();
    }
  }

  /// Whether nearly all `rows` of a value share this part of `secret`, and a reader would not have
  /// guessed it anyway.
  [[nodiscard]] bool stands_out(const Cells& secret, const Holders& holders,
                                std::uint64_t rows) const {
    const Cells own = pick(secret, positions_);
    std::uint64_t alike = 0;
    for (const auto& [other, count] : holders) {
      alike += pick(other, positions_) == own ? count : 0;
    }
    return 100 * alike >= kAlikePercent * rows && shares_.at(own).people <= total_ / 2;
  }

  void expose(const Cells& secret, std::uint64_t rows) {
    shares_.at(pick(secret, positions_)).exposed += rows;
  }

  /// Many rare secret values can hold many people between them, so together they count as one.
  void report_to(ExposedPeople& result) const {
    ExposedShare rare{.who = "with a rare value of " + describe_cells(columns_)};
    for (auto [cells, share] : shares_) {
      share.who = fmt::format("with {} in {}", describe_cells(cells), describe_cells(columns_));
      if (share.people >= kFewestRowsOfCommonSecret) {
        keep_worse(result.worst_common, share);
      } else {
        keep_worse(result.worst_rare, share);
        rare.exposed += share.exposed;
        rare.people += share.people;
      }
    }
    if (rare.people >= kFewestRowsOfCommonSecret) {
      keep_worse(result.worst_common, rare);
    }
  }

 private:
  Columns columns_;
  std::vector<std::size_t> positions_;
  std::uint64_t total_;
  std::map<Cells, ExposedShare> shares_;
};

void judge_value(const Holders& holders, std::vector<SecretPart>& parts, ExposedPeople& result) {
  std::uint64_t rows = 0;
  for (const auto& holder : holders) {
    rows += holder.second;
  }
  if (rows >= kFewestAlikeHolders) {
    return;
  }
  for (const auto& holder : holders) {
    const auto stands_out = [&](const SecretPart& part) {
      return part.stands_out(holder.first, holders, rows);
    };
    if (rows < kFewestHolders || std::ranges::any_of(parts, stands_out)) {
      result.all.exposed += holder.second;
      result.some_are_alike = result.some_are_alike || rows >= kFewestHolders;
      for (SecretPart& part : parts) {
        part.expose(holder.first, holder.second);
      }
    }
  }
}

/// Replaces `worst` with any value of `secret` that has a greater share of its people in telling
/// values.
void keep_worst_told(const Counts& counts, const Columns& value, const Columns& secret,
                     ExposedShare& worst) {
  std::map<Cells, double> holders;
  for (const auto& [cells, rows] : counts.select(value)) {
    holders[cells] = rows.to_double();
  }
  std::map<Cells, ExposedShare> shares;
  for (const auto& [cells, rows] : counts.select(secret)) {
    shares[cells] = {
        .people = rows.count().value(),
        .who = fmt::format("with {} in {}", describe_cells(cells), describe_cells(secret))};
  }
  for (const auto& [cells, rows] : counts.select(union_of({value, secret}))) {
    const auto divide = cells.begin() + std::ssize(value);
    ExposedShare& share = shares.at(Cells(divide, cells.end()));
    const double before = static_cast<double>(share.people) / counts.total().to_double();
    const double after = rows.to_double() / holders.at(Cells(cells.begin(), divide));
    if (before <= 0.5 &&
        (after >= kTellingShare || after >= std::max(0.5, kTellingLift * before))) {
      share.exposed += rows.count().value();
    }
  }
  for (const auto& [cells, share] : shares) {
    if (share.people >= kFewestRowsOfCommonSecret) {
      keep_worse(worst, share);
    }
  }
}

}  // namespace

bool ExposedPeople::are_too_many() const {
  return is_over_percent(all, kMostPercentOfTable) ||
         is_over_percent(worst_common, kMostPercentOfSecret);
}

std::optional<ExposedPeople> find_exposed_people(const Counts& design, const MechanismSpec& spec,
                                                 const Counts* batch) {
  const bool uses_batch = batch != nullptr && batch->size() > 0 && !counts_rows(design) &&
                          has_columns(batch->columns(), spec.secret);
  const Counts& counts = uses_batch ? *batch : whole_design_table(&design, spec);
  if (spec.secret.empty() || !counts_rows(counts)) {
    return std::nullopt;
  }
  ExposedPeople result{.all = {.people = counts.total().count().value()},
                       .are_of_batch = uses_batch};
  if (keeps_values_apart(spec)) {
    return result;
  }
  const Counts secrets = counts.select(spec.secret);
  std::vector<SecretPart> parts = {{secrets, spec.secret}};
  for (std::size_t column = 0; spec.secret.size() > 1 && column < spec.secret.size(); ++column) {
    parts.emplace_back(secrets, Columns{spec.secret[column]});
  }
  // The secret comes last, so the rows of each value lie together.
  const auto secret_width = std::ssize(spec.secret);
  Cells value;
  Holders holders;
  for (const auto& [cells, rows] : counts.select(union_of({spec.keep, spec.useful, spec.secret}))) {
    const auto secret = cells.end() - secret_width;
    if (!std::equal(cells.begin(), secret, value.begin(), value.end())) {
      judge_value(std::exchange(holders, {}), parts, result);
      value.assign(cells.begin(), secret);
    }
    holders.emplace_back(Cells(secret, cells.end()), rows.count().value());
  }
  judge_value(holders, parts, result);
  for (const SecretPart& part : parts) {
    part.report_to(result);
  }
  return result;
}

std::optional<ExposedShare> find_telling_values(const Counts& counts, const MechanismSpec& spec) {
  // No release shows which rows share a learned cell.
  if (spec.secret.empty() || spec.learned || !counts_rows(counts) || keeps_values_apart(spec)) {
    return std::nullopt;
  }
  const Columns value = union_of({spec.keep, spec.useful});
  ExposedShare worst;
  keep_worst_told(counts, value, spec.secret, worst);
  for (std::size_t column = 0; spec.secret.size() > 1 && column < spec.secret.size(); ++column) {
    keep_worst_told(counts, value, {spec.secret[column]}, worst);
  }
  return is_over_percent(worst, kMostPercentOfSecret) ? std::optional(worst) : std::nullopt;
}

bool keeps_values_apart(const MechanismSpec& spec) {
  const auto draws = [](const KernelRow& row) { return row.outputs.size() > 1; };
  if (spec.kernel.empty() || std::ranges::any_of(spec.kernel, draws)) {
    return false;
  }
  const std::vector<std::size_t> kept = find_columns(spec.reads, spec.keep);
  const std::vector<std::size_t> useful = find_columns(spec.reads, spec.useful);
  using WithinKept = std::map<std::pair<Cells, Cells>, Cells>;
  WithinKept output_of;
  WithinKept value_of;
  return std::ranges::all_of(spec.kernel, [&](const KernelRow& row) {
    const Cells given = pick(row.input, kept);
    const Cells value = pick(row.input, useful);
    const Cells& output = spec.outputs[row.outputs.front()];
    return output_of.try_emplace({given, value}, output).first->second == output &&
           value_of.try_emplace({given, output}, value).first->second == value;
  });
}

}  // namespace leakbound
