#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

namespace leakbound {

/// The cost of a move that may not be made.
inline constexpr double kForbidden = std::numeric_limits<double>::infinity();

/// Releasing an input as an output.
struct Move {
  std::uint32_t input = 0;
  std::uint32_t output = 0;

  auto operator<=>(const Move& other) const = default;
};

/// What each move costs per unit of probability: at least zero, or kForbidden. The costs are
/// computed on demand, since a table of all of them could be too large to hold.
class MoveCosts {
 public:
  MoveCosts() = default;
  MoveCosts(const MoveCosts&) = delete;
  MoveCosts& operator=(const MoveCosts&) = delete;
  virtual ~MoveCosts() = default;

  [[nodiscard]] virtual std::size_t outputs() const = 0;
  [[nodiscard]] virtual double of(Move move) const = 0;
  /// Writes the cost of releasing `input` as each output.
  virtual void fill(std::uint32_t input, std::span<double> costs) const = 0;
};

}  // namespace leakbound
