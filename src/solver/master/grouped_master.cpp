#include "solver/master/grouped_master.h"

#include <algorithm>

#include "solver/core/maps.h"

namespace leakbound {
namespace {

// A pattern takes a known mix in place of its own, so the two must agree to well within the margin.
constexpr unsigned kMixBits = 42;

}  // namespace

GroupedMaster::GroupedMaster(MasterProblem problem, const Mixture& start)
    : Master(std::move(problem), start),
      first_mix_row_(program_.rows()),
      targets_(inputs_by_target(source_)) {
  for (const Sparse& output : start) {
    include(normalised(output), sum(output));
  }
}

std::uint32_t GroupedMaster::mix_of(const Sparse& inputs) {
  Sparse mix;
  for (const auto& [x, share] : inputs) {
    mix.push_back({secret_of(source_, x), share});
  }
  mix = compacted(std::move(mix));
  const auto [found, is_new] = mix_by_key_.try_emplace(key_of(mix, kMixBits), mixes_.size());
  if (is_new) {
    mixes_.push_back(std::move(mix));
    mix_keys_.push_back(found->first);
    program_.add_row(0);
  }
  return found->second;
}

bool GroupedMaster::include_column(Column column, const Sparse& other_entries, double cost,
                                   double start_weight) {
  const auto [found, is_new] = column_by_key_.try_emplace(column.key, columns_.size());
  if (is_new) {
    Sparse entries = scaled(other_entries, column.capacity);
    const double side = column.inputs.empty() ? -1 : 1;
    for (const auto& [mix, share] : column.mixes) {
      entries.push_back({static_cast<std::uint32_t>(first_mix_row_ + mix),
                         side * share * column.capacity * scale()});
    }
    program_.add_column(std::move(entries), scale() * column.capacity * cost);
    columns_.push_back(std::move(column));
  }
  program_.add_to_start(found->second, start_weight / columns_[found->second].capacity);
  return is_new;
}

// The inputs of one target value in the proportions of a mix, or nothing if it lacks one.
Sparse GroupedMaster::supply(std::size_t target, std::uint32_t mix) const {
  Sparse inputs;
  for (const std::uint32_t x : targets_[target]) {
    const auto share =
        std::lower_bound(mixes_[mix].begin(), mixes_[mix].end(), Entry{secret_of(source_, x), 0});
    if (share != mixes_[mix].end() && share->index == secret_of(source_, x)) {
      inputs.push_back({x, share->value});
    }
  }
  return inputs.size() == mixes_[mix].size() ? inputs : Sparse{};
}

bool GroupedMaster::include_supply(Sparse inputs, std::uint32_t mix, double start_weight) {
  const Sparse entries = input_entries(inputs);
  const double capacity = capacity_of(source_, inputs);
  const std::uint64_t key = mix_keys_[mix] ^ key_of({{inputs[0].index, 1}});
  return include_column({std::move(inputs), {{mix, 1}}, capacity, key}, entries, 0, start_weight);
}

bool GroupedMaster::include(const Sparse& posterior, double start_weight) {
  std::map<std::uint32_t, Sparse> groups;
  for (const Entry& entry : posterior) {
    groups[source_.targets[entry.index][0].index].push_back(entry);
  }
  bool is_new = false;
  Sparse pattern;
  std::uint64_t key = 0;
  for (const auto& [target, group] : groups) {
    const std::uint32_t mix = mix_of(normalised(group));
    is_new = include_supply(normalised(group), mix, start_weight * sum(group)) || is_new;
    pattern.push_back({mix, sum(group)});
    key += (mix_keys_[mix] | 1U) * key_of({{0, sum(group)}}, kMixBits);
  }
  // Two groups of one mix are dealt the same target value, so they count as one.
  pattern = compacted(std::move(pattern));
  const Sparse means = mean_entries(posterior);
  const double capacity = std::min(1 / scale(), weight_to_fill(means));
  return include_column({{}, pattern, capacity, key}, means, entropy(pattern), start_weight) ||
         is_new;
}

// Offers each target value the mixes that it would gain most by supplying.
bool GroupedMaster::extend(Budget& budget) {
  constexpr std::size_t kMostPerTarget = 3;
  std::vector<std::pair<std::uint32_t, double>> wanted;
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    for (std::size_t k = 0;
         program_.value(j) > 0 && columns_[j].inputs.empty() && k < columns_[j].mixes.size(); ++k) {
      const std::uint32_t mix = columns_[j].mixes[k].index;
      wanted.emplace_back(mix, program_.dual(first_mix_row_ + mix));
    }
  }
  std::sort(wanted.begin(), wanted.end());
  wanted.erase(std::unique(wanted.begin(), wanted.end()), wanted.end());
  bool is_extended = false;
  for (std::size_t t = 0; t < targets_.size(); ++t) {
    std::vector<double> worth(source_.secrets(), -HUGE_VAL);
    for (const std::uint32_t x : targets_[t]) {
      worth[secret_of(source_, x)] = prices().inputs[x];
    }
    std::vector<std::pair<double, std::uint32_t>> best;
    for (const auto& [mix, price] : wanted) {
      const double gain = dot(mixes_[mix], worth) + price;
      if (gain > kWorthAdding) {
        best.emplace_back(-gain, mix);
      }
    }
    std::sort(best.begin(), best.end());
    best.resize(std::min(best.size(), kMostPerTarget));
    for (const auto& [loss, mix] : best) {
      is_extended = include_supply(supply(t, mix), mix, 0) || is_extended;
    }
  }
  budget.spend(static_cast<double>(targets_.size() * wanted.size() * (8 + source_.secrets())) / 2);
  return is_extended;
}

