#include "solver/bounds/branching.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "base/parallel.h"
#include "solver/bounds/concave_search.h"

namespace leakbound {
namespace {

constexpr double kLeastDiscount = kClosedGap / 2;
constexpr std::size_t kBatch = 8;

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
  Prover(const Source& source, const Region& stated, const Prices& prices, Budget& budget)
      : source_(source), polytope_(source, stated), prices_(prices), budget_(budget) {
    if (source.has_target()) {
      parts.emplace_back();
    } else {
      for (std::size_t x = 0; x < source.inputs(); ++x) {
        parts.push_back({.anchor = x, .mass = source.mass[x]});
      }
    }
  }

  // Returns false when the budget ends before every part has a discount.
  bool begin() {
    for (Part& part : parts) {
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
    const double allowance = budget_.left() / 2;
    double spent = 0;
    for (std::size_t first = 0; first < parts.size() && spent < allowance; first += kBatch) {
      std::vector<Part*> batch;
      for (std::size_t i = first; i < std::min(first + kBatch, parts.size()); ++i) {
        if (parts[i].open) {
          batch.push_back(&parts[i]);
        }
      }
      const double each =
          (allowance - spent) / std::min<double>(3, static_cast<double>(parts.size()));
      spent += attempt(batch, [&](const Part&) { return std::pair{kLeastDiscount, each}; });
    }
  }

  void deepen() {
    while (!budget_.exhausted()) {
      std::vector<Part*> batch;
      for (Part& part : parts) {
        if (part.open && part.expected_work < budget_.left()) {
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
      const double most = budget_.left() / static_cast<double>(batch.size());
      attempt(batch, [&](const Part& part) {
        return std::pair{part.next, std::min(4 * part.expected_work + 1e5, most + 1e5)};
      });
    }
  }

  std::vector<Part> parts;

 private:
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
    parallel_for(batch.size(), expected > 4e6 ? budget_.control().threads() : 1,
                 [&](std::size_t i) {
                   Part& part = *batch[i];
                   const auto [discount, allowance] = terms(part);
                   Budget own(budget_.control(), allowance);
                   ConcaveSearch search(polytope_, prices_, source_.secrets(), part.anchor);
                   const auto proven = search.prove(discount, own);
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
    budget_.report("proving the bound");
    return total;
  }

  const Source& source_;
  Polytope polytope_;
  const Prices& prices_;
  Budget& budget_;
};

}  // namespace

Branching bound_by_branching(const Source& source, const Region& stated, const Prices& prices,
                             bool try_to_close, Budget& budget) {
  Prover prover(source, stated, prices, budget);
  if (!prover.begin()) {
    return {};
  }
  if (try_to_close) {
    prover.try_to_close();
  }
  prover.deepen();
  Branching result{.uncertainty = dual_value(source, stated, prices), .hints = {}};
  for (const Part& part : prover.parts) {
    result.uncertainty -= part.mass * part.discount;
    std::copy_if(part.hints.begin(), part.hints.end(), std::back_inserter(result.hints),
                 [](const Sparse& hint) { return !hint.empty(); });
  }
  result.uncertainty = result.uncertainty > 0 ? result.uncertainty : 0;
  return result;
}

}  // namespace leakbound
