#include "solver/core/maps.h"

#include <algorithm>
#include <iterator>

namespace leakbound {
namespace {

// Extended precision keeps the error of a long chain of subtractions below that of a double.
class Dealer {
 public:
  Dealer(const Mixture& mixture, const std::vector<Sparse>& members, const NextMember& next)
      : members_(members), next_(next), queues_(members.size()) {
    for (const Sparse& output : mixture) {
      for (const auto& [c, mass] : output) {
        queues_[c].scale += mass;
      }
    }
    // This spreads the solver's error evenly over a class.
    for (std::size_t c = 0; c < members.size(); ++c) {
      long double mass = 0;
      for (const Entry& member : members[c]) {
        mass += member.value;
      }
      queues_[c].scale /= mass > 0 ? mass : 1;
    }
  }

  void deal(Sparse output, Mixture& pieces) {
    std::stable_sort(output.begin(), output.end(),
                     [](Entry a, Entry b) { return a.value > b.value; });
    for (long double left = 1; left > 1e-14;) {
      long double taken = left;
      std::optional<std::uint32_t> like = first_open_member(output);
      for (const auto& [c, mass] : output) {
        open(c, like);
        like = like.value_or(queues_[c].member);
        // The last member also takes whatever rounding has left over.
        taken = is_last(c) ? taken : std::min(taken, queues_[c].left / mass);
      }
      Sparse piece;
      for (const auto& [c, mass] : output) {
        Queue& queue = queues_[c];
        piece.push_back({queue.member, static_cast<double>(taken * mass)});
        queue.left -= taken * mass;
        queue.is_open = is_last(c) || queue.left > 1e-13 * queue.whole;
      }
      pieces.push_back(compacted(std::move(piece)));
      left -= taken;
    }
  }

 private:
  struct Queue {
    long double scale = 0;
    long double whole = 0;  // Of the present member.
    long double left = 0;
    std::uint32_t member = 0;
    std::size_t taken = 0;
    bool is_open = false;
  };

  [[nodiscard]] bool is_last(std::uint32_t c) const {
    return queues_[c].taken == members_[c].size();
  }

  [[nodiscard]] std::optional<std::uint32_t> first_open_member(const Sparse& output) const {
    for (const Entry& entry : output) {
      if (queues_[entry.index].is_open) {
        return queues_[entry.index].member;
      }
    }
    return std::nullopt;
  }

  void open(std::uint32_t c, std::optional<std::uint32_t> like) {
    Queue& queue = queues_[c];
    if (queue.is_open) {
      return;
    }
    const Sparse& members = members_[c];
    const Entry member =
        next_ ? *std::lower_bound(members.begin(), members.end(), Entry{next_(c, like), 0})
              : members[queue.taken];
    queue.member = member.index;
    queue.left = queue.whole = queue.scale * member.value;
    queue.is_open = true;
    ++queue.taken;
  }

  const std::vector<Sparse>& members_;
  const NextMember& next_;
  std::vector<Queue> queues_;
};

using Targets = std::vector<std::vector<std::uint32_t>>;

// Again and again takes the target value that can serve most of the secret values still unserved.
// Returns nothing once a secret value has no mass left.
Sparse widest_map(const Source& source, const Targets& targets, const std::vector<double>& rest,
                  Budget& budget) {
  std::vector<double> unserved = source.secret_prior;
  Sparse shares;
  while (shares.size() < source.secrets()) {
    double most = 0;
    const std::vector<std::uint32_t>* widest = nullptr;
    for (const auto& inputs : targets) {
      double served = 0;
      for (const std::uint32_t x : inputs) {
        served += rest[x] > 0 ? unserved[secret_of(source, x)] : 0;
      }
      widest = served > most ? &inputs : widest;
      most = std::max(most, served);
    }
    budget.spend(2 * static_cast<double>(source.inputs()));
    if (widest == nullptr) {
      return {};
    }
    for (const std::uint32_t x : *widest) {
      if (rest[x] > 0 && unserved[secret_of(source, x)] > 0) {
        shares.push_back({x, std::exchange(unserved[secret_of(source, x)], 0)});
      }
    }
  }
  return compacted(std::move(shares));
}

}  // namespace

Mixture deal(const Mixture& mixture, const std::vector<Sparse>& members, const NextMember& next) {
  Dealer dealer(mixture, members, next);
  Mixture pieces;
  for (const Sparse& output : mixture) {
    // An output can lack a class's members only when its weight is the solver's noise.
    if (std::none_of(output.begin(), output.end(),
                     [&](Entry entry) { return members[entry.index].empty(); })) {
      dealer.deal(output, pieces);
    }
  }
  return pieces;
}

bool has_map_structure(const Source& source) {
  const auto is_certain = [](const Sparse& chances) { return chances.size() == 1; };
  if (!source.has_target() || !std::ranges::all_of(source.lifts, is_certain) ||
      !std::ranges::all_of(source.targets, is_certain)) {
    return false;
  }
  // A map has room for one input at each pair. Pooling usually sees to that, but it joins only
  // inputs whose lifts agree to the last bit.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> pairs;
  pairs.reserve(source.inputs());
  for (std::uint32_t x = 0; x < source.inputs(); ++x) {
    pairs.emplace_back(source.targets[x][0].index, secret_of(source, x));
  }
  std::ranges::sort(pairs);
  return std::ranges::adjacent_find(pairs) == pairs.end();
}

std::vector<std::vector<std::uint32_t>> inputs_by_target(const Source& source) {
  std::map<std::uint32_t, std::vector<std::uint32_t>> by_target;
  for (std::uint32_t x = 0; x < source.inputs(); ++x) {
    by_target[source.targets[x][0].index].push_back(x);
  }
  std::vector<std::vector<std::uint32_t>> groups;
  groups.reserve(by_target.size());
  for (auto& [target, inputs] : by_target) {
    groups.push_back(std::move(inputs));
  }
  return groups;
}

Mixture independent_maps(const Source& source, Budget& budget) {
  const Targets targets = inputs_by_target(source);
  std::vector<double> rest = source.mass;
  Mixture mixture;
  while (!budget.exhausted()) {
    Sparse output = widest_map(source, targets, rest, budget);
    if (output.empty()) {
      break;
    }
    double weight = HUGE_VAL;
    for (const auto& [x, share] : output) {
      weight = std::min(weight, rest[x] / share);
    }
    for (const auto& [x, share] : output) {
      rest[x] -= weight * share;
      rest[x] = rest[x] > 1e-13 * source.mass[x] ? rest[x] : 0;
    }
    mixture.push_back(scaled(std::move(output), weight));
  }
  std::vector<Sparse> by_secret(source.secrets());
  for (const Entry& entry : to_sparse(rest)) {
    by_secret[secret_of(source, entry.index)].push_back(entry);
  }
  const Mixture others =
      deal({compacted(scaled(to_sparse(source.secret_prior), sum(to_sparse(rest))))}, by_secret);
  std::copy_if(others.begin(), others.end(), std::back_inserter(mixture),
               [](const Sparse& output) { return !output.empty(); });
  return mixture;
}

}  // namespace leakbound
