// Within one part, an output has the chance m = sum over s of P(s) L(s), where each L(s) is linear
// in the posterior, and the lifts L(s) / m. Multiplying a demand on those lifts by m makes it
// linear too. A smooth divergence is replaced by straight pieces, which are its chords or its
// tangents.

#include <algorithm>
#include <cmath>

#include "solver/polytope/rows.h"
#include "solver/regions/several.h"

namespace leakbound {
namespace {

/// The line `slope` * lift + `height`.
struct Piece {
  double slope;
  double height;
};

/// Straight pieces for a smooth divergence, on the way from a lift of 1 to `end`. They are shortest
/// near 1, where most lifts lie.
void add_pieces(const Region& region, double end, std::size_t count, Polytope::Fit fit,
                std::vector<Piece>& pieces) {
  const Divergence& divergence = region.divergence;
  const double reach = std::abs(end - 1);
  if (!(reach > 0)) {
    return;
  }
  const double typical = std::sqrt(2 * region.level / divergence.curvature(1));
  const double first = std::min(0.3 * typical, reach / static_cast<double>(count));
  double from = 1;
  for (std::size_t k = 0; k < count; ++k) {
    const double way = static_cast<double>(k) / static_cast<double>(count - 1);
    const double to =
        k + 1 == count ? end : 1 + std::copysign(first * std::pow(reach / first, way), end - 1);
    const double touch = fit == Polytope::Fit::kInside ? to : (from + to) / 2;
    const double slope = fit == Polytope::Fit::kInside
                             ? (divergence.value(to) - divergence.value(from)) / (to - from)
                             : divergence.slope(touch);
    if (std::isfinite(slope)) {
      pieces.push_back({slope, divergence.value(touch) - slope * touch});
    }
    from = to;
  }
}

class SeveralBuilder {
 public:
  SeveralBuilder(const Source& source, const Several& several, Polytope::Fit fit)
      : inputs_(source.inputs()), fit_(fit), lifts_(source.secrets(), Form(inputs_)) {
    constexpr std::size_t kMostPieceRows = 300;
    for (std::size_t x = 0; x < inputs_; ++x) {
      for (const auto& [place, lift] : source.lifts[x]) {
        lifts_[place][x] = lift;
      }
    }
    pieces_ = std::clamp<std::size_t>(kMostPieceRows / (2 * source.secrets()), 2, 8);
    scale_inputs(several);
    built_.rows.push_back({to_sparse(built_.scales), 1, 1});
    for (const Several::Part& part : several.parts) {
      add_part(part);
    }
  }

  PolytopeRows take() && { return std::move(built_); }

 private:
  /// A linear function of the posterior.
  using Form = std::vector<double>;
  using Part = Several::Part;

  /// An input can have only so large a share of an output before some lift is too high.
  void scale_inputs(const Several& several) {
    built_.scales.assign(inputs_, 1);
    for (const Part& part : several.parts) {
      for (std::size_t s = 0; part.is_whole_table && s < part.prior.size(); ++s) {
        const double most = part.region.lift_range(part.prior[s]).second;
        for (std::size_t x = 0; x < inputs_; ++x) {
          built_.scales[x] =
              std::min(built_.scales[x], most / std::max(lifts_[part.places[s]][x], most));
        }
      }
    }
  }

  /// `slope` * L(s) + `height` * m
  [[nodiscard]] Form form_of(const Part& part, std::size_t s, Piece piece) const {
    Form form(inputs_);
    for (std::size_t x = 0; x < inputs_; ++x) {
      form[x] = piece.slope * part.earlier_chances[s] * lifts_[part.places[s]][x] +
                piece.height * chance_[x];
    }
    return form;
  }

  /// form + `helpers` <= 0, or with `is_exact` equal to it.
  void add_row(const Form& form, Sparse helpers = {}, bool is_exact = false) {
    double size = 0;
    double least = std::min(std::ranges::min(form), 0.0);
    Sparse terms = std::move(helpers);
    for (const Entry& helper : terms) {
      least += PolytopeRows::kLooseUpper * std::min(helper.value, 0.0);
    }
    for (std::uint32_t x = 0; x < inputs_; ++x) {
      if (form[x] != 0) {
        terms.push_back({x, form[x] * built_.scales[x]});
      }
    }
    for (const Entry& term : terms) {
      size = std::max(size, std::abs(term.value));
    }
    size = size > 0 ? size : 1;
    built_.rows.push_back({scaled(std::move(terms), 1 / size), is_exact ? 0 : least / size - 1, 0});
  }

