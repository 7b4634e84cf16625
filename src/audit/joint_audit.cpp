// The outputs of independent draws have a joint distribution with the secret that is a table of
// weights like any other. It is worked out exactly, since a product rounded to zero would turn a
// finite lift into an infinite one, and is then measured as columns that stand as they are.

#include "leakbound/joint_audit.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmpxx.h>

#include <algorithm>

#include "audit/limits.h"
#include "audit/published.h"
#include "certify/joint.h"
#include "certify/later_table.h"
#include "certify/population.h"
#include "certify/validate.h"
#include "leakbound/error.h"
#include "model/columns.h"

namespace leakbound {
namespace {

using Specs = std::vector<MechanismSpec>;

[[noreturn]] void refuse_size(const std::string& what) {
  throw InputError("the mechanisms are too large to audit together: " + what +
                   ". Audit fewer at a time, or design them with coarser bins");
}

/// A secret or kept column in the categories of every mechanism that has it in that role.
class SharedColumn {
 public:
  SharedColumn(const std::string& name, const Specs& specs, const Columns& available)
      : position_(find_columns(available, {name}).front()) {
    for (const MechanismSpec& spec : specs) {
      if (has_column(spec.secret, name) || has_column(spec.keep, name)) {
        recoders_.emplace_back(spec.coding, Columns{name});
      }
    }
  }

  [[nodiscard]] std::string category(const Cells& cells) const {
    if (recoders_.empty()) {
      return cells[position_];
    }
    Cells labels;
    for (const Recoder& recoder : recoders_) {
      labels = union_of({labels, recoder.apply({cells[position_]})});
    }
    return fmt::format("{}", fmt::join(labels, " & "));
  }

 private:
  std::size_t position_;
  std::vector<Recoder> recoders_;
};

/// For each kernel row, the weight of each distinct thing that a reader can see of it.
using Draws = std::vector<std::map<std::uint32_t, std::uint64_t>>;

/// Kept cells count as seen, since one that is another mechanism's secret is not conditioned on.
Draws draws_of(const MechanismSpec& spec) {
  const std::vector<std::size_t> kept = find_columns(spec.reads, spec.keep);
  std::map<std::pair<Cells, Cells>, std::uint32_t> numbers;
  Draws draws;
  for (const KernelRow& row : spec.kernel) {
    auto& weights = draws.emplace_back();
    for (std::size_t i = 0; i < row.outputs.size(); ++i) {
      const auto seen = numbers.try_emplace({pick(row.input, kept), spec.outputs[row.outputs[i]]},
                                            static_cast<std::uint32_t>(numbers.size()));
      weights[seen.first->second] += row.weights[i];
    }
  }
  return draws;
}

/// The categories of `shared`, and then the number of each mechanism's kernel row.
Counts count_kernel_rows(const Counts& counts, const Specs& specs, const Columns& shared) {
  Columns names = shared;
  std::vector<SharedColumn> columns;
  for (const std::string& name : shared) {
    columns.emplace_back(name, specs, counts.columns());
  }
  std::vector<KernelRows> kernels;
  for (const MechanismSpec& spec : specs) {
    kernels.emplace_back(spec, counts.columns());
    names.push_back(unused_name("row", names));
  }
  Counts result(names);
  for (const auto& [cells, weight] : counts) {
    Cells row(names.size());
    for (std::size_t m = 0; m < specs.size(); ++m) {
      const KernelRow* found = kernels[m].find(cells);
      if (found == nullptr) {
        throw InputError(fmt::format("mechanism {} {}", m + 1, kernels[m].describe_unseen(cells)));
      }
      row[shared.size() + m] = std::to_string(found - specs[m].kernel.data());
    }
    for (std::size_t c = 0; c < columns.size(); ++c) {
      row[c] = columns[c].category(cells);
    }
    result.add(row, weight);
  }
  return result;
}

/// Sums the mass of each cell, which is keyed by its shared cells' number and then the outputs'.
class Product {
 public:
  using Rows = std::vector<const Draws::value_type*>;

  void add(std::vector<std::uint32_t>& key, const mpz_class& mass, const Rows& rows) {
    if (key.size() > rows.size()) {
      masses_[key] += mass;
      if (masses_.size() > kMostJointCells) {
        refuse_size(fmt::format("their outputs and the secret have more than {} combinations",
                                kMostJointCells));
      }
      return;
    }
    for (const auto& [output, weight] : *rows[key.size() - 1]) {
      key.push_back(output);
      add(key, mass * static_cast<unsigned long>(weight), rows);
      key.pop_back();
    }
  }

  [[nodiscard]] const auto& masses() const { return masses_; }

