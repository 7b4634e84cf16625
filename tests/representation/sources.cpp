#include "representation/sources.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>
#include <vector>

#include "leakbound/tradeoff.h"
#include "model/dense.h"
#include "model/source.h"

namespace leakbound {

Matrix symmetric_channel(double theta) { return {{1 - theta, theta}, {theta, 1 - theta}}; }

Matrix erasure_channel(double theta) { return {{1 - theta, theta, 0}, {0, theta, 1 - theta}}; }

Matrix drifting_source(std::size_t n) {
  Matrix joint;
  for (std::size_t s = 0; s < n; ++s) {
    joint.emplace_back(n + 1, static_cast<double>(2 * n - s));
    joint[s][0] = static_cast<double>(s * n);
  }
  return joint;
}

Matrix parity_source() {
  Matrix joint(8, std::vector<double>(4));
  for (std::size_t y = 0; y < 4; ++y) {
    joint[2 * y + y % 2][y] = 1;
  }
  return joint;
}

Matrix random_source(std::size_t secrets, std::size_t useful, std::mt19937_64& random) {
  Matrix joint;
  do {
    joint = matrix_from(secrets, useful, [&](std::size_t /*s*/, std::size_t /*y*/) {
      return random() % 4 == 0 ? 0 : 1 + random() % 60;
    });
  } while (std::ranges::min(dense::row_sums(joint)) == 0 ||
           std::ranges::min(dense::column_sums(joint)) == 0 ||
           entropies_of(joint).mutual_bits < 0.01);
  return joint;
}

Problem method_problem(const std::string& method, const std::string& criterion, double epsilon) {
  return problem_for(method, {criterion, epsilon}, {}, Access::kObserved);
}

Counts paired_counts(const Matrix& joint, std::size_t other_values) {
  Counts counts({"S1", "S2", "Y"});
  for (const auto& [cells, weight] : counts_of(joint)) {
    const std::size_t row = std::stoul(cells[0]) - 1;
    counts.add({std::to_string(row / other_values), std::to_string(row % other_values), cells[1]},
               weight);
  }
  return counts;
}

Problem priority_problem(const std::string& method, double epsilon_bits) {
  Problem problem = method_problem(method, "mi", epsilon_bits);
  problem.secret = {"S1", "S2"};
  problem.priority = {"S1"};
  return problem;
}

double undetermined_bits(const Mechanism& mechanism) {
  const Counts inputs = mechanism.counts().select(mechanism.spec().reads);
  const std::map<Cells, Weight> weights(inputs.begin(), inputs.end());
  std::map<std::pair<Cells, std::uint32_t>, Sparse> by_secret_and_output;
  for (const KernelRow& row : mechanism.spec().kernel) {
    const Cells secret(row.input.begin() + 1, row.input.end());
    const double share = weights.at(row.input).to_double() / inputs.total().to_double();
    for (std::size_t k = 0; k < row.outputs.size(); ++k) {
      by_secret_and_output[{secret, row.outputs[k]}].push_back(
          {0, share * std::ldexp(static_cast<double>(row.weights[k]), -52)});
    }
  }
  double nats = 0;
  for (const auto& [key, masses] : by_secret_and_output) {
    nats += sum(masses) * entropy(masses);
  }
  return nats / kNatsPerBit;
}

}  // namespace leakbound