  /// A helper that is at least each of `forms`, and at least zero. Returns it with its unit, which
  /// is the most that it can need to be.
  Entry add_greatest(const std::vector<Form>& forms, double most = HUGE_VAL) {
    double unit = 0;
    for (const Form& form : forms) {
      unit = std::max(unit, std::min(std::ranges::max(form), most));
    }
    const Entry helper{static_cast<std::uint32_t>(inputs_ + built_.helpers.size()),
                       unit > 0 ? unit : 1};
    built_.helpers.push_back({.upper = PolytopeRows::kLooseUpper});
    for (const Form& form : forms) {
      built_.helpers.back().rows.push_back(built_.rows.size());
      add_row(form, {{helper.index, -helper.value}});
    }
    return helper;
  }

  void add_range(const Part& part, std::size_t s, double lowest, double highest) {
    if (lowest == highest) {
      add_row(form_of(part, s, {1, -highest}), {}, true);
      return;
    }
    if (lowest > 0) {
      add_row(form_of(part, s, {-1, lowest}));
    }
    if (highest * part.prior[s] < 1) {
      add_row(form_of(part, s, {1, -highest}));
    }
  }

  void add_ratio(const Part& part) {
    std::vector<Form> lifts;
    lifts.reserve(part.prior.size());
    for (std::size_t s = 0; s < part.prior.size(); ++s) {
      lifts.push_back(form_of(part, s, {1, 0}));
    }
    const Entry top = add_greatest(lifts, part.is_whole_table ? 1 / part.region.lowest : HUGE_VAL);
    for (std::size_t s = 0; s < part.prior.size(); ++s) {
      add_row(form_of(part, s, {-1, 0}), {{top.index, top.value * part.region.lowest}});
    }
  }

  void add_pairs(const Part& part) {
    std::uint32_t limit = part.first_limit;
    for (std::size_t s = 1; s < part.prior.size(); ++s) {
      for (std::size_t other = 0; other < s; ++other) {
        Form difference = form_of(part, s, {1, 0});
        std::ranges::transform(difference, form_of(part, other, {1, 0}), difference.begin(),
                               std::minus());
        const Entry rise = add_greatest({difference});
        built_.charges.push_back({rise.index, limit++, part.share * rise.value});
      }
    }
  }

  /// Helpers that add up to m times the divergence.
  Sparse add_divergence(const Part& part) {
    const Region& region = part.region;
    const bool is_ball = region.shape == Region::Shape::kBall;
    Sparse total;
    for (std::size_t s = 0; s < part.prior.size(); ++s) {
      // Under "l1" the rises and the falls balance, so twice the rises will do.
      std::vector<Piece> pieces{{2, -2}};
      if (region.divergence.is_smooth()) {
        const auto [lowest, highest] = region.lift_range(part.prior[s]);
        pieces.clear();
        add_pieces(region, lowest, pieces_, fit_, pieces);
        add_pieces(region, highest, pieces_, fit_, pieces);
        if (is_ball) {
          add_range(part, s, lowest, highest);
        }
      }
      std::vector<Form> forms;
      forms.reserve(pieces.size());
      for (const Piece piece : pieces) {
        forms.push_back(form_of(part, s, piece));
      }
      const Entry helper = add_greatest(
          forms, is_ball ? region.level / part.prior[s] * std::ranges::max(chance_) : HUGE_VAL);
      total.push_back({helper.index, part.prior[s] * helper.value});
    }
    return total;
  }

  void add_part(const Part& part) {
    using enum Region::Shape;
    const Region& region = part.region;
    chance_.assign(inputs_, 0);
    for (std::size_t s = 0; s < part.prior.size(); ++s) {
      for (std::size_t x = 0; x < inputs_; ++x) {
        chance_[x] += part.prior[s] * part.earlier_chances[s] * lifts_[part.places[s]][x];
      }
    }
    if (region.is_per_output() && part.prior.size() == 2) {
      // Any convex set of posteriors over two values is a range of one lift.
      const std::size_t rarer = part.prior[0] <= part.prior[1] ? 0 : 1;
      const auto [lowest, highest] = region.lift_range(part.prior[rarer]);
      add_range(part, rarer, lowest, highest);
    } else if (region.shape == kBox) {
      for (std::size_t s = 0; s < part.prior.size(); ++s) {
        add_range(part, s, region.lowest, region.highest);
      }
    } else if (region.shape == kRatio) {
      add_ratio(part);
    } else if (region.shape == kPairs) {
      add_pairs(part);
    } else if (region.shape == kBall) {
      Sparse divergence = add_divergence(part);
      add_row(form_of(part, 0, {0, -region.level}), std::move(divergence));
    } else {
      for (const auto& [helper, amount] : add_divergence(part)) {
        built_.charges.push_back({helper, part.first_limit, part.share * amount});
      }
    }
  }

  std::size_t inputs_;
  Polytope::Fit fit_;
  /// On each side of 1.
  std::size_t pieces_ = 0;
  std::vector<Form> lifts_;
  /// m, for the part in hand.
  Form chance_;
  PolytopeRows built_;
};

}  // namespace

PolytopeRows several_rows(const Source& source, const Several& several, Polytope::Fit fit) {
  return SeveralBuilder(source, several, fit).take();
}

}  // namespace leakbound
