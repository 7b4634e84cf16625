#include "solver/search/branching.h"

#include <algorithm>
#include <iterator>
#include <numeric>

#include "base/parallel.h"
#include "solver/search/concave_search.h"

namespace leakbound {
namespace {

constexpr double kLeastDiscount = kClosedGap / 2;
constexpr std::size_t kBatch = 8;
constexpr const char* kStage = "proving the bound";

// The posteriors are divided by their likeliest input, and each part is proven on its own, at the
// price of a discount on that input. Work then goes where it buys the most.
struct Part {
  std::optional<std::size_t> anchor;
  double mass = 1;
  double discount = HUGE_VAL;  // Proven.
  double next = 0;             // To be tried.
  double expected_work = 0;
  double last_work = 0;
  bool open = true;
  Mixture hints{};

  [[nodiscard]] double gain_per_work() const { return mass * (discount - next) / expected_work; }
};

class Prover {
 public:
  Prover(const Source& source, const Polytope& polytope, const Prices& prices, Budget& budget)
      : source_(source), polytope_(polytope), prices_(prices), budget_(budget) {
    if (source.has_target()) {
      parts_.emplace_back();
    } else {
      for (std::size_t x = 0; x < source.inputs(); ++x) {
        parts_.push_back({.anchor = x, .mass = source.mass[x]});
      }
    }
  }

  // Uses at most `share` of the work left after the first discounts. Returns whether it has a
  // bound.
  bool run(double share, bool closing) {
    if (!begin()) {
      return false;
    }
    reserve_ = (1 - share) * budget_.left();
    if (closing) {
      try_to_close();
    }
    deepen();
    return true;
  }

  [[nodiscard]] double total_discount() const {
    return std::accumulate(parts_.begin(), parts_.end(), 0.0, [](double all, const Part& part) {
      return all + part.mass * part.discount;
    });
  }

  [[nodiscard]] bool is_finished() const {
    return std::none_of(parts_.begin(), parts_.end(), [](const Part& part) { return part.open; });
  }

  void collect_hints(Mixture& hints) const {
    for (const Part& part : parts_) {
      std::copy_if(part.hints.begin(), part.hints.end(), std::back_inserter(hints),
                   [](const Sparse& hint) { return !hint.empty(); });
    }
  }

  void renew(std::vector<double>& promised, double share) const {
    for (std::size_t x = 0; x < promised.size(); ++x) {
      promised[x] = share * (promised[x] + parts_[x].discount);
    }
  }

 private:
  [[nodiscard]] double left() const { return budget_.left() - reserve_; }

  // Returns false when the budget ends before every part has a discount.
  bool begin() {
    for (Part& part : parts_) {
      if (budget_.exhausted()) {
        return false;
      }
      ConcaveSearch search(polytope_, prices_, source_.secrets(), part.anchor);
      part.discount = search.first_discount();
      part.last_work = 1 + search.take_work();
      budget_.spend(part.last_work);
      plan(part, false);
    }
    return true;
  }

  void try_to_close() {
    const double allowance = left() * 0.8;
    double spent = 0;
    for (std::size_t first = 0; first < parts_.size() && spent < allowance; first += kBatch) {
      std::vector<Part*> batch;
      for (std::size_t i = first; i < std::min(first + kBatch, parts_.size()); ++i) {
        if (parts_[i].open) {
          batch.push_back(&parts_[i]);
        }
      }
      const double each =
          (allowance - spent) / std::min<double>(3, static_cast<double>(parts_.size()));
      spent += attempt(batch, [&](const Part&) { return std::pair{kLeastDiscount, each}; });
    }
  }

  void deepen() {
    while (!budget_.exhausted()) {
      std::vector<Part*> batch;
      for (Part& part : parts_) {
        if (part.open && part.expected_work < left()) {
          batch.push_back(&part);
        }
      }
      if (batch.empty()) {
        return;
      }
      std::stable_sort(batch.begin(), batch.end(), [](const Part* a, const Part* b) {
        return a->gain_per_work() > b->gain_per_work();
      });
      batch.resize(std::clamp<std::size_t>(batch.size() / 4, 1, kBatch));
      const double most = left() / static_cast<double>(batch.size());
      attempt(batch, [&](const Part& part) {
        return std::pair{part.next, std::min(4 * part.expected_work + 1e5, most + 1e5)};
      });
    }
  }

