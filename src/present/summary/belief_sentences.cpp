#include "present/summary/belief_sentences.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "base/wording.h"

namespace leakbound {

namespace {

constexpr std::size_t kMostValuesShown = 3;

}  // namespace

std::vector<std::size_t> values_to_show(const std::vector<Belief>& beliefs) {
  std::vector<std::size_t> order(beliefs.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return beliefs[a].highest - beliefs[a].lowest > beliefs[b].highest - beliefs[b].lowest;
  });
  std::map<Cells, std::size_t> values_given;
  for (const Belief& belief : beliefs) {
    ++values_given[belief.given];
  }
  std::erase_if(order, [&](std::size_t s) {
    const bool is_first = s + 1 < beliefs.size() && beliefs[s + 1].given == beliefs[s].given;
    return values_given[beliefs[s].given] == 2 &&
           (is_first ? beliefs[s + 1].prior < beliefs[s].prior
                     : beliefs[s - 1].prior <= beliefs[s].prior);
  });
  order.resize(std::min(order.size(), kMostValuesShown));
  return order;
}

std::string subject_of(const Belief& belief) {
  return value_name(belief.secret) +
         (belief.given.empty() ? "" : " given " + value_name(belief.given));
}

std::vector<std::string> describe_beliefs(const std::vector<Belief>& beliefs,
                                          const std::vector<std::size_t>& shown, bool released) {
  const bool unmoved = std::ranges::all_of(beliefs, [](const Belief& belief) {
    // Rounded outward, so small a range would look far wider than it is.
    return belief.highest - belief.lowest <= kSmallestExactBound * belief.prior;
  });
  if (unmoved) {
    return {fmt::format("no {} value moves the chance of any secret value by more than 1e-9",
                        released ? "released" : "true")};
  }
  std::vector<std::string> lines;
  for (const std::size_t s : shown) {
    const Belief& belief = beliefs[s];
    if (released && belief.lowest == 0 && belief.highest == 1) {
      lines.push_back(
          fmt::format("a released value can rule {} out, or make it certain", subject_of(belief)));
      continue;
    }
    lines.push_back(fmt::format(
        "{} the chance of {}, {}, {} {} to {}",
        released ? "no released value moves" : "a true value can move", subject_of(belief),
        percent(belief.prior), released ? "outside" : "anywhere from",
        percent(belief.lowest, Round::kDown), percent(belief.highest, Round::kUp)));
  }
  if (beliefs.size() > kMostValuesShown) {
    double least = 1;
    double most = 1;
    for (const Belief& belief : beliefs) {
      least = std::min(least, belief.lowest / belief.prior);
      most = std::max(most, belief.highest / belief.prior);
    }
    lines.push_back(fmt::format("over all {}, a chance is multiplied by {} to {}",
                                beliefs[0].given.empty() ? counted(beliefs.size(), "secret value")
                                                         : "kept and secret values",
                                figure(least, Round::kDown), figure(most, Round::kUp)));
  }
  return lines;
}

}  // namespace leakbound
