#include "solver/brute_force.h"

#include <ClpSimplex.hpp>
#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <stdexcept>
#include <vector>

namespace leakbound {
namespace {

using Vector = std::vector<double>;
using Matrix = std::vector<Vector>;

// Rows are by input: its probability, and the chances of each secret and each target value.
struct Model {
  Vector mass;
  Matrix secret;
  Matrix target;
};

Model model_of(const Counts& counts, const Problem& problem) {
  std::map<Cells, std::map<std::string, double>> secrets;
  std::map<Cells, std::map<std::string, double>> targets;
  std::map<std::string, double> all_secrets;
  std::map<std::string, double> all_targets;
  for (const auto& [cells, weight] : counts) {
    const Cells input{cells[1], problem.access == Access::kObserved ? cells[0] : ""};
    const std::string& target = cells[problem.target.empty() ? 1 : 2];
    secrets[input][cells[0]] += weight.to_double();
    targets[input][target] += weight.to_double();
    all_secrets[cells[0]] = all_targets[target] = 0;
  }
  const auto chances = [](std::map<std::string, double> own, std::map<std::string, double> all) {
    own.merge(all);
    Vector row;
    for (const auto& [name, count] : own) {
      row.push_back(count);
    }
    const double total = std::accumulate(row.begin(), row.end(), 0.0);
    std::for_each(row.begin(), row.end(), [&](double& chance) { chance /= total; });
    return std::pair{row, total};
  };
  Model model;
  for (const auto& [input, own] : secrets) {
    const auto [row, total] = chances(own, all_secrets);
    model.mass.push_back(total / counts.total().to_double());
    model.secret.push_back(row);
    model.target.push_back(chances(targets[input], all_targets).first);
  }
  return model;
}

Vector mixed(const Vector& shares, const Matrix& rows) {
  Vector total(rows[0].size());
  for (std::size_t x = 0; x < rows.size(); ++x) {
    for (std::size_t k = 0; k < total.size(); ++k) {
      total[k] += shares[x] * rows[x][k];
    }
  }
  return total;
}

double dot(const Vector& a, const Vector& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

double entropy_bits(const Vector& chances) {
  return std::accumulate(chances.begin(), chances.end(), 0.0,
                         [](double all, double p) { return p > 0 ? all - p * std::log2(p) : all; });
}

// Vectors a such that a posterior r over the secret is allowed when every a . r >= 0.
Matrix half_spaces(const Criterion& criterion, const Vector& prior) {
  const std::size_t size = prior.size();
  const double epsilon = criterion.epsilon;
  Matrix rows;
  for (std::size_t s = 0; s < size && criterion.name.ends_with("lift"); ++s) {
    rows.emplace_back(size, std::exp(criterion.epsilon_upper.value_or(epsilon)))[s] -= 1 / prior[s];
    if (criterion.name == "lift") {
      rows.emplace_back(size, -std::exp(-criterion.epsilon_lower.value_or(epsilon)))[s] +=
          1 / prior[s];
    }
  }
  for (std::size_t pair = 0; pair < size * size && criterion.name == "ldp"; ++pair) {
    if (pair / size != pair % size) {
      rows.emplace_back(size)[pair / size] = std::exp(epsilon) / prior[pair / size];
      rows.back()[pair % size] = -1 / prior[pair % size];
    }
  }
  // No set of secret values gains more than half the distance.
  for (std::size_t set = 1; set + 1 < std::size_t{1} << size && criterion.name == "l1"; ++set) {
    Vector inside(size);
    for (std::size_t s = 0; s < size; ++s) {
      inside[s] = static_cast<double>((set >> s) & 1U);
    }
    const double most = dot(inside, prior) + epsilon / 2;
    std::for_each(inside.begin(), inside.end(), [&](double& entry) { entry = most - entry; });
    rows.push_back(inside);
  }
  return rows;
}

// Solves a system whose last column is the right-hand side. Returns nothing if it is singular.
Vector solved(Matrix system) {
  const std::size_t size = system.size();
  for (std::size_t k = 0; k < size; ++k) {
    std::swap(system[k], *std::max_element(system.begin() + static_cast<std::ptrdiff_t>(k),
                                           system.end(), [&](const Vector& a, const Vector& b) {
                                             return std::abs(a[k]) < std::abs(b[k]);
                                           }));
    if (std::abs(system[k][k]) < 1e-10) {
      return {};
    }
    for (std::size_t i = 0; i < size; ++i) {
      const double factor = i == k ? 0 : system[i][k] / system[k][k];
      for (std::size_t j = k; j <= size; ++j) {
        system[i][j] -= factor * system[k][j];
      }
    }
  }
  Vector solution;
  for (std::size_t k = 0; k < size; ++k) {
    solution.push_back(system[k][size] / system[k][k]);
  }
  return solution;
}

using Choice = std::vector<std::size_t>;

void for_each_choice(std::size_t from, std::size_t count,
                     const std::function<void(const Choice&)>& visit, Choice chosen = {}) {
  if (chosen.size() == count) {
    visit(chosen);
    return;
  }
  chosen.push_back(chosen.empty() ? 0 : chosen.back() + 1);
  for (; chosen.back() < from; ++chosen.back()) {
    for_each_choice(from, count, visit, chosen);
  }
}

// The posterior on `support` at which the `tight` limits hold with equality, if it is allowed.
Vector vertex_at(const Model& model, const Matrix& limits, const Choice& support,
                 const Choice& tight) {
  Matrix system{Vector(support.size() + 1, 1)};
  for (const std::size_t limit : tight) {
    Vector& row = system.emplace_back();
    for (const std::size_t x : support) {
      row.push_back(dot(limits[limit], model.secret[x]));
    }
    row.push_back(0);
  }
  const Vector shares = solved(system);
  if (shares.empty() || *std::min_element(shares.begin(), shares.end()) < 1e-12) {
    return {};
  }
  Vector posterior(model.mass.size());
  for (std::size_t k = 0; k < support.size(); ++k) {
    posterior[support[k]] = shares[k];
  }
  const Vector chances = mixed(posterior, model.secret);
  const bool is_allowed = std::all_of(limits.begin(), limits.end(), [&](const Vector& limit) {
    return dot(limit, chances) > -1e-11;
  });
  return is_allowed ? posterior : Vector{};
}

// The most information in a mixture of `posteriors` whose mean `leakage` is at most `budget`.
double best_mixture(const Model& model, const Matrix& posteriors, const Vector& leakage,
                    double budget) {
  const auto inputs = static_cast<int>(model.mass.size());
  ClpSimplex lp;
  lp.setLogLevel(0);
  lp.scaling(0);
  lp.setPrimalTolerance(1e-10);
  lp.setDualTolerance(1e-10);
  lp.resize(inputs + 1, 0);
  for (int x = 0; x < inputs; ++x) {
    lp.setRowBounds(x, model.mass[x], model.mass[x]);
  }
  lp.setRowBounds(inputs, -1, budget);
  std::vector<int> rows(inputs + 1);
  std::iota(rows.begin(), rows.end(), 0);
  for (std::size_t u = 0; u < posteriors.size(); ++u) {
    Vector entries = posteriors[u];
    entries.push_back(leakage[u]);
    lp.addColumn(inputs + 1, rows.data(), entries.data(), 0, 1,
                 entropy_bits(mixed(posteriors[u], model.target)));
  }
  lp.primal();
  if (!lp.isProvenOptimal()) {
    throw std::runtime_error("the reference program was not solved");
  }
  return entropy_bits(mixed(model.mass, model.target)) - lp.objectiveValue();
}

double measure(const Criterion& criterion, const Vector& chances, const Vector& prior) {
  double total = 0;
  for (std::size_t s = 0; s < prior.size(); ++s) {
    const double lift = chances[s] / prior[s];
    if (criterion.name == "mi") {
      total += lift > 0 ? chances[s] * std::log2(lift) : 0;
    } else {
      total +=
          prior[s] * (criterion.alpha ? std::pow(lift, *criterion.alpha) : std::pow(lift - 1, 2));
    }
  }
  if (criterion.name == "chi2") {
    return std::sqrt(total);
  }
  return criterion.alpha ? std::log(total) / *criterion.alpha : total;
}

}  // namespace

double optimum_by_listing(const Counts& counts, const Problem& problem) {
  const Model model = model_of(counts, problem);
  const Vector prior = mixed(model.mass, model.secret);
  const Matrix limits = half_spaces(problem.criterion, prior);
  Matrix vertices{model.mass};
  for (std::size_t size = 1; size <= prior.size(); ++size) {
    for_each_choice(model.mass.size(), size, [&](const Choice& support) {
      for_each_choice(limits.size(), size - 1, [&](const Choice& tight) {
        if (const Vector vertex = vertex_at(model, limits, support, tight); !vertex.empty()) {
          vertices.push_back(vertex);
        }
      });
    });
  }
  return best_mixture(model, vertices, Vector(vertices.size()), 1);
}

double best_on_grid(const Counts& counts, const Problem& problem, int steps) {
  const Model model = model_of(counts, problem);
  const Vector prior = mixed(model.mass, model.secret);
  const bool is_mean = problem.criterion.name == "mi";
  Matrix posteriors{model.mass};
  Vector leakage{0};
  const std::size_t places = steps + model.mass.size() - 1;
  // Stars and bars: the gaps between the chosen places are the entries.
  for_each_choice(places, model.mass.size() - 1, [&](Choice bars) {
    bars.push_back(places);
    Vector posterior;
    std::size_t next = 0;
    for (const std::size_t bar : bars) {
      posterior.push_back(static_cast<double>(bar - next) / steps);
      next = bar + 1;
    }
    const double leaked = measure(problem.criterion, mixed(posterior, model.secret), prior);
    if (is_mean || leaked <= problem.criterion.epsilon) {
      posteriors.push_back(posterior);
      leakage.push_back(is_mean ? leaked : 0);
    }
  });
  return best_mixture(model, posteriors, leakage, problem.criterion.epsilon);
}

}  // namespace leakbound
