#include "methods/representation/joint.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "leakbound/error.h"
#include "model/columns.h"
#include "model/dense.h"

namespace leakbound::representation {
namespace {

double mean_entropy_bits(const std::vector<Sparse>& conditionals,
                         const std::vector<double>& prior) {
  double nats = 0;
  for (std::size_t i = 0; i < conditionals.size(); ++i) {
    nats += conditionals[i].size() > 1 ? prior[i] * entropy(conditionals[i]) : 0;
  }
  return nats / kNatsPerBit;
}

Entropies measure_entropies(const Joint& joint) {
  Entropies e{.secret_bits = joint.secrets.size() > 1 ? entropy_bits(joint.secret_prior) : 0,
              .useful_bits = joint.useful_values > 1 ? entropy_bits(joint.useful_prior) : 0,
              .useful_given_secret_bits = mean_entropy_bits(joint.rows, joint.secret_prior),
              .secret_given_useful_bits = mean_entropy_bits(joint.columns, joint.useful_prior)};
  e.mutual_bits = std::clamp(e.useful_bits - e.useful_given_secret_bits, 0.0, e.secret_bits);
  return e;
}

Joint from_columns(std::vector<Sparse> columns, std::size_t secrets) {
  Joint joint;
  joint.columns = std::move(columns);
  joint.rows.resize(secrets);
  for (std::uint32_t y = 0; y < joint.columns.size(); ++y) {
    for (const auto& [s, weight] : joint.columns[y]) {
      joint.rows[s].push_back({y, weight});
    }
    joint.useful_prior.push_back(sum(joint.columns[y]));
    joint.total += joint.useful_prior.back();
    joint.useful_values += joint.columns[y].empty() ? 0 : 1;
    joint.cells += joint.columns[y].size();
  }
  for (double& prior : joint.useful_prior) {
    prior /= joint.total;
  }
  for (std::uint32_t s = 0; s < secrets; ++s) {
    joint.secret_prior.push_back(sum(joint.rows[s]) / joint.total);
    if (!joint.rows[s].empty()) {
      joint.secrets.push_back(s);
      joint.rows[s] = normalised(std::move(joint.rows[s]));
    }
  }
  joint.entropies = measure_entropies(joint);
  return joint;
}

std::uint32_t place_of(const std::vector<Cells>& values, const Cells& value) {
  return static_cast<std::uint32_t>(std::lower_bound(values.begin(), values.end(), value) -
                                    values.begin());
}

}  // namespace

Joint joint_from(const Matrix& matrix) {
  const Matrix shares = dense::normalised_joint(matrix);
  std::vector<Sparse> columns(matrix[0].size());
  for (std::uint32_t s = 0; s < matrix.size(); ++s) {
    for (std::size_t y = 0; y < columns.size(); ++y) {
      if (std::isnormal(shares[s][y])) {
        columns[y].push_back({s, matrix[s][y]});
      }
    }
  }
  return from_columns(std::move(columns), matrix.size());
}

Joint joint_from(const Counts& counts, const Problem& problem, const NumberedCounts& numbered) {
  const auto secret = find_columns(counts.columns(), problem.secret);
  const auto useful = find_columns(counts.columns(), problem.useful);
  std::vector<Sparse> columns(numbered.useful_values.size());
  for (const auto& [cells, weight] : counts) {
    columns[place_of(numbered.useful_values, pick(cells, useful))].push_back(
        {place_of(numbered.secret_values, pick(cells, secret)), weight.to_double()});
  }
  for (Sparse& column : columns) {
    column = compacted(std::move(column));
  }
  return from_columns(std::move(columns), numbered.secret_values.size());
}

std::vector<Cell> cells_of(const Joint& joint) {
  std::vector<Cell> cells;
  for (std::uint32_t y = 0; y < joint.columns.size(); ++y) {
    for (const Entry& entry : joint.columns[y]) {
      cells.push_back({entry.index, y});
    }
  }
  return cells;
}

Source source_of(const Joint& joint, Access access) {
  Source source;
  std::vector<std::uint32_t> code(joint.rows.size());
  for (const std::uint32_t s : joint.secrets) {
    code[s] = static_cast<std::uint32_t>(source.secrets());
    source.secret_prior.push_back(joint.secret_prior[s]);
  }
  for (std::size_t y = 0; y < joint.columns.size(); ++y) {
    if (joint.columns[y].empty()) {
      continue;
    }
    if (access == Access::kHidden) {
      Sparse posterior = normalised(joint.columns[y]);
      for (Entry& entry : posterior) {
        entry = {code[entry.index], entry.value / joint.secret_prior[entry.index]};
      }
      source.mass.push_back(joint.useful_prior[y]);
      source.lifts.push_back(std::move(posterior));
      continue;
    }
    for (const auto& [s, weight] : joint.columns[y]) {
      source.mass.push_back(weight / joint.total);
      source.lifts.push_back({{code[s], 1 / joint.secret_prior[s]}});
      source.targets.push_back({{static_cast<std::uint32_t>(source.target_values), 1}});
    }
    ++source.target_values;
  }
  return source;
}

Parts whole_secret(const Joint& joint) {
  Parts parts(joint.rows.size());
  std::iota(parts.begin(), parts.end(), 0);
  return parts;
}

Parts other_part(const Joint& joint, std::size_t other_values) {
  if (other_values == 0 || joint.rows.size() % other_values != 0) {
    throw InputError(fmt::format(
        "the matrix has {} rows, which is not a multiple of the {} values of the other secret",
        joint.rows.size(), other_values));
  }
  Parts parts = whole_secret(joint);
  for (std::uint32_t& part : parts) {
    part %= other_values;
  }
  return parts;
}

Parts other_part(const Problem& problem, const NumberedCounts& numbered) {
  Columns others = problem.secret;
  std::erase_if(others, [&](const auto& column) { return has_column(problem.priority, column); });
  const auto positions = find_columns(problem.secret, others);
  std::map<Cells, std::uint32_t> codes;
  Parts parts;
  for (const Cells& secret : numbered.secret_values) {
    const auto next = static_cast<std::uint32_t>(codes.size());
    parts.push_back(codes.try_emplace(pick(secret, positions), next).first->second);
  }
  return parts;
}

Joint joint_of_part(const Joint& joint, const Parts& parts) {
  std::vector<Sparse> columns = joint.columns;
  for (Sparse& column : columns) {
    for (Entry& entry : column) {
      entry.index = parts[entry.index];
    }
    column = compacted(std::move(column));
  }
  return from_columns(std::move(columns), parts.size());
}

double entropy_bits(const std::vector<double>& masses) {
  double nats = 0;
  for (const double mass : masses) {
    nats += entropy_term(mass);
  }
  return std::max(nats, 0.0) / kNatsPerBit;
}

double binary_entropy_bits(double p) { return entropy_bits({p, 1 - p}); }

}  // namespace leakbound::representation