  static void plan(Part& part, bool is_levelling_off) {
    part.open = part.discount > 1.5 * kLeastDiscount;
    const bool finish = is_levelling_off && part.discount < 0.02;
    part.next = finish ? kLeastDiscount
                       : std::max(part.discount * (is_levelling_off ? 0.4 : 0.7), kLeastDiscount);
    part.expected_work = 3 * part.last_work;
  }

  // `terms` gives the discount to try and the work allowed. Returns the work done.
  template <typename Terms>
  double attempt(const std::vector<Part*>& batch, const Terms& terms) {
    std::vector<double> work(batch.size());
    const double expected =
        std::accumulate(batch.begin(), batch.end(), 0.0,
                        [&](double all, Part* p) { return all + terms(*p).second; });
    // One batch can take most of the budget, which is charged only when it ends.
    std::atomic<double> spent = budget_.spent();
    const auto report = [&, allowed = budget_.spent() + budget_.left()](double more) {
      budget_.control().report(kStage, std::min((spent += more) / allowed, 1.0));
    };
    parallel_for(batch.size(), expected > 4e6 ? budget_.control().threads() : 1,
                 [&](std::size_t i) {
                   Part& part = *batch[i];
                   const auto [discount, allowance] = terms(part);
                   Budget own(budget_.control(), allowance);
                   ConcaveSearch search(polytope_, prices_, source_.secrets(), part.anchor);
                   const auto proven = search.prove(discount, own, report);
                   work[i] = own.spent();
                   const Mixture& met = search.counterexamples();
                   part.hints.insert(part.hints.end(), met.begin(), met.end());
                   if (!proven) {
                     // Aim for less next time, and expect it to cost as much.
                     if (discount == part.next) {
                       part.next = (part.next + part.discount) / 2;
                       part.expected_work = std::max(own.spent(), 2 * part.expected_work);
                     }
                     return;
                   }
                   const bool is_levelling_off = own.spent() < 1.6 * part.last_work;
                   part.discount = std::min(part.discount, *proven);
                   part.last_work = 1 + own.spent();
                   plan(part, is_levelling_off);
                   // A discount that had to be raised is as low as these prices allow.
                   part.open = part.open && *proven <= discount;
                 });
    const double total = std::accumulate(work.begin(), work.end(), 0.0);
    budget_.spend(total);
    budget_.report(kStage);
    return total;
  }

  const Source& source_;
  const Polytope& polytope_;
  const Prices& prices_;
  Budget& budget_;
  double reserve_ = 0;
  std::vector<Part> parts_;
};

}  // namespace

Branching bound_by_branching(const Source& source, const Region& stated, const Prices& prices,
                             bool try_to_close, Budget& budget) {
  constexpr int kMostPasses = 12;
  const Polytope polytope(source, stated);
  Branching result;
  // A discount on one input also helps the proofs for the others, if it is promised beforehand. So
  // each pass starts from a share of the discounts that the last one needed.
  std::vector<double> promised(source.inputs());
  bool has_promises = false;
  for (int pass = 0; pass < kMostPasses && !budget.exhausted(); ++pass) {
    Prices lowered = prices;
    std::transform(prices.inputs.begin(), prices.inputs.end(), promised.begin(),
                   lowered.inputs.begin(), std::minus());
    const bool closing = try_to_close && pass == 0;
    const double share = source.has_target() || pass > 1 ? 1 : closing ? 0.7 : 0.05 + 0.1 * pass;
    Prover prover(source, polytope, lowered, budget);
    if (!prover.run(share, closing)) {
      break;
    }
    const double bound = dual_value(source, stated, lowered) - prover.total_discount();
    prover.collect_hints(result.hints);
    const bool gained = bound > result.uncertainty + 1e-5;
    result.uncertainty = bound > result.uncertainty ? bound : result.uncertainty;
    const bool is_final = prover.is_finished() && (!has_promises || !gained);
    if (is_final || source.has_target() || !std::isfinite(bound)) {
      break;
    }
    has_promises = !prover.is_finished() || dual_value(source, stated, prices) - bound > 0.02;
    prover.renew(promised, has_promises ? 0.45 : 0);
  }
  return result;
}

}  // namespace leakbound
