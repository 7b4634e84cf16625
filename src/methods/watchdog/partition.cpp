#include "methods/watchdog/partition.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "certify/validate.h"
#include "leakbound/error.h"
#include "methods/watchdog/alpha_lift.h"
#include "model/dense.h"

namespace leakbound {
namespace watchdog {
namespace {

double nmil_of(double kept, double all) {
  return all > 0 ? std::clamp(1 - kept / all, 0.0, 1.0) : 0;
}

Source watchdog_source(const Matrix& joint, double alpha) {
  validate_order(alpha);
  return dense::source_of(dense::normalised_joint(joint));
}

void validate_groups(const Source& source, const Groups& groups) {
  std::vector<bool> placed(source.inputs());
  for (const Group& group : groups) {
    for (const std::size_t y : group) {
      if (y >= placed.size()) {
        throw InputError(fmt::format("a group holds value {}, but the values are 0 to {}", y,
                                     placed.size() - 1));
      }
      if (placed[y]) {
        throw InputError(fmt::format("value {} is in the groups twice", y));
      }
      placed[y] = true;
    }
  }
  for (std::size_t y = 0; y < placed.size(); ++y) {
    if (!placed[y] && source.mass[y] > 0) {
      throw InputError(fmt::format("value {} is in no group", y));
    }
  }
}

}  // namespace

Group all_values(const Source& source) {
  Group values(source.inputs());
  std::iota(values.begin(), values.end(), 0);
  return values;
}

Groups singles_of(const Group& values) {
  Groups singles;
  singles.reserve(values.size());
  for (const std::size_t y : values) {
    singles.push_back({y});
  }
  return singles;
}

Group by_decreasing(const Source& source, const std::vector<double>& risk) {
  Group order = all_values(source);
  std::erase_if(order, [&](std::size_t y) { return source.mass[y] == 0; });
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t y) { return risk[y]; });
  return order;
}

Groups with_merged(const Source& source, Group merged) {
  std::ranges::sort(merged);
  Groups groups;
  for (std::size_t y = 0; y < source.inputs(); ++y) {
    if (source.mass[y] > 0 && !std::ranges::binary_search(merged, y)) {
      groups.push_back({y});
    }
  }
  if (!merged.empty()) {
    groups.push_back(std::move(merged));
  }
  return groups;
}

Sparse output_of(const Source& source, const Group& group) {
  Sparse output;
  output.reserve(group.size());
  for (const std::size_t y : group) {
    output.push_back({static_cast<std::uint32_t>(y), source.mass[y]});
  }
  return compacted(std::move(output));
}

Mixture mixture_of(const Source& source, const Groups& groups) {
  Mixture mixture;
  mixture.reserve(groups.size());
  for (const Group& group : groups) {
    mixture.push_back(output_of(source, group));
  }
  return mixture;
}

Merging measure(const Source& source, const Groups& groups, double alpha) {
  Merging merging;
  Sibson sibson(alpha);
  std::vector<double> masses;
  for (const Sparse& output : mixture_of(source, groups)) {
    const double risk = output.empty() ? 0
                                       : log_alpha_lift(to_sparse(lifts_of(source, output)),
                                                        source.secret_prior, alpha);
    merging.log_alpha_lifts.push_back(risk);
    masses.push_back(sum(output));
    sibson.add(masses.back(), risk);
  }
  merging.sibson_nats = sibson.mean_nats();
  merging.max_sibson_nats = sibson.max_nats();
  const Sparse outputs = to_sparse(masses);
  const Sparse values = to_sparse(source.mass);
  merging.information_nats = entropy(outputs);
  merging.nmil =
      outputs.size() == values.size() ? 0 : nmil_of(merging.information_nats, entropy(values));
  return merging;
}

}  // namespace watchdog

Merging measure_merging(const Matrix& joint, const Groups& groups, double alpha) {
  const Source source = watchdog::watchdog_source(joint, alpha);
  watchdog::validate_groups(source, groups);
  return watchdog::measure(source, groups, alpha);
}

std::vector<std::size_t> risk_order(const Matrix& joint, double alpha) {
  const Source source = watchdog::watchdog_source(joint, alpha);
  return watchdog::by_decreasing(source, watchdog::log_alpha_lifts(source, alpha));
}

WatchdogPartition watchdog_partition(const Matrix& joint, double alpha, double epsilon) {
  validate_criterion({.epsilon = epsilon});
  const Source source = watchdog::watchdog_source(joint, alpha);
  const std::vector<double> risk = watchdog::log_alpha_lifts(source, alpha);
  WatchdogPartition partition;
  for (std::size_t y = 0; y < risk.size(); ++y) {
    if (risk[y] > epsilon && !watchdog::same_risk(risk[y], epsilon)) {
      partition.high_risk.push_back(y);
    }
  }
  partition.groups = watchdog::with_merged(source, partition.high_risk);
  partition.merging = watchdog::measure(source, partition.groups, alpha);
  return partition;
}

std::vector<WatchdogStep> watchdog_sweep(const Matrix& joint, double alpha) {
  const Source source = watchdog::watchdog_source(joint, alpha);
  const std::vector<double> risk = watchdog::log_alpha_lifts(source, alpha);
  const watchdog::Group order = watchdog::by_decreasing(source, risk);
  // What the values from each place onward contribute, while they are released unchanged.
  std::vector<watchdog::Sibson> rest(order.size() + 1, watchdog::Sibson(alpha));
  std::vector<double> rest_nats(order.size() + 1);
  for (std::size_t i = order.size(); i-- > 0;) {
    rest[i] = rest[i + 1];
    rest[i].add(source.mass[order[i]], risk[order[i]]);
    rest_nats[i] = rest_nats[i + 1] + entropy_term(source.mass[order[i]]);
  }

  std::vector<WatchdogStep> steps{{0, risk[order[0]], 0, rest[0].mean_nats(), rest[0].max_nats()}};
  double mass = 0;
  Sparse lifted;
  for (std::size_t merged = 1; merged < order.size(); ++merged) {
    const std::size_t y = order[merged - 1];
    mass += source.mass[y];
    lifted = added(std::move(lifted), scaled(source.lifts[y], source.mass[y]));
    if (watchdog::same_risk(risk[y], risk[order[merged]])) {
      continue;
    }
    watchdog::Sibson sibson = rest[merged];
    sibson.add(mass,
               watchdog::log_alpha_lift(scaled(lifted, 1 / mass), source.secret_prior, alpha));
    steps.push_back({merged, risk[order[merged]],
                     watchdog::nmil_of(rest_nats[merged] + entropy_term(mass), rest_nats[0]),
                     sibson.mean_nats(), sibson.max_nats()});
  }
  steps.push_back({.merged_values = order.size(), .nmil = order.size() > 1 ? 1.0 : 0.0});
  return steps;
}

}  // namespace leakbound
