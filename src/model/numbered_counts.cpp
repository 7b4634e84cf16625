#include "model/numbered_counts.h"

#include <fmt/format.h>

#include <limits>

#include "leakbound/error.h"
#include "model/columns.h"

namespace leakbound {
namespace {

// Far below any count, and far enough above underflow for products of lifts.
constexpr double kLeastShare = 1e-30;

struct Alphabet {
  std::vector<Cells> values;
  std::vector<std::uint32_t> code_of_row;
};

Alphabet alphabet_of(const Counts& counts, const Columns& columns) {
  const auto positions = find_columns(counts.columns(), columns);
  std::map<Cells, std::uint32_t> codes;
  std::vector<const std::uint32_t*> code_of_row;
  for (const auto& [cells, weight] : counts) {
    code_of_row.push_back(&codes[pick(cells, positions)]);
  }
  Alphabet alphabet;
  for (auto& [cells, code] : codes) {
    code = static_cast<std::uint32_t>(alphabet.values.size());
    alphabet.values.push_back(cells);
  }
  for (const auto* code : code_of_row) {
    alphabet.code_of_row.push_back(*code);
  }
  return alphabet;
}

void require_at_most(std::size_t found, std::size_t limit, const char* what) {
  if (found > limit) {
    throw InputError(fmt::format(
        "the table has {} distinct {}, and the limit is {}; bin numbers into ranges, merge rare "
        "values or name fewer columns",
        found, what, limit));
  }
}

struct InputCounts {
  Sparse secrets;
  Sparse targets;
};

}  // namespace

NumberedCounts number_counts(const Counts& counts, const Problem& problem) {
  if (counts.size() == 0) {
    throw InputError("the table has no rows to design for");
  }
  const bool observed = problem.access == Access::kObserved;
  Alphabet secret = alphabet_of(counts, problem.secret);
  // Separate secrets are never searched as one, so only their own values count.
  require_at_most(secret.values.size(), problem.separately ? kMostInputs : kMostSecretValues,
                  "secret values");
  Alphabet useful = alphabet_of(counts, problem.useful);
  require_at_most(useful.values.size(), kMostInputs, "useful values");
  // With observed access the input holds more than Y, so Y itself is a target.
  const Alphabet target = !problem.target.empty() ? alphabet_of(counts, problem.target)
                          : observed              ? useful
                                                  : Alphabet{};

  NumberedCounts numbered;
  Source& source = numbered.source;
  source.secret_prior.resize(secret.values.size());
  source.target_values = target.values.size();
  numbered.useful_counts.resize(useful.values.size());
  const double total = counts.total().to_double();
  std::map<std::pair<std::uint32_t, std::uint32_t>, InputCounts> inputs;
  std::size_t row = 0;
  for (const auto& [cells, weight] : counts) {
    const std::uint32_t s = secret.code_of_row[row];
    const std::uint32_t y = useful.code_of_row[row];
    const double count = weight.to_double();
    if (count < kLeastShare * total || count < std::numeric_limits<double>::min()) {
      throw InputError(fmt::format(
          "a row of weight {:g} is too light to design for, in a table of weight {:g}; the least "
          "share is {:g}, so round such weights to zero",
          count, total, kLeastShare));
    }
    InputCounts& input = inputs[{y, observed ? s : 0}];
    input.secrets.push_back({s, count});
    if (!target.values.empty()) {
      input.targets.push_back({target.code_of_row[row], count});
    }
    source.secret_prior[s] += count;
    numbered.useful_counts[y] += count;
    ++row;
  }
  require_at_most(inputs.size(), kMostInputs, "pairs of a secret and a useful value");

  for (double& prior : source.secret_prior) {
    prior /= total;
  }
  for (const auto& [key, input] : inputs) {
    numbered.useful_of.push_back(key.first);
    if (observed) {
      numbered.secret_of.push_back(key.second);
    }
    source.mass.push_back(sum(input.secrets) / total);
    // Dividing whole counts first gives equal ratios equal lifts, which pooling relies on.
    Sparse& lifts = source.lifts.emplace_back(normalised(compacted(input.secrets)));
    for (auto& [s, lift] : lifts) {
      lift /= source.secret_prior[s];
    }
    if (!target.values.empty()) {
      source.targets.push_back(normalised(compacted(input.targets)));
    }
  }
  numbered.secret_values = std::move(secret.values);
  numbered.useful_values = std::move(useful.values);
  return numbered;
}

}  // namespace leakbound
