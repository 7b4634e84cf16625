#include "solver/pricers/smooth_search.h"

#include <algorithm>
#include <array>

#include "solver/pricers/polish.h"

namespace leakbound {
namespace {

// Gives `input` this share of a posterior, and the rest to one of the bases.
struct SmoothMove {
  double estimate;
  std::size_t base;
  std::uint32_t input;
  double share;
};

// The posterior itself, and the posterior without each of a few of its inputs.
struct Base {
  Sparse posterior;
  double freed = 0;
};

std::vector<Base> bases_of(const Sparse& posterior, SearchRandom& random) {
  constexpr std::size_t kMostSwaps = 6;
  std::vector<Base> bases{{posterior}};
  const std::size_t size = posterior.size();
  for (std::size_t k = 0; size > 1 && k < std::min(size, kMostSwaps); ++k) {
    const std::size_t dropped = size > kMostSwaps ? random.below(size) : k;
    Sparse rest = posterior;
    rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(dropped));
    bases.push_back({normalised(std::move(rest)), posterior[dropped].value});
  }
  return bases;
}

// Estimates the reduced cost after each move, with the divergence as a quadratic penalty.
class Estimator {
 public:
  Estimator(const Source& source, const Region& region, const Prices& prices, const Polished& here)
      : source_(source),
        prices_(prices),
        square_(source.secrets()),
        linear_(source.secrets()),
        own_linear_(source.inputs()),
        own_square_(source.inputs()) {
    // Near a lift of zero the model would forbid the very moves that mend it.
    constexpr double kLeastLift = 0.3;
    const std::vector<double> lifts = lifts_of(source, here.candidate.posterior);
    const bool is_ball = region.shape == Region::Shape::kBall;
    // Inside the ball its multiplier is zero, but leaving it still has a cost.
    const double weight = is_ball ? std::max(here.multiplier, 0.03 / region.level) : prices.leakage;
    for (std::size_t s = 0; s < lifts.size(); ++s) {
      const double lift = std::max(lifts[s], kLeastLift);
      const double scale = weight * source.secret_prior[s];
      square_[s] = scale * region.divergence.curvature(lift) / 2;
      linear_[s] = scale * region.divergence.slope(lift) - 2 * square_[s] * lift;
    }
    for (std::size_t x = 0; x < source.inputs(); ++x) {
      own_linear_[x] = -prices.inputs[x];
      for (const auto& [s, lift] : source.lifts[x]) {
        own_linear_[x] += linear_[s] * lift;
        own_square_[x] += square_[s] * lift * lift;
      }
    }
  }

  /// Appends the best move for each input outside `taken`.
  void add_moves(const Base& base, std::size_t index, const std::vector<bool>& taken,
                 std::vector<SmoothMove>& moves) const {
    std::vector<double> cross = lifts_of(source_, base.posterior);
    double base_linear = -dot(base.posterior, prices_.inputs);
    double base_square = 0;
    for (std::size_t s = 0; s < cross.size(); ++s) {
      base_linear += linear_[s] * cross[s];
      base_square += square_[s] * cross[s] * cross[s];
      cross[s] *= 2 * square_[s];
    }
    const Sparse targets = targets_of(source_, base.posterior);
    const double base_entropy = entropy(targets);
    const std::array shares = base.freed > 0
                                  ? std::array{base.freed * 0.4, base.freed * 0.7, base.freed,
                                               std::min(base.freed * 1.5, (1 + base.freed) / 2)}
                                  : std::array{0.01, 0.04, 0.12, 0.3};
    std::array<double, 4> fixed{};
    for (std::size_t k = 0; k < shares.size(); ++k) {
      const double rest = 1 - shares[k];
      fixed[k] = entropy_term(rest) + entropy_term(shares[k]) +
                 rest * (base_entropy + base_linear + rest * base_square);
    }
    for (std::uint32_t x = 0; x < source_.inputs(); ++x) {
      if (taken[x]) {
        continue;
      }
      const double mixed = dot(source_.lifts[x], cross);
      SmoothMove best{HUGE_VAL, index, x, shares[0]};
      for (std::size_t k = 0; k < shares.size(); ++k) {
        const double t = shares[k];
        const double estimate = fixed[k] +
                                t * (own_linear_[x] + t * own_square_[x] + (1 - t) * mixed) +
                                (source_.has_target() ? target_correction(targets, x, t) : 0);
        best = estimate < best.estimate ? SmoothMove{estimate, index, x, t} : best;
      }
      moves.push_back(best);
    }
  }