 private:
  std::map<std::vector<std::uint32_t>, mpz_class> masses_;
};

Product multiply(const certify::Joint& joint, const Specs& specs) {
  std::vector<Draws> draws;
  std::ranges::transform(specs, std::back_inserter(draws), draws_of);
  std::vector<Product::Rows> rows(joint.inputs.size());
  double terms = 0;
  for (std::uint32_t x = 0; x < rows.size(); ++x) {
    const Cells numbers = joint.input_values.tuple(x);
    auto ways = static_cast<double>(joint.inputs[x].secrets.size());
    for (std::size_t m = 0; m < specs.size(); ++m) {
      rows[x].push_back(&draws[m][std::stoul(numbers[m])]);
      ways *= static_cast<double>(rows[x].back()->size());
    }
    terms += ways;
  }
  if (terms > static_cast<double>(kMostJointTerms)) {
    refuse_size(
        fmt::format("the table's values can be released in {:.3g} ways, and the limit is {}", terms,
                    kMostJointTerms));
  }
  Product product;
  for (std::uint32_t x = 0; x < rows.size(); ++x) {
    for (const certify::Mass& mass : joint.inputs[x].secrets) {
      std::vector key{mass.value};
      product.add(key, mass.amount, rows[x]);
    }
  }
  return product;
}

/// The weights of `shared` and of one more column, which stands for all the outputs.
Counts joint_counts(const Counts& counts, const Specs& specs, const Columns& shared) {
  const Counts inputs = count_kernel_rows(counts, specs, shared);
  const Columns rows(inputs.columns().end() - std::ssize(specs), inputs.columns().end());
  const certify::Joint joint = certify::make_joint(inputs, shared, rows, rows, {});
  const Product product = multiply(joint, specs);

  // Any scale will do, and this one keeps the total below 2^64.
  const mpz_class total = joint.total << (52 * specs.size());
  const std::size_t places = std::max<std::size_t>(total.get_str().size(), 18) - 18;
  Counts result(union_of({shared, {unused_name("outputs", shared)}}));
  for (const auto& [key, mass] : product.masses()) {
    Cells cells = joint.secret_values.tuple(key.front());
    cells.push_back(fmt::format("{}", fmt::join(key.begin() + 1, key.end(), " ")));
    result.add(cells, Weight::parse(fmt::format("{}e-{}", mass.get_str(), places)));
  }
  return result;
}

JointAudit settle_columns(const Specs& specs, const JointOptions& options) {
  JointAudit result{options.secret, {}};
  for (const MechanismSpec& spec : specs) {
    validate_spec(spec);
    result.keep = union_of({result.keep, spec.keep});
    if (options.secret.empty()) {
      result.secret = union_of({result.secret, spec.secret});
    }
  }
  std::erase_if(result.keep, [&](const auto& name) { return has_column(result.secret, name); });
  return result;
}

}  // namespace

JointAudit audit_jointly(const Counts& counts, const Specs& specs, const JointOptions& options) {
  if (specs.empty() || specs.size() > kMostJointMechanisms) {
    throw InputError(fmt::format("{} mechanisms were given; from 1 to {} can be audited together",
                                 specs.size(), kMostJointMechanisms));
  }
  JointAudit result = settle_columns(specs, options);
  const auto bound = options.bound ? std::optional(settle_bound(*options.bound)) : std::nullopt;
  std::optional<double> order = options.alpha || !bound ? options.alpha : bound->alpha;
  std::optional<std::string> survey_weight;
  for (const MechanismSpec& spec : specs) {
    order = order ? order : spec.criterion.alpha;
    survey_weight = survey_weight ? survey_weight : spec.survey_weight;
  }
  result.alpha = order.value_or(kDefaultAlpha);

  const Columns shared = union_of({result.secret, result.keep});
  const auto measure = [&](const Counts& joint) {
    const Columns outputs{joint.columns().back()};
    if (bound) {
      result.holds = result.holds.value_or(true) &&
                     meets_bound(joint, result.secret, outputs, result.keep, *bound);
    }
    return inspect(joint, result.secret, outputs, result.alpha, result.keep);
  };
  const Counts joint = joint_counts(counts, specs, shared);
  Inspection inspection = measure(joint);
  result.outputs = inspection.useful_values;
  result.disclosure = std::move(inspection.disclosure);
  if (!result.keep.empty()) {
    const Columns row = union_of({result.keep, {joint.columns().back()}});
    Inspection whole = inspect(joint, result.secret, row, result.alpha);
    result.outputs = whole.useful_values;
    result.whole_row = std::move(whole.disclosure);
  }
  if (survey_weight) {
    result.weighted =
        measure(joint_counts(survey_weighted(counts, *survey_weight), specs, shared)).disclosure;
  }
  return result;
}

}  // namespace leakbound
