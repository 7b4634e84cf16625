#include "solver/polytope/polytope.h"

#include <algorithm>
#include <map>

#include "solver/polytope/kernels.h"
#include "solver/polytope/rows.h"

namespace leakbound {
namespace {

using Shape = Region::Shape;

struct Segment {
  double length;
  double slope;
};

// The lifts, on the way from 1 to `end`, at which the divergence is replaced by its tangent.
std::vector<double> tangent_points(const Region& region, double prior, double end) {
  constexpr int kBallTangents = 7;
  std::vector<double> points;
  if (region.shape == Shape::kBall) {
    for (int k = 1; k <= kBallTangents; ++k) {
      points.push_back(1 + (end - 1) * std::pow(1.0 * k / kBallTangents, 1.5));
    }
    return points;
  }
  // A mean allows any lift, but most outputs stay near the level.
  constexpr int kAverageTangents = 12;
  const double first = std::min(0.25 * std::sqrt(region.level / prior), 0.1);
  const double last = end > 1 ? std::log(end) : 6;
  for (int k = 0; k < kAverageTangents && first < last; ++k) {
    const double log_lift = first * std::pow(last / first, 1.0 * k / (kAverageTangents - 1));
    points.push_back(std::exp(end > 1 ? log_lift : -log_lift));
  }
  return points;
}

// The upper envelope of those tangents, as pieces of rising slope from a lift of 1 to `end`.
std::vector<Segment> envelope(const Region& region, double prior, double end) {
  const double side = end > 1 ? 1 : -1;
  const double reach = std::abs(end - 1);
  std::vector<Segment> segments;
  double position = 0;
  double height = 0;
  double slope = 0;
  for (const double lift : tangent_points(region, prior, end)) {
    const double next_slope = side * region.divergence.slope(lift);
    const double next_height =
        region.divergence.value(lift) + next_slope * (position - std::abs(lift - 1));
    const double length = std::max((height - next_height) / (next_slope - slope), 0.0);
    if (next_slope > slope && position + length < reach) {
      segments.push_back({length, slope});
      position += length;
      height += length * slope;
      slope = next_slope;
    }
  }
  segments.push_back({reach - position, slope});
  return segments;
}

class Builder : public PolytopeRows {
 public:
  Builder(const Source& source, const Region& region) : source_(source), region_(region) {
    for (const double prior : source.secret_prior) {
      ranges_.push_back(region.lift_range(prior));
    }
    lift_terms_.resize(source.secrets());
    Row total{.terms = {}, .lower = 1, .upper = 1};
    for (std::uint32_t x = 0; x < source.inputs(); ++x) {
      double scale = 1;
      for (const auto& [s, lift] : source.lifts[x]) {
        scale = std::min(scale, ranges_[s].second / lift);
      }
      scales.push_back(scale);
      total.terms.push_back({x, scale});
      for (const auto& [s, lift] : source.lifts[x]) {
        lift_terms_[s].push_back({x, scale * lift});
      }
    }
    rows.push_back(std::move(total));
    if (region.shape == Shape::kBox) {
      add_box();
    } else if (region.shape == Shape::kRatio) {
      add_ratio();
    } else if (region.divergence.is_smooth()) {
      add_tangents();
    } else {
      add_l1_ball();
    }
  }

 private:
  std::uint32_t add_helper(Helper helper) {
    helpers.push_back(std::move(helper));
    return static_cast<std::uint32_t>(source_.inputs() + helpers.size() - 1);
  }

  // lower <= lift(s) + extra <= upper, divided by `size`.
  void add_lift_row(std::size_t s, const Sparse& extra, double lower, double upper, double size) {
    Sparse terms = lift_terms_[s];
    terms.insert(terms.end(), extra.begin(), extra.end());
    rows.push_back({scaled(std::move(terms), 1 / size), std::max(lower / size, kLooseLower),
                    std::min(upper / size, kLooseUpper)});
  }

  void add_box() {
    for (std::size_t s = 0; s < source_.secrets(); ++s) {
      add_lift_row(s, {}, region_.lowest > 0 ? region_.lowest : -HUGE_VAL, region_.highest,
                   ranges_[s].second);
    }
  }

  // lowest * top <= lift(s) <= top, for a helper `top`.
  void add_ratio() {
    double size = 1;
    for (const auto& range : ranges_) {
      size = std::max(size, range.second);
    }
    const std::uint32_t top = add_helper({.upper = kLooseUpper});
    for (std::size_t s = 0; s < source_.secrets(); ++s) {
      helpers.back().rows.push_back(rows.size());
      add_lift_row(s, {{top, -size}}, -HUGE_VAL, 0, size);
      add_lift_row(s, {{top, -size * region_.lowest}}, 0, HUGE_VAL, ranges_[s].second);
    }
  }

  // lift(s) - rise(s) <= 1 and sum P(s) rise(s) <= level / 2, since rises and falls balance.
  void add_l1_ball() {
    Row spent{.terms = {}, .upper = 1};
    for (std::size_t s = 0; s < source_.secrets(); ++s) {
      const double prior = source_.secret_prior[s];
      const double reach = region_.level / 2 / prior;
      const std::uint32_t rise = add_helper({.upper = kLooseUpper, .rows = {rows.size()}});
      add_lift_row(s, {{rise, -reach}}, -HUGE_VAL, 1, 1 + reach);
      spent.terms.push_back({rise, 1});
    }
    rows.push_back(std::move(spent));
  }

