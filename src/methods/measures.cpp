#include "leakbound/measures.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "certify/validate.h"
#include "leakbound/error.h"
#include "model/columns.h"
#include "model/dense.h"

namespace leakbound {
namespace {

constexpr std::size_t kMostKernelCells = 50'000'000;

/// Throws unless each column is a distribution, or else is empty and never used.
void validate_kernel(Matrix kernel, const std::vector<double>& input_masses) {
  const std::vector<double> sums =
      dense::column_sums(dense::normalised_joint(kernel, "the kernel"));
  for (std::size_t x = 0; x < sums.size(); ++x) {
    if (sums[x] == 0 && input_masses[x] == 0) {
      kernel[0][x] = 1;
    }
  }
  dense::validate_channel(kernel, sums.size(), "the kernel");
}

/// P(x), for each column of the kernel.
std::vector<double> input_masses(const Matrix& masses, std::size_t inputs) {
  const std::size_t useful = masses[0].size();
  if (inputs == useful) {
    return dense::column_sums(masses);
  }
  if (inputs != masses.size() * useful) {
    throw InputError(fmt::format(
        "the kernel has {} columns, but needs {}, one for each useful value, or for observed "
        "access {}, one for each pair with a secret value; its rows are the outputs",
        inputs, useful, masses.size() * useful));
  }
  std::vector<double> pairs;
  for (const auto& row : masses) {
    pairs.insert(pairs.end(), row.begin(), row.end());
  }
  return pairs;
}

std::vector<Cells> values_of(const Counts& counts, const Columns& columns) {
  std::vector<Cells> values;
  for (const auto& [cells, weight] : counts.select(columns)) {
    values.push_back(cells);
  }
  return values;
}

/// Every secret that the kernel reads, followed by every other value that it reads.
std::vector<Cells> kernel_inputs(const MechanismSpec& spec, const Columns& secret,
                                 const Columns& rest) {
  const auto secret_positions = find_columns(spec.reads, secret);
  const auto rest_positions = find_columns(spec.reads, rest);
  std::set<Cells> secrets;
  std::set<Cells> others;
  for (const KernelRow& row : spec.kernel) {
    secrets.insert(pick(row.input, secret_positions));
    others.insert(pick(row.input, rest_positions));
  }
  if (spec.outputs.size() * secrets.size() * others.size() > kMostKernelCells) {
    throw InputError(fmt::format(
        "a matrix of {} by {} is past the limit of {} cells; use the kernel's sparse rows",
        spec.outputs.size(), secrets.size() * others.size(), kMostKernelCells));
  }
  std::vector<Cells> inputs;
  for (const Cells& first : secrets) {
    for (const Cells& second : others) {
      Cells& input = inputs.emplace_back(first);
      input.insert(input.end(), second.begin(), second.end());
    }
  }
  return inputs;
}

}  // namespace

double entropy_bits(const std::vector<double>& masses) {
  const Sparse shares = to_sparse(dense::normalised_joint({masses}, "the distribution")[0]);
  return shares.size() > 1 ? entropy(shares) / kNatsPerBit : 0;
}

double mutual_information_bits(const Matrix& joint) {
  return dense::information_nats(dense::normalised_joint(joint)) / kNatsPerBit;
}

std::map<std::string, double> leakage_of(const Matrix& joint, double alpha) {
  // Counts are below 2^64, and scaling any others would round them for nothing.
  constexpr double kLargestExactTotal = 0x1p63;
  const Matrix shares = dense::normalised_joint(joint);
  const bool fits = sum(to_sparse(dense::row_sums(joint))) < kLargestExactTotal;
  return inspect(counts_of(fits ? joint : shares), {"S"}, {"Y"}, alpha).disclosure.leakage;
}

KernelMeasures measure_kernel(const Matrix& joint, const Matrix& kernel, const Matrix& target,
                              double alpha) {
  const Matrix masses = dense::normalised_joint(joint);
  const std::vector<double> useful = dense::column_sums(masses);
  const std::size_t inputs = kernel.empty() ? useful.size() : kernel[0].size();
  validate_kernel(kernel, input_masses(masses, inputs));
  if (!target.empty()) {
    dense::validate_channel(target, useful.size(), "the target's channel");
  }

  KernelMeasures result;
  result.secret_joint.assign(masses.size(), std::vector<double>(kernel.size()));
  result.useful_joint.assign(useful.size(), std::vector<double>(kernel.size()));
  const std::size_t stride = inputs == useful.size() ? 0 : useful.size();
  for (std::size_t u = 0; u < kernel.size(); ++u) {
    for (std::size_t s = 0; s < masses.size(); ++s) {
      for (std::size_t y = 0; y < useful.size(); ++y) {
        const double mass = masses[s][y] * kernel[u][(s * stride) + y];
        result.secret_joint[s][u] += mass;
        result.useful_joint[y][u] += mass;
      }
    }
  }
  result.leakage = leakage_of(result.secret_joint, alpha);
  result.output_probabilities = dense::column_sums(result.secret_joint);
  result.raw_information_bits = target.empty()
                                    ? entropy_bits(useful)
                                    : mutual_information_bits(dense::rescaled({}, target, useful));
  result.information_bits = mutual_information_bits(
      target.empty() ? result.useful_joint : dense::product(target, result.useful_joint));
  return result;
}

LabelledMatrix labelled_joint_of(const Counts& counts, const Columns& secret,
                                 const Columns& useful) {
  return {joint_of(counts, secret, useful), values_of(counts, secret), values_of(counts, useful)};
}

LabelledMatrix kernel_of(const MechanismSpec& spec) {
  validate_spec(spec);
  const Columns secret = has_columns(spec.reads, spec.secret) ? spec.secret : Columns{};
  const Columns rest = union_of({spec.keep, spec.useful});
  LabelledMatrix kernel{{}, spec.outputs, kernel_inputs(spec, secret, rest)};
  kernel.values.assign(kernel.rows.size(), std::vector<double>(kernel.columns.size()));
  const auto positions = find_columns(spec.reads, union_of({secret, rest}));
  for (const KernelRow& row : spec.kernel) {
    const auto column = static_cast<std::size_t>(
        std::ranges::lower_bound(kernel.columns, pick(row.input, positions)) -
        kernel.columns.begin());
    for (std::size_t i = 0; i < row.outputs.size(); ++i) {
      kernel.values[row.outputs[i]][column] +=
          static_cast<double>(row.weights[i]) / static_cast<double>(kKernelDenominator);
    }
  }
  return kernel;
}

}  // namespace leakbound
