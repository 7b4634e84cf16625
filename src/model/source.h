#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <vector>

namespace leakbound {

struct Entry {
  std::uint32_t index = 0;
  double value = 0;

  bool operator==(const Entry& other) const = default;
};

/// The positive entries of a vector, by increasing index.
using Sparse = std::vector<Entry>;

inline bool operator<(const Entry& a, const Entry& b) {
  return a.index != b.index ? a.index < b.index : a.value < b.value;
}

double sum(const Sparse& vector);
double dot(const Sparse& sparse, const std::vector<double>& dense);
Sparse scaled(Sparse vector, double factor);
Sparse normalised(Sparse vector);
/// Sorts the entries, adds up those of one index, and drops those that are not positive.
Sparse compacted(Sparse entries);
Sparse added(Sparse a, const Sparse& b);
Sparse to_sparse(const std::vector<double>& dense);

// The solvers work in nats.
inline constexpr double kNatsPerBit = std::numbers::ln2;

/// The distribution that a mechanism is designed for. An input x is whatever the mechanism reads:
/// a useful value, or with observed access a pair of a secret and a useful value.
struct Source {
  std::vector<double> secret_prior;  ///< P(s), positive
  std::vector<double> mass;          ///< P(x), positive
  std::vector<Sparse> lifts;         ///< P(s|x) / P(s), for each x
  /// P(t|x) for each x, where T is what the output should tell. Empty when T is the input itself.
  std::vector<Sparse> targets;
  std::size_t target_values = 0;

  [[nodiscard]] std::size_t inputs() const { return mass.size(); }
  [[nodiscard]] std::size_t secrets() const { return secret_prior.size(); }
  [[nodiscard]] bool has_target() const { return !targets.empty(); }
};

/// A mechanism in floating point: for each output u, the masses P(x, u).
using Mixture = std::vector<Sparse>;

inline double entropy_term(double p) { return p > 0 ? -p * std::log(p) : 0; }
/// The entropy of `masses` once they are normalised.
double entropy(const Sparse& masses);

/// P(s|u) / P(s) for an output with these masses, at any scale.
std::vector<double> lifts_of(const Source& source, const Sparse& output);
/// The masses that an output puts on the target's values.
Sparse targets_of(const Source& source, const Sparse& output);
/// H(T|u): what an output leaves unknown.
double uncertainty(const Source& source, const Sparse& output);
/// H(T|U).
double uncertainty(const Source& source, const Mixture& mixture);
/// Replaces `best` when it is empty or `other` leaves less uncertainty.
void keep_better(const Source& source, Mixture& best, Mixture other);
/// H(T).
double target_entropy(const Source& source);

/// The mechanism that releases each input as it is.
Mixture identity_mixture(const Source& source);

/// The source made of `part`, which gives masses to some inputs. Its input i is part[i].index.
Source restricted(const Source& source, const Sparse& part);

/// A mixture of restricted(source, part) as masses of the whole source, and the reverse.
Mixture on_whole_source(const Sparse& part, Mixture mixture);
Mixture on_part(const Sparse& part, Mixture mixture);

}  // namespace leakbound
