#include <algorithm>
#include <bit>
#include <cmath>
#include <set>
#include <span>

#include "methods/representation/functions.h"
#include "methods/representation/outputs.h"

namespace leakbound::representation {
namespace {

// What is left of a probability below this is its rounding error.
constexpr long double kUsedUp = 1e-15L;
// Outputs for less than this would be too rare for integer weights to keep them independent of S.
constexpr long double kDust = 1e-11L;
// How many candidates all the choices may look at together, and how many each always may.
constexpr std::size_t kCandidatesInAll = 2'000'000'000;
constexpr std::size_t kLeastCandidates = 64;

using Word = std::uint64_t;
constexpr std::uint32_t kWordBits = 64;

// What remains of each P(y|s). Subtracting a function with all the weight that fits uses up at
// least one entry, so there are never more functions than Lemma 1 allows.
class Remainder {
 public:
  explicit Remainder(const Joint& joint)
      : joint_(joint),
        words_((joint.rows.size() + kWordBits - 1) / kWordBits),
        candidates_(
            std::max(kCandidatesInAll / joint.cells / joint.secrets.size(), kLeastCandidates)),
        left_(joint.rows.size()),
        first_left_(joint.rows.size()),
        everyone_(words_),
        holders_(joint.columns.size() * words_) {
    for (const std::uint32_t s : joint.secrets) {
      long double total = 0;
      for (const auto& [y, share] : joint.rows[s]) {
        total += share;
        holders_[y * words_ + s / kWordBits] |= bit(s);
      }
      for (const Entry& entry : joint.rows[s]) {
        left_[s].push_back(entry.value / total);
      }
      everyone_[s / kWordBits] |= bit(s);
    }
    for (std::uint32_t y = 0; y < joint.columns.size(); ++y) {
      by_reach_.insert(rank_of(y));
    }
  }

  [[nodiscard]] bool is_empty() const { return total_left_ < kDust || has_empty_row_; }
  [[nodiscard]] double total_left() const { return static_cast<double>(total_left_); }

  /// Again and again gives out the value that suits the most mass of the secrets still waiting.
  [[nodiscard]] Function widest_function() const {
    Function function(joint_.rows.size());
    std::vector<Word> waiting = everyone_;
    for (const std::uint32_t s : joint_.secrets) {
      while ((waiting[s / kWordBits] & bit(s)) != 0) {
        const std::uint32_t y = widest_value(waiting, joint_.rows[s][first_left_[s]].index);
        for_each_holder(y, waiting, [&](std::uint32_t holder) {
          function[holder] = y;
          waiting[holder / kWordBits] &= ~bit(holder);
        });
      }
    }
    return function;
  }

  /// The winners of a new race, in which each value runs at the rate of what is left of it.
  [[nodiscard]] Function raced_function(Race& race) const {
    race.start();
    Function function(joint_.rows.size());
    for (const std::uint32_t s : joint_.secrets) {
      long double fastest = 0;
      for (std::size_t place = first_left_[s]; place < left_[s].size(); ++place) {
        const std::uint32_t y = joint_.rows[s][place].index;
        if (const long double speed = left_[s][place] * race.swiftness(y); speed > fastest) {
          fastest = speed;
          function[s] = y;
        }
      }
    }
    return function;
  }

  /// Returns the weight taken, which is `most` if that much is left.
  double subtract(const Function& function, long double most) {
    std::vector<std::size_t> places(function.size());
    for (const std::uint32_t s : joint_.secrets) {
      const Sparse& row = joint_.rows[s];
      places[s] = std::lower_bound(row.begin(), row.end(), Entry{function[s], 0}) - row.begin();
      most = std::min(most, left_[s][places[s]]);
    }
    if (most <= 0) {
      return 0;
    }
    for (const std::uint32_t s : joint_.secrets) {
      left_[s][places[s]] -= most;
      if (left_[s][places[s]] <= kUsedUp) {
        use_up(s, places[s]);
      }
    }
    total_left_ -= most;
    return static_cast<double>(most);
  }

 private:
  static Word bit(std::uint32_t s) { return Word{1} << (s % kWordBits); }

  template <typename Visit>
  void for_each_holder(std::uint32_t y, std::span<const Word> among, Visit visit) const {
    for (std::uint32_t w = 0; w < words_; ++w) {
      for (Word word = holders_[y * words_ + w] & among[w]; word != 0; word &= word - 1) {
        visit(w * kWordBits + std::countr_zero(word));
      }
    }
  }

