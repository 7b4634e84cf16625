#include "solver/pooling.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <utility>

namespace leakbound {
namespace {

// Hands out the members of each class one at a time, as the outputs use them up. Extended precision
// keeps the error of a long chain of subtractions below that of a double.
class Dealer {
 public:
  Dealer(const Source& source, const std::vector<std::vector<std::uint32_t>>& members,
         const Mixture& mixture, const CellCodes& cells)
      : source_(source), partners_(members, cells), queues_(members.size()) {
    for (const Sparse& output : mixture) {
      for (const auto& [c, mass] : output) {
        queues_[c].scale += mass;
      }
    }
    // The outputs use each class up but for the solver's error, which this spreads evenly.
    for (std::size_t c = 0; c < members.size(); ++c) {
      long double mass = 0;
      for (const std::uint32_t x : members[c]) {
        mass += source.mass[x];
      }
      queues_[c].scale /= mass;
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
        taken = partners_.is_empty(c) ? taken : std::min(taken, queues_[c].left / mass);
      }
      Sparse piece;
      for (const auto& [c, mass] : output) {
        Queue& queue = queues_[c];
        piece.push_back({queue.member, static_cast<double>(taken * mass)});
        queue.left -= taken * mass;
        queue.is_open =
            partners_.is_empty(c) || queue.left > 1e-13 * queue.scale * source_.mass[queue.member];
      }
      pieces.push_back(compacted(std::move(piece)));
      left -= taken;
    }
  }

 private:
  struct Queue {
    long double scale = 0;
    long double left = 0;
    std::uint32_t member = 0;
    bool is_open = false;
  };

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
    if (!queue.is_open) {
      queue.member = partners_.take(c, like);
      queue.left = queue.scale * source_.mass[queue.member];
      queue.is_open = true;
    }
  }

  const Source& source_;
  Partners partners_;
  std::vector<Queue> queues_;
};

}  // namespace

Pooling::Pooling(const Source& source) : source_(source) {
  std::vector<std::size_t> holders(source.target_values);
  for (const Sparse& targets : source.targets) {
    for (const Entry& target : targets) {
      ++holders[target.index];
    }
  }
  pooled_.secret_prior = source.secret_prior;
  pooled_.target_values = source.target_values;
  std::map<std::pair<Sparse, Sparse>, std::size_t> classes;
  for (std::uint32_t x = 0; x < source.inputs(); ++x) {
    const bool has_own_target = !source.has_target() || (source.targets[x].size() == 1 &&
                                                         holders[source.targets[x][0].index] == 1);
    const auto [found, is_new] = classes.try_emplace(
        {source.lifts[x], has_own_target ? Sparse{} : source.targets[x]}, members_.size());
    if (is_new) {
      members_.emplace_back();
      pooled_.lifts.push_back(source.lifts[x]);
      if (source.has_target()) {
        pooled_.targets.push_back(source.targets[x]);
      }
    }
    members_[found->second].push_back(x);
  }
  for (const auto& members : members_) {
    long double mass = 0;
    for (const std::uint32_t x : members) {
      mass += source.mass[x];
    }
    pooled_.mass.push_back(static_cast<double>(mass));
  }
}

Mixture Pooling::split(const Mixture& mixture, const CellCodes& cells) const {
  Dealer dealer(source_, members_, mixture, cells);
  Mixture pieces;
  for (const Sparse& output : mixture) {
    dealer.deal(output, pieces);
  }
  return pieces;
}

}  // namespace leakbound
