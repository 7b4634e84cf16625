#include "solver/assignment/output_model.h"

#include <algorithm>

namespace leakbound {
namespace {

using Shape = Region::Shape;

// A region this narrow is below the solver's notice, so it aims for independence instead.
constexpr double kNarrowest = 1e-8;
constexpr double kHugeLift = 100;

double widest_step(const Region& region, const std::vector<double>& prior) {
  const double rarest = *std::min_element(prior.begin(), prior.end());
  if (region.shape == Shape::kAverage) {
    return typical_step(region, rarest);
  }
  if (region.shape == Shape::kWeighted) {
    return region.level / rarest;
  }
  const auto [lowest, highest] = region.lift_range(rarest);
  return highest - lowest;
}

}  // namespace

OutputModel::OutputModel(std::vector<double> prior, const Regions& regions, double scale)
    : prior_(std::move(prior)),
      floor_(prior_, regions.stated),
      aimed_(regions.aimed),
      scale_(scale) {
  if (prior_.size() == 1 || widest_step(aimed_, prior_) < kNarrowest) {
    aimed_ = Region::point();
  }
  for (const double p : prior_) {
    aimed_ranges_.push_back(aimed_.lift_range(p));
    add_row(0, 0);
  }
  if (aimed_.is_point()) {
    add_rays({std::vector<double>(prior_.size(), 1)});
  } else if (prior_.size() == 2 && aimed_.is_per_output()) {
    // With two secret values any region is an interval, and an output a mix of its two ends.
    const std::size_t rare = prior_[0] < prior_[1] ? 0 : 1;
    const auto end = [&](double lift) {
      std::vector<double> ray(2, std::max(1 - (lift - 1) * prior_[rare] / prior_[1 - rare], 0.0));
      ray[rare] = lift;
      return ray;
    };
    add_rays({end(aimed_ranges_[rare].first), end(aimed_ranges_[rare].second)});
  } else {
    add_separable();
  }
}

std::uint32_t OutputModel::add_row(double lowest, double highest) {
  rows_.push_back({lowest, highest});
  return static_cast<std::uint32_t>(rows_.size() - 1);
}

// link s:  P(v|s) = sum over rays r of w(r) r(s)
void OutputModel::add_rays(const std::vector<std::vector<double>>& rays) {
  for (const auto& ray : rays) {
    const double largest = *std::max_element(ray.begin(), ray.end());
    Piece piece{.column = {}, .basic_for = static_cast<std::uint32_t>(pieces_.size())};
    for (std::uint32_t s = 0; s < ray.size(); ++s) {
      piece.column.push_back({s, -ray[s] / largest});
    }
    pieces_.push_back(std::move(piece));
  }
}

// Each secret value s spreads a base t over lifts l, with shares w(s,l) and the rest at l = 1.
//   link s:   P(v|s) = t + sum_l (l - 1) w(s,l)
//   share s:  sum_l w(s,l) <= t
//   balance:  sum_s P(s) sum_l (l - 1) w(s,l) = 0, which makes t = P(v)
//   level:    sum_s P(s) sum_l f(l) w(s,l) <= level t
// A box has its two ends for lifts, and no level. A ratio has its least lift alone and no balance,
// so t is the greatest P(v|s). The l1 distance is linear on each side of 1 and needs no shares.
// Under kWeighted the level is not multiplied by t, and under kAverage all outputs share it.
void OutputModel::add_separable() {
  const bool has_level = aimed_.shape != Shape::kBox && aimed_.shape != Shape::kRatio;
  curved_ = has_level && aimed_.divergence.is_smooth();
  const bool average = aimed_.shape == Shape::kAverage;
  Piece base;
  for (std::uint32_t s = 0; s < prior_.size(); ++s) {
    base.column.push_back({s, -1});
  }
  // The rows are scaled so that, however narrow the region, only t has small coefficients.
  if (curved_ || !has_level) {
    first_share_row_ = rows_.size();
    for (std::size_t s = 0; s < prior_.size(); ++s) {
      // A ratio's steps are from the greatest P(v|s), so even the commonest value takes long ones.
      const auto [lowest, highest] =
          aimed_.shape == Shape::kRatio ? Range{aimed_.lowest, 1} : aimed_ranges_[s];
      const double reach =
          average ? typical_step(aimed_, prior_[s]) : std::max(highest - 1, 1 - lowest);
      share_scales_.push_back(std::clamp(reach, kFewUlps, 1.0));
      base.column.push_back({add_row(-kUnbounded, 0), -share_scales_.back()});
    }
  }
  if (aimed_.shape != Shape::kRatio) {
    balance_row_ = add_row(0, 0);
    base.basic_for = balance_row_;
  }
  if (curved_) {
    const double reach = average ? typical_step(aimed_, 1) : aimed_.lift_range(0.5).second - 1;
    level_scale_ = std::clamp(reach, kFewUlps, 1.0) / aimed_.level;
  }
  if (average) {
    level_row_ = rows_.size();
  } else if (aimed_.shape == Shape::kWeighted) {
    level_row_ = add_row(-kUnbounded, aimed_.level * scale_);
  } else if (has_level) {
    level_row_ = add_row(-kUnbounded, 0);
    base.column.push_back({*level_row_, -aimed_.level * level_scale_});
  }
  pieces_.push_back(std::move(base));
  for (std::size_t s = 0; s < prior_.size(); ++s) {
    add_first_steps(s);
  }
}

void OutputModel::add_first_steps(std::size_t s) {
  const auto [lowest, highest] = aimed_ranges_[s];
  std::vector<double> lifts{lowest, highest};
  if (aimed_.shape == Shape::kRatio) {
    lifts = {aimed_.lowest};
  } else if (!first_share_row_) {
    lifts = {0, 2};
  } else if (curved_) {
    const double reach = share_scales_[s];
    lifts = {std::max(1 - reach / 3, lowest), std::min(1 + reach / 3, highest),
             std::max(1 - reach, lowest), std::min(1 + 2 * reach, highest)};
  }
  std::optional<std::uint32_t> basic_for = s;
  for (const double lift : lifts) {
    if (lift != 1) {
      pieces_.push_back(step(s, lift));
      pieces_.back().basic_for = std::exchange(basic_for, std::nullopt);
    }
  }
}

// The column of w(s, lift), scaled so that its link or its share has a coefficient of 1.
OutputModel::Piece OutputModel::step(std::size_t s, double lift) const {
  const auto link = static_cast<std::uint32_t>(s);
  const double share = first_share_row_ ? share_scales_[s] : 0;
  const double unit = std::max(std::abs(lift - 1), share);
  Piece piece{.column = {{link, -(lift - 1) / unit}}};
  if (first_share_row_) {
    piece.column.push_back({*first_share_row_ + link, share / unit});
  }
  if (balance_row_) {
    piece.column.push_back({*balance_row_, prior_[s] * (lift - 1) / unit});
  }
  if (level_row_) {
    piece.column.push_back(
        {*level_row_, prior_[s] * aimed_.divergence.value(lift) * level_scale_ / unit});
  }
  return piece;
}

std::vector<OutputModel::Piece> OutputModel::pieces_for(std::span<const double> lifts) const {
  std::vector<Piece> pieces;
  for (std::size_t s = 0; curved_ && s < lifts.size(); ++s) {
    if (std::abs(lifts[s] - 1) > 1e-6 * share_scales_[s]) {
      pieces.push_back(step(s, lifts[s]));
    }
  }
  return pieces;
}

LinearProgram::Row OutputModel::shared_row() const {
  return {-kUnbounded, aimed_.shape == Shape::kAverage ? aimed_.level * level_scale_ * scale_ : 0};
}

double OutputModel::link_padding(std::size_t s) const {
  return floor_.highest_lift(s) > kHugeLift ? 100 * LinearProgram::kTolerance : 0;
}

std::optional<double> OutputModel::level_price(const Duals& duals) const {
  if (!level_row_) {
    return std::nullopt;
  }
  return std::max(-dual_of(*level_row_, duals), 0.0) * level_scale_;
}

OutputModel::Price OutputModel::price(const Duals& duals) const {
  const OutputFloor::Proof proof =
      floor_.prove({.links = duals.own.first(prior_.size()),
                    .balance = balance_row_ ? duals.own[*balance_row_] : 0,
                    .level = level_price(duals)});
  Price price{proof.floor, proof.allowance};
  for (std::size_t s = 0; curved_ && s < proof.lifts.size(); ++s) {
    if (proof.lifts[s] == 1) {
      continue;
    }
    Piece piece = step(s, proof.lifts[s]);
    double gain = 0;
    for (const auto& [row, coefficient] : piece.column) {
      gain += coefficient * dual_of(row, duals);
    }
    if (gain > 2 * LinearProgram::kTolerance) {
      price.pieces.push_back(std::move(piece));
    }
  }
  return price;
}

double OutputModel::shared_allowance(double shared_dual,
                                     std::span<const double> largest_links) const {
  // Only an average level has its row among the shared ones.
  const bool is_shared = level_row_ == rows_.size();
  return floor_.shared_allowance(
      is_shared ? level_price({.own = {}, .shared = shared_dual}) : std::nullopt, largest_links);
}

}  // namespace leakbound
