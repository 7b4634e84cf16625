#include "release/draw/sampler.h"

#include <gmpxx.h>
#include <mpfr.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "base/real.h"

namespace leakbound {

// A power of two of buckets divides the denominator, so nothing is ever rounded.
Sampler::Sampler(const KernelRow& row)
    : buckets_(std::bit_ceil(row.outputs.size())),
      bucket_bits_(std::countr_zero(kKernelDenominator / buckets_.size())) {
  const std::uint64_t capacity = std::uint64_t{1} << bucket_bits_;
  std::vector<std::uint64_t> unplaced = row.weights;
  unplaced.resize(buckets_.size());
  std::vector<std::uint32_t> outputs = row.outputs;
  outputs.resize(buckets_.size(), outputs.front());

  std::vector<std::size_t> light;
  std::vector<std::size_t> heavy;
  for (std::size_t i = 0; i < buckets_.size(); ++i) {
    buckets_[i] = {i * capacity, {outputs[i], outputs[i]}};
    (unplaced[i] < capacity ? light : heavy).push_back(i);
  }
  // The open buckets average exactly `capacity`. So a light one always finds a heavy one to fill
  // it, and those left at the end are full.
  while (!light.empty()) {
    const std::size_t filled = light.back();
    const std::size_t donor = heavy.back();
    light.pop_back();
    buckets_[filled].boundary += unplaced[filled];
    buckets_[filled].outputs[1] = outputs[donor];
    unplaced[donor] -= capacity - unplaced[filled];
    if (unplaced[donor] < capacity) {
      heavy.pop_back();
      light.push_back(donor);
    }
  }
}

Urn::Urn(const std::vector<std::uint64_t>& counts) : sums_(2 * std::bit_ceil(counts.size())) {
  std::ranges::copy(counts, sums_.begin() + std::ssize(sums_) / 2);
  for (std::size_t node = sums_.size() / 2 - 1; node > 0; --node) {
    sums_[node] = sums_[2 * node] + sums_[2 * node + 1];
  }
}

std::size_t Urn::take(RandomStream& random) {
  const std::size_t leaves = sums_.size() / 2;
  std::uint64_t item = random.below(sums_[1]--);
  std::size_t node = 1;
  while (node < leaves) {
    // Arithmetic, since a branch here would be mispredicted half the time.
    const std::uint64_t left = sums_[2 * node];
    const auto goes_right = static_cast<std::uint64_t>(item >= left);
    item -= goes_right * left;
    node = 2 * node + goes_right;
    --sums_[node];
  }
  return node - leaves;
}

// Each row has a uniform 52-bit value, and each weight owns a run of values. The values are
// revealed one bit at a time, for all rows together: a fair binomial says how many lie in the lower
// half of a range. A range within one run needs no more bits.
std::vector<std::uint64_t> draw_multinomial(std::uint64_t rows,
                                            const std::vector<std::uint64_t>& weights,
                                            RandomStream& random) {
  struct Range {
    std::uint64_t first;
    std::uint64_t size;
    std::uint64_t rows;
  };
  std::vector<std::uint64_t> run_ends(weights.size());
  std::partial_sum(weights.begin(), weights.end(), run_ends.begin());
  std::vector<std::uint64_t> drawn(weights.size());
  std::vector<Range> open = {{0, kKernelDenominator, rows}};
  while (!open.empty()) {
    const Range range = open.back();
    open.pop_back();
    const auto run_end = std::upper_bound(run_ends.begin(), run_ends.end(), range.first);
    if (range.rows == 0 || range.first + range.size <= *run_end) {
      drawn[run_end - run_ends.begin()] += range.rows;
      continue;
    }
    const std::uint64_t half = range.size / 2;
    const std::uint64_t lower = draw_heads(range.rows, random);
    open.push_back({range.first, half, lower});
    open.push_back({range.first + half, half, range.rows - lower});
  }
  return drawn;
}

// For 2m tosses, m + k heads have a probability proportional to
//
//     r(k) = C(2m, m + k) / C(2m, m) = product over i from 1 to |k| of (m - i + 1) / (m + i).
//
// Applying x / (1 + x) <= ln(1 + x) <= x to each factor gives, for 0 <= k <= m,
//
//     k^2 / (m + k)  <=  -ln r(k)  <=  k^2 / (m - k + 1).                                     (*)
//
// Take w >= sqrt(m) and m >= 16. Then (*) gives r(k) <= 2^-j for all k >= j w: at j = 1 the left
// side is at least 16 / 20 > ln 2, and from j = 2 on it is at least j^2 / 2 > j ln 2. So a
// staircase with steps of width w, each half as high as the last, lies above r. A point under it is
// proposed and is accepted with probability r(k) 2^j, which happens about four times in nine.
namespace {

constexpr unsigned kWordBits = 64;
static_assert(sizeof(unsigned long) == sizeof(std::uint64_t), "GMP must take 64-bit integers");

std::uint64_t count_random_bits(std::uint64_t bits, RandomStream& random) {
  std::uint64_t ones = 0;
  for (; bits >= kWordBits; bits -= kWordBits) {
    ones += std::popcount(random.next());
  }
  return bits == 0 ? ones : ones + std::popcount(random.next() >> (kWordBits - bits));
}

std::uint64_t uniform_below(std::uint64_t bound, RandomStream& random) {
  const std::uint64_t mask = std::bit_ceil(bound) - 1;
  std::uint64_t value = random.next() & mask;
  while (value >= bound) {
    value = random.next() & mask;
  }
  return value;
}

/// Sets `bound` below ln r(k) for MPFR_RNDD, and above it for MPFR_RNDU.
using LogRatioBound = void (*)(Real& bound, std::uint64_t m, std::uint64_t k, mpfr_rnd_t side);

/// By (*). Cheap, and too loose to decide only about once in sqrt(m) times.
void bound_by_squeeze(Real& bound, std::uint64_t m, std::uint64_t k, mpfr_rnd_t side) {
  // The precision holds k exactly, and each later step rounds toward `side`.
  mpfr_set_ui(bound.get(), k, side);
  mpfr_neg(bound.get(), bound.get(), side);
  mpfr_mul_ui(bound.get(), bound.get(), k, side);
  mpfr_div_ui(bound.get(), bound.get(), side == MPFR_RNDD ? m - k + 1 : m + k, side);
}

/// By ln r(k) = 2 ln m! - ln (m + k)! - ln (m - k)!, as tight as the precision allows.
void bound_by_factorials(Real& bound, std::uint64_t m, std::uint64_t k, mpfr_rnd_t side) {
  Real term(mpfr_get_prec(bound.get()));
  const auto log_factorial = [&](std::uint64_t n, mpfr_rnd_t rounding) {
    mpfr_set_ui(term.get(), n + 1, rounding);
    mpfr_lngamma(term.get(), term.get(), rounding);
    return term.get();
  };
  const mpfr_rnd_t other_side = side == MPFR_RNDD ? MPFR_RNDU : MPFR_RNDD;
  mpfr_mul_2ui(bound.get(), log_factorial(m, side), 1, side);
  mpfr_sub(bound.get(), bound.get(), log_factorial(m + k, other_side), side);
  mpfr_sub(bound.get(), bound.get(), log_factorial(m - k, other_side), side);
}

/// True with probability exactly r(k) 2^step. It compares that with a uniform real number, and
/// takes more digits of both until the order is certain.
bool accept(std::uint64_t m, std::uint64_t k, std::uint64_t step, RandomStream& random) {
  // The uniform number lies in [digits, digits + 1) / 2^bits.
  mpz_class digits;
  LogRatioBound bound_log_ratio = bound_by_squeeze;
  for (unsigned bits = kWordBits;; bits += kWordBits) {
    digits = (digits << kWordBits) + random.next();
    Real bound(bits);
    const auto compare_bound = [&](mpfr_rnd_t side, const mpz_class& other) {
      bound_log_ratio(bound, m, k, side);
      mpfr_exp(bound.get(), bound.get(), side);
      mpfr_mul_2ui(bound.get(), bound.get(), step + bits, side);
      return mpfr_cmp_z(bound.get(), other.get_mpz_t());
    };
    if (compare_bound(MPFR_RNDU, digits) <= 0) {
      return false;
    }
    if (compare_bound(MPFR_RNDD, digits + 1) >= 0) {
      return true;
    }
    bound_log_ratio = bound_by_factorials;
  }
}

}  // namespace

std::uint64_t draw_heads_by_rejection(std::uint64_t tosses, RandomStream& random) {
  const std::uint64_t m = tosses / 2;
  // Adding two covers both the truncation and the rounding of the root.
  const std::uint64_t width = static_cast<std::uint64_t>(std::sqrt(static_cast<double>(m))) + 2;
  for (;;) {
    std::uint64_t step = 0;
    while (step * width <= m && count_random_bits(1, random) == 1) {
      ++step;
    }
    const std::uint64_t k = step * width + uniform_below(width, random);
    const bool below = count_random_bits(1, random) == 1;
    // Zero would otherwise be proposed from both sides.
    if (k <= m && (k > 0 || !below) && accept(m, k, step, random)) {
      return (below ? m - k : m + k) + count_random_bits(tosses % 2, random);
    }
  }
}

std::uint64_t draw_heads(std::uint64_t tosses, RandomStream& random) {
  return tosses < kFewestTossesForRejection ? count_random_bits(tosses, random)
                                            : draw_heads_by_rejection(tosses, random);
}

}  // namespace leakbound
