#include "certify/several_audit.h"

#include <algorithm>
#include <set>

#include "certify/bound_rows.h"
#include "certify/channel.h"
#include "certify/disclosure.h"
#include "certify/later_table.h"
#include "certify/per_output.h"
#include "certify/verdict.h"
#include "leakbound/error.h"
#include "model/criterion_traits.h"

namespace leakbound::certify {
namespace {

/// The mechanism as a reader meets it, whose output is its own together with the earlier ones.
class JointRelease {
 public:
  /// The last column of `counts` has the earlier outputs.
  JointRelease(const Counts& counts, const MechanismSpec& spec)
      : reads_(union_of({spec.reads, {counts.columns().back()}})), rows_(spec, reads_, {}) {
    Alphabet outputs = Alphabet::of_width(spec.columns.size());
    for (const Cells& cells : spec.outputs) {
      distinct_.push_back(outputs.add(cells));
    }
  }

  [[nodiscard]] const Columns& reads() const { return reads_; }

  /// `own` gets, for each of the channel's outputs, the spec's output that is part of it.
  [[nodiscard]] Channel channel_on(const Joint& joint, std::vector<std::uint32_t>& own) const {
    Channel channel;
    std::map<std::pair<std::string, std::uint32_t>, std::size_t> numbers;
    for (std::uint32_t x = 0; x < joint.inputs.size(); ++x) {
      const Cells cells = joint.input_values.tuple(x);
      const KernelRow* row = rows_.find(cells);
      if (row == nullptr) {
        throw InputError("the mechanism " + rows_.describe_unseen(cells));
      }
      for (std::size_t i = 0; i < row->outputs.size(); ++i) {
        const auto [found, is_new] =
            numbers.try_emplace({cells.back(), distinct_[row->outputs[i]]}, numbers.size());
        if (is_new) {
          channel.arcs.emplace_back();
          own.push_back(row->outputs[i]);
        }
        std::vector<Arc>& arcs = channel.arcs[found->second];
        if (arcs.empty() || arcs.back().input != x) {
          arcs.push_back({x, 0});
        }
        arcs.back().weight += row->weights[i];
      }
    }
    return channel;
  }

 private:
  Columns reads_;
  KernelRows rows_;
  std::vector<std::uint32_t> distinct_;
};

struct SecretVerdict {
  bool holds = true;
  Disclosure disclosure{};
  /// For "mi": each stratum's weight times the bits by which it exceeds the bound, rounded up.
  mpq_class excess{};
};

/// Each measure is the worst of the secrets', and each belief names its column.
void add_secret(Disclosure& all, const Disclosure& own, const std::string& column) {
  for (const auto& [name, leakage] : own.leakage) {
    all.leakage[name] = std::max(all.leakage[name], leakage);
  }
  for (Belief belief : own.beliefs) {
    belief.secret.front().insert(0, column + ": ");
    all.beliefs.push_back(std::move(belief));
  }
}

}  // namespace

void add_stratum(Disclosure& all, Disclosure part, const Cells& known, double share) {
  for (const auto& [name, leakage] : part.leakage) {
    double& total = all.leakage[name];
    total = find_criterion(name)->is_mean ? total + share * leakage : std::max(total, leakage);
  }
  for (Belief& belief : part.beliefs) {
    belief.given = known;
    all.beliefs.push_back(std::move(belief));
  }
}

Audit audit_each_bound(const Counts& counts, const MechanismSpec& spec) {
  const Columns known = union_of({spec.keep, known_columns(spec)});
  const Counts shown = with_earlier_outputs(
      counts.select(union_of({spec.secret, spec.reads, context_columns(spec)})), spec.after);
  const JointRelease release(shown, spec);
  const std::vector<SecretBound> bounds =
      secret_bounds(spec.secret, spec.criterion, spec.separately);
  const bool is_mean = traits_of(spec.criterion).is_mean;
  std::vector<SecretVerdict> verdicts(bounds.size());
  std::set<std::uint32_t> failing;
  for (const auto& [number, bound, cells, rows] : split_by_bound(shown, bounds, known)) {
    const Joint joint = make_joint(rows, bound.secret, spec.useful, release.reads(), {});
    std::vector<std::uint32_t> own;
    const Channel channel = release.channel_on(joint, own);
    SecretVerdict& verdict = verdicts[number];
    if (is_mean) {
      verdict.excess += exact_weight(rows.total()) *
                        mpq_class(information_excess_bits(joint, channel, bound.criterion.epsilon));
      verdict.holds = verdict.excess <= 0;
    } else {
      const Verdict part = decide(joint, channel, bound.criterion);
      verdict.holds = verdict.holds && part.holds;
      for (const std::uint32_t output : part.failing_outputs) {
        failing.insert(own[output]);
      }
    }
    add_stratum(verdict.disclosure,
                measure_disclosure(joint, channel, spec.criterion.alpha.value_or(kDefaultAlpha)),
                cells, rows.total().to_double() / shown.total().to_double());
  }

  Audit result;
  result.holds = spec.outputs.size() <= spec.criterion.max_outputs.value_or(SIZE_MAX);
  result.failing_outputs.assign(failing.begin(), failing.end());
  for (std::size_t number = 0; number < bounds.size(); ++number) {
    auto& [holds, disclosure, excess] = verdicts[number];
    result.holds = result.holds && holds;
    // The limit is proven, so a figure above it is only the rounding of the report.
    double& leakage = disclosure.leakage.at(spec.criterion.name);
    leakage = holds ? std::min(leakage, limit_of(bounds[number].criterion.epsilon)) : leakage;
    if (spec.separately) {
      add_secret(result.disclosure, disclosure, spec.secret[number]);
      result.each_secret[spec.secret[number]] = std::move(disclosure);
    } else {
      result.disclosure = std::move(disclosure);
    }
  }
  return result;
}

}  // namespace leakbound::certify
