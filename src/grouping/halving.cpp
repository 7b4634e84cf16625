#include "grouping/halving.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace leakbound {
namespace {

constexpr int kHalvingSteps = 6;
/// A rough axis gives other blocks each time, which matters more than good ones.
constexpr int kBlockSteps = 2;
/// So many of a group's rows stand for it.
constexpr std::size_t kSampleOfGroup = 4;

/// Sorts the groups along the main axis of their rows.
void line_up(std::span<GroupRows*> groups, MainAxis& axis, SearchRandom& random) {
  GroupRows sample;
  sample.reserve(groups.size() * kSampleOfGroup);
  for (const GroupRows* group : groups) {
    for (std::size_t taken = 0; taken < kSampleOfGroup; ++taken) {
      sample.push_back((*group)[taken * group->size() / kSampleOfGroup]);
    }
  }
  const std::span<const float> places = axis.places(sample, kBlockSteps, random);
  // The groups lie in one array, so their addresses break ties in the same way on every run.
  std::vector<std::pair<float, GroupRows*>> placed;
  for (std::size_t group = 0; group < groups.size(); ++group) {
    const auto own = places.subspan(group * kSampleOfGroup, kSampleOfGroup);
    placed.emplace_back(std::accumulate(own.begin(), own.end(), 0.0F), groups[group]);
  }
  std::ranges::sort(placed);
  std::ranges::transform(placed, groups.begin(), [](const auto& entry) { return entry.second; });
}

}  // namespace

void Halver::divide(TablePiece piece, std::size_t most_rows,
                    const std::function<void(TablePiece)>& take) {
  if (piece.groups.size() == 1 || piece.rows.size() <= most_rows) {
    take(std::move(piece));
    return;
  }
  auto [first, second] = halve(std::exchange(piece, {}));
  divide(std::move(first), most_rows, take);
  divide(std::move(second), most_rows, take);
}

std::pair<TablePiece, TablePiece> Halver::halve(const TablePiece& piece) {
  TablePiece first{piece.groups.first(piece.groups.size() / 2)};
  TablePiece second{piece.groups.subspan(first.groups.size())};
  GroupShape wanted(set_.rule.rows().size());
  for (const std::uint32_t shape : first.groups) {
    std::ranges::transform(wanted, shapes_[shape], wanted.begin(), std::plus());
  }
  const std::span<const float> places = axis_.places(piece.rows, kHalvingSteps, random_);
  std::vector<std::pair<float, std::uint32_t>> placed;
  for (std::size_t next = 0; next < places.size();) {
    const std::uint32_t secret = set_.secrets[piece.rows[next]];
    const std::size_t start = next;
    placed.clear();
    for (; next < places.size() && set_.secrets[piece.rows[next]] == secret; ++next) {
      placed.emplace_back(places[next], piece.rows[next]);
    }
    // The rows keep their order, so that the next halving reads memory in order.
    std::ranges::nth_element(placed, placed.begin() + wanted[secret]);
    for (std::size_t at = start; at < next; ++at) {
      const bool is_first = wanted[secret] == placed.size() ||
                            std::pair(places[at], piece.rows[at]) < placed[wanted[secret]];
      (is_first ? first : second).rows.push_back(piece.rows[at]);
    }
  }
  return {std::move(first), std::move(second)};
}

std::vector<std::span<GroupRows*>> cut_blocks(std::span<GroupRows*> groups, MainAxis& axis,
                                              SearchRandom& random) {
  std::vector<std::span<GroupRows*>> blocks;
  for (std::vector uncut{groups}; !uncut.empty();) {
    const std::span<GroupRows*> run = uncut.back();
    uncut.pop_back();
    std::size_t seats = 0;
    for (const GroupRows* group : run) {
      seats += std::min(group->size(), kMostRowsOfGroup);
    }
    if (seats <= kBlockRows) {
      blocks.push_back(run);
      continue;
    }
    line_up(run, axis, random);
    // A cut in the same place each round would keep the groups on its two sides apart for good.
    const std::size_t cut = run.size() / 3 + random.below(run.size() / 3 + 1);
    uncut.push_back(run.first(cut));
    uncut.push_back(run.subspan(cut));
  }
  return blocks;
}

}  // namespace leakbound