  [[nodiscard]] double reach(std::uint32_t y, std::span<const Word> among) const {
    double mass = 0;
    for_each_holder(y, among, [&](std::uint32_t s) { mass += joint_.secret_prior[s]; });
    return mass;
  }

  [[nodiscard]] std::pair<double, std::uint32_t> rank_of(std::uint32_t y) const {
    return {-reach(y, everyone_), y};
  }

  // A value's reach among all secrets bounds its reach among some, so the search can stop early.
  // `fallback` suits a waiting secret, which ensures progress when no candidate does.
  [[nodiscard]] std::uint32_t widest_value(std::span<const Word> waiting,
                                           std::uint32_t fallback) const {
    std::uint32_t best = fallback;
    double most = reach(fallback, waiting);
    auto next = by_reach_.begin();
    for (std::size_t seen = 0; seen < candidates_ && next != by_reach_.end() && -next->first > most;
         ++seen, ++next) {
      const double mass = reach(next->second, waiting);
      best = mass > most ? next->second : best;
      most = std::max(most, mass);
    }
    return best;
  }

  void use_up(std::uint32_t s, std::size_t place) {
    const std::uint32_t y = joint_.rows[s][place].index;
    left_[s][place] = 0;
    by_reach_.erase(rank_of(y));
    holders_[y * words_ + s / kWordBits] &= ~bit(s);
    by_reach_.insert(rank_of(y));
    while (first_left_[s] < left_[s].size() && left_[s][first_left_[s]] == 0) {
      ++first_left_[s];
    }
    has_empty_row_ = has_empty_row_ || first_left_[s] == left_[s].size();
  }

  const Joint& joint_;
  std::size_t words_;
  std::size_t candidates_;
  std::vector<std::vector<long double>> left_;  // Parallel to the joint's rows.
  std::vector<std::size_t> first_left_;
  std::vector<Word> everyone_;
  std::vector<Word> holders_;  // For each y, the secrets that have some of it left.
  std::set<std::pair<double, std::uint32_t>> by_reach_;
  long double total_left_ = 1;
  bool has_empty_row_ = false;
};

// Moves as much of `function` as is left, up to `most`, from the remainder to the result.
void peel_off(Function function, double most, Remainder& remainder, Representation& result) {
  const double weight = remainder.subtract(function, most);
  if (weight > 0) {
    require_room(result.weights.size() + 1, function.size());
    result.functions.push_back(std::move(function));
    result.weights.push_back(weight);
  }
}

void peel_the_rest(Remainder& remainder, Representation& result) {
  while (!remainder.is_empty()) {
    peel_off(remainder.widest_function(), 1, remainder, result);
  }
}

}  // namespace

Representation by_peeling(const Joint& joint, const Representation& start) {
  Remainder remainder(joint);
  Representation result;
  for (std::size_t u = 0; u < start.functions.size(); ++u) {
    peel_off(start.functions[u], start.weights[u], remainder, result);
  }
  peel_the_rest(remainder, result);
  return result;
}

RacedRemainder by_racing_the_remainder(const Joint& joint, Race& race, Budget& budget) {
  constexpr double kMostHeats = 32;
  constexpr double kShareForHeats = 0.25;
  // Taking all of a function that fits makes the rows of the remainder differ more than those of
  // P(Y|S), so later races do worse. Choosing the best of several heats makes up for that.
  const double work = race.work(joint.cells);
  const double affordable =
      kShareForHeats * budget.left() / work / static_cast<double>(joint.cells);
  const int heats = static_cast<int>(std::clamp(affordable, 1.0, kMostHeats));
  const Sparse prior = to_sparse(joint.secret_prior);
  std::vector<double> masses(joint.columns.size());
  Remainder remainder(joint);
  RacedRemainder result;
  while (!remainder.is_empty() && !budget.exhausted()) {
    Function best;
    double least_nats = HUGE_VAL;
    for (int heat = 0; heat < heats; ++heat) {
      Function function = remainder.raced_function(race);
      if (const double nats = entropy_of_image(function, prior, masses); nats < least_nats) {
        least_nats = nats;
        best = std::move(function);
      }
    }
    peel_off(std::move(best), 1, remainder, result.representation);
    budget.spend(heats * work);
    budget.report("running races");
  }
  result.unraced_share = remainder.is_empty() ? 0 : remainder.total_left();
  peel_the_rest(remainder, result.representation);
  return result;
}

}  // namespace leakbound::representation