void GroupedMaster::drop_unpromising() {
  std::vector<bool> gone = program_.unpromising(
      program_.rows() + 200, [&](std::size_t j) { return columns_[j].capacity; });
  if (std::find(gone.begin(), gone.end(), true) == gone.end()) {
    return;
  }
  // A mix goes when no pattern that stays has it, and its supplies go with it.
  std::vector<bool> gone_rows(program_.rows(), true);
  std::fill_n(gone_rows.begin(), first_mix_row_, false);
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    for (const Entry& mix : columns_[j].mixes) {
      const bool holds = !gone[j] && (columns_[j].inputs.empty() || program_.value(j) > 0);
      gone_rows[first_mix_row_ + mix.index] = gone_rows[first_mix_row_ + mix.index] && !holds;
    }
  }
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    gone[j] = gone[j] || gone_rows[first_mix_row_ + columns_[j].mixes[0].index];
  }
  program_.remove(gone_rows, gone);

  std::vector<std::uint32_t> renumbered(mixes_.size());
  mix_by_key_.clear();
  for (std::size_t mix = 0; mix < mixes_.size(); ++mix) {
    if (!gone_rows[first_mix_row_ + mix]) {
      const std::uint32_t place = renumbered[mix] = mix_by_key_.size();
      std::swap(mixes_[place], mixes_[mix]);
      mix_by_key_[mix_keys_[place] = mix_keys_[mix]] = place;
    }
  }
  mixes_.resize(mix_by_key_.size());
  mix_keys_.resize(mix_by_key_.size());
  std::size_t j = 0;
  std::erase_if(columns_, [&](const Column&) { return gone[j++]; });
  column_by_key_.clear();
  for (Column& column : columns_) {
    column_by_key_.emplace(column.key, column_by_key_.size());
    for (Entry& mix : column.mixes) {
      mix.index = renumbered[mix.index];
    }
  }
}

Mixture GroupedMaster::read_mixture() const {
  Mixture patterns;
  std::vector<Sparse> supplies(mixes_.size());
  for (std::uint32_t j = 0; j < columns_.size(); ++j) {
    const double weight = program_.value(j) * columns_[j].capacity;
    if (weight > 0 && columns_[j].inputs.empty()) {
      patterns.push_back(scaled(columns_[j].mixes, weight));
    } else if (weight > 0) {
      supplies[columns_[j].mixes[0].index].push_back({j, weight});
    }
  }
  Mixture mixture = deal(patterns, supplies);
  for (Sparse& output : mixture) {
    Sparse masses;
    for (const auto& [j, weight] : output) {
      const Sparse group = scaled(columns_[j].inputs, weight);
      masses.insert(masses.end(), group.begin(), group.end());
    }
    output = compacted(std::move(masses));
  }
  return mixture;
}

Mixture GroupedMaster::basis() const {
  Mixture posteriors = mixture();
  std::transform(posteriors.begin(), posteriors.end(), posteriors.begin(), normalised);
  return posteriors;
}

}  // namespace leakbound