 private:
  // The entropy so far treats the input as one new value; this spreads it over the target's.
  [[nodiscard]] double target_correction(const Sparse& targets, std::uint32_t x,
                                         double share) const {
    double change = -entropy_term(share);
    for (const auto& [t, chance] : source_.targets[x]) {
      const auto held = std::lower_bound(targets.begin(), targets.end(), Entry{t, 0});
      const double before =
          held != targets.end() && held->index == t ? (1 - share) * held->value : 0;
      change += entropy_term(before + share * chance) - entropy_term(before);
    }
    return change;
  }

  const Source& source_;
  const Prices& prices_;
  std::vector<double> square_;
  std::vector<double> linear_;
  std::vector<double> own_linear_;
  std::vector<double> own_square_;
};

class Walk {
 public:
  Walk(const Source& source, const Regions& regions, const Prices& prices, SearchRandom& random)
      : source_(source), regions_(regions), prices_(prices), random_(random) {}

  std::optional<Polished> polished(Sparse start) {
    return polish(source_, regions_, prices_, std::move(start), work_);
  }

  /// Takes up to `steps` steps, each the best of the `tries` most promising moves once polished.
  Polished settled(Polished here, std::size_t tries, int steps) {
    for (bool moved = true; moved && steps > 0; --steps) {
      const std::vector<Base> bases = bases_of(here.candidate.posterior, random_);
      std::vector<SmoothMove> moves = moves_from(here, bases);
      const auto last = moves.begin() + static_cast<std::ptrdiff_t>(std::min(tries, moves.size()));
      std::partial_sort(
          moves.begin(), last, moves.end(),
          [](const SmoothMove& a, const SmoothMove& b) { return a.estimate < b.estimate; });
      moved = false;
      for (auto move = moves.begin(); move != last; ++move) {
        auto next = polished(added(scaled(bases[move->base].posterior, 1 - move->share),
                                   {{move->input, move->share}}));
        if (next && next->candidate.reduced_cost < here.candidate.reduced_cost - 1e-6) {
          here = std::move(*next);
          moved = true;
        }
      }
    }
    return here;
  }

  [[nodiscard]] double work() const { return work_; }

 private:
  std::vector<SmoothMove> moves_from(const Polished& here, const std::vector<Base>& bases) {
    const Estimator estimator(source_, regions_.aimed, prices_, here);
    std::vector<bool> taken(source_.inputs());
    for (const auto& entry : here.candidate.posterior) {
      taken[entry.index] = true;
    }
    std::vector<SmoothMove> moves;
    moves.reserve(bases.size() * source_.inputs());
    for (std::size_t b = 0; b < bases.size(); ++b) {
      estimator.add_moves(bases[b], b, taken, moves);
    }
    for (std::size_t x = 0; x < source_.inputs(); ++x) {
      const std::size_t targets = source_.has_target() ? source_.targets[x].size() + 1 : 0;
      work_ += static_cast<double>(bases.size() * (15 + source_.lifts[x].size() + 50 * targets));
    }
    return moves;
  }

  const Source& source_;
  const Regions& regions_;
  const Prices& prices_;
  SearchRandom& random_;
  double work_ = 0;
};

}  // namespace

double SmoothSearch::search(const Prices& prices, const Prices* detour, const Sparse& start,
                            SearchRandom& random, std::vector<Candidate>& found) const {
  double work = 0;
  Sparse from = start;
  if (detour != nullptr) {
    Walk away(source_, regions_, *detour, random);
    if (const auto there = away.polished(start)) {
      from = away.settled(*there, 2, 2).candidate.posterior;
    }
    work = away.work();
  }
  Walk walk(source_, regions_, prices, random);
  if (const auto here = walk.polished(from)) {
    found.push_back(here->candidate);
    found.push_back(walk.settled(*here, 4, 10).candidate);
  }
  return work + walk.work();
}

}  // namespace leakbound
