#include "solver/core/dealing.h"

#include <algorithm>
#include <utility>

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

}  // namespace leakbound