  // lift(s) = 1 + rising pieces - falling pieces, and each piece costs its slope.
  void add_tangents() {
    Row spent{.terms = {}, .upper = 1};
    for (std::size_t s = 0; s < source_.secrets(); ++s) {
      const double prior = source_.secret_prior[s];
      Sparse pieces;
      for (const double end : {ranges_[s].first, ranges_[s].second}) {
        for (const auto [length, slope] : envelope(region_, prior, end)) {
          const double cost = prior * length * slope;
          const std::uint32_t piece = add_helper({.leakage = cost});
          pieces.push_back({piece, end > 1 ? -length : length});
          spent.terms.push_back({piece, cost / region_.level});
        }
      }
      add_lift_row(s, pieces, 1, 1, ranges_[s].second);
    }
    if (region_.shape == Shape::kBall) {
      rows.push_back(std::move(spent));
    }
  }

  const Source& source_;
  const Region& region_;
  std::vector<std::pair<double, double>> ranges_;
  std::vector<Sparse> lift_terms_;
};

void add_targets(const Source& source, PolytopeRows& built) {
  std::map<std::uint32_t, Sparse> terms;
  for (std::uint32_t x = 0; x < source.targets.size(); ++x) {
    for (const auto& [t, chance] : source.targets[x]) {
      terms[t].push_back({x, built.scales[x] * chance});
    }
  }
  for (auto& [t, row] : terms) {
    built.rows.push_back({.terms = std::move(row), .is_target = true});
  }
}

}  // namespace

Polytope::Polytope(const Source& source, const Region& region, Fit fit) : inputs(source.inputs()) {
  PolytopeRows built = region.several ? several_rows(source, *region.several, fit)
                                      : PolytopeRows(Builder(source, region));
  add_targets(source, built);
  charges = std::move(built.charges);
  // A trace of an input could be all that an output has of some part, and break its bound.
  noise = region.several ? 1e-12 : noise;
  rows = built.rows.size();
  variables = inputs + built.helpers.size() + rows;
  stride = padded(variables);
  matrix.resize(rows * stride);
  for (auto* vector : {&lower, &upper, &input_scale, &entropy_scale, &leakage}) {
    vector->resize(stride);
  }
  for (std::size_t x = 0; x < inputs; ++x) {
    upper[x] = PolytopeRows::kLooseUpper;
    input_scale[x] = built.scales[x];
    entropy_scale[x] = source.has_target() ? 0 : built.scales[x];
  }
  for (std::size_t h = 0; h < built.helpers.size(); ++h) {
    upper[inputs + h] = built.helpers[h].upper;
    leakage[inputs + h] = built.helpers[h].leakage;
    helper_rows.push_back(built.helpers[h].rows);
  }
  for (std::size_t i = 0; i < rows; ++i) {
    const PolytopeRows::Row& built_row = built.rows[i];
    const std::size_t own = first_row_variable() + i;
    for (const auto& [variable, factor] : built_row.terms) {
      matrix[i * stride + variable] = -factor;
      inputs_only_add = inputs_only_add && (variable >= inputs || factor >= 0);
    }
    matrix[i * stride + own] = 1;
    lower[own] = built_row.lower;
    upper[own] = built_row.upper;
    entropy_scale[own] = built_row.is_target ? 1 : 0;
  }
}

std::vector<double> Polytope::costs_of(const std::vector<double>& input_costs, const Prices& prices,
                                       std::size_t first_limit) const {
  std::vector<double> costs(stride);
  for (std::size_t j = 0; j < first_row_variable(); ++j) {
    costs[j] = j < inputs ? input_costs[j] * input_scale[j] : prices.leakage * leakage[j];
  }
  for (const auto& [variable, limit, amount] : charges) {
    costs[variable] += prices.limits[first_limit + limit] * amount;
  }
  return costs;
}

std::vector<double> Polytope::costs_at(const Prices& prices) const {
  std::vector<double> costs = costs_of(prices.inputs, prices);
  std::transform(costs.data(), costs.data() + inputs, costs.data(), std::negate());
  return costs;
}

std::vector<double> Polytope::point_of(const Sparse& posterior) const {
  std::vector<double> point(stride);
  double* values = &point[first_row_variable()];
  const auto raise = [&](std::size_t variable, double amount) {
    point[variable] = amount;
    for (std::size_t i = 0; i < rows; ++i) {
      values[i] -= row(i)[variable] * amount;
    }
  };
  for (const auto& [x, share] : posterior) {
    raise(x, share / input_scale[x]);
  }
  for (std::size_t h = 0; h < helper_rows.size(); ++h) {
    double needed = 0;
    for (const std::size_t i : helper_rows[h]) {
      needed = std::max(needed, (values[i] - upper[first_row_variable() + i]) / row(i)[inputs + h]);
    }
    raise(inputs + h, needed);
  }
  return point;
}

Sparse Polytope::posterior_of(const std::vector<double>& point) const {
  Sparse posterior;
  for (std::uint32_t x = 0; x < inputs; ++x) {
    if (point[x] > noise) {
      posterior.push_back({x, point[x] * input_scale[x]});
    }
  }
  return normalised(std::move(posterior));
}

}  // namespace leakbound
