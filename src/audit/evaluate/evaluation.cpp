// Predictions are cross-fitted in three folds, with up to 60 trees of depth 4, on a fixed sample of
// the rows. The secret is also guessed from the secrets of the other rows with the same cells, and
// the better attack counts. The same files give the same figures on any number of threads.

#include "audit/evaluate/evaluation.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "base/mixing.h"
#include "model/columns.h"

namespace leakbound {
namespace {

/// With fewer people who are alone with their known cells, everyone is looked up.
constexpr std::size_t kFewestLookedUp = 100;
/// The most cells that are compared in looking for near matches.
constexpr std::size_t kMostLookupCells = 2'000'000'000;

std::vector<HeldColumn> some_rows_of_each(const std::vector<HeldColumn>& columns,
                                          std::span<const std::uint32_t> rows) {
  std::vector<HeldColumn> some;
  some.reserve(columns.size());
  for (const HeldColumn& column : columns) {
    some.push_back(some_rows_of(column, rows));
  }
  return some;
}

/// One known column, with the same numbers for the same values in both tables.
struct KnownColumn {
  std::vector<std::uint32_t> truth;
  std::vector<std::uint32_t> released;
};

KnownColumn number_alike(const HeldColumn& truth, const HeldColumn& released) {
  TextNumbers numbers;
  const auto numbered = [&](const HeldColumn& column) {
    std::vector<std::uint32_t> of_value(column.values->size());
    for (std::size_t value = 0; value < of_value.size(); ++value) {
      of_value[value] = numbers.number_of(category_key((*column.values)[value]));
    }
    std::vector<std::uint32_t> rows(column.rows());
    for (std::size_t row = 0; row < rows.size(); ++row) {
      rows[row] = of_value[column.codes[row]];
    }
    return rows;
  };
  return {numbered(truth), numbered(released)};
}

/// For each person, the first released row in `order` that has the most of their known cells.
std::vector<std::uint32_t> look_up(const std::vector<KnownColumn>& known,
                                   std::span<const std::uint32_t> people,
                                   std::span<const std::uint32_t> order) {
  const auto hash_of = [&](std::vector<std::uint32_t> KnownColumn::*side, std::uint32_t row) {
    return std::accumulate(known.begin(), known.end(), std::uint64_t{1},
                           [&](std::uint64_t hash, const KnownColumn& column) {
                             return mixed(hash + (column.*side)[row]);
                           });
  };
  std::unordered_map<std::uint64_t, std::uint32_t> firsts;
  std::vector<std::uint32_t> candidates;
  for (const std::uint32_t row : order) {
    if (firsts.try_emplace(hash_of(&KnownColumn::released, row), row).second &&
        candidates.size() * people.size() * known.size() < kMostLookupCells) {
      candidates.push_back(row);
    }
  }
  std::vector<std::vector<std::uint32_t>> cells;
  cells.reserve(known.size());
  for (const KnownColumn& column : known) {
    cells.push_back(pick(column.released, {candidates.begin(), candidates.end()}));
  }
  std::vector<std::uint32_t> found;
  for (const std::uint32_t person : people) {
    if (const auto exact = firsts.find(hash_of(&KnownColumn::truth, person));
        exact != firsts.end()) {
      found.push_back(exact->second);
      continue;
    }
    std::vector<std::uint32_t> matches(candidates.size());
    for (std::size_t column = 0; column < known.size(); ++column) {
      std::ranges::transform(
          matches, cells[column], matches.begin(),
          [own = known[column].truth[person]](std::uint32_t sum, std::uint32_t cell) {
            return sum + (cell == own ? 1 : 0);
          });
    }
    found.push_back(candidates.begin()[std::ranges::max_element(matches) - matches.begin()]);
  }
  return found;
}

class Evaluator {
 public:
  Evaluator(const EvaluatedColumns& columns, Thoroughness thoroughness, Control& control)
      : columns_(columns),
        most_rows_(thoroughness == Thoroughness::kQuick
                       ? std::clamp<std::size_t>(150'000 / columns.released.size(), 2'000, 10'000)
                       : 50'000),
        trees_(thoroughness == Thoroughness::kQuick ? 25 : 60),
        control_(control),
        order_(columns.secrets.codes.size()) {
    std::iota(order_.begin(), order_.end(), 0);
    SearchRandom(0).shuffle(order_);
  }

  Evaluation run() && {
    const auto sample = std::span(order_).first(std::min(order_.size(), most_rows_));
    result_.sampled_rows = sample.size();
    const std::vector<std::uint32_t> secrets = secrets_of(sample);
    for (const auto& [side, attack, prediction] :
         {std::tuple(&columns_.truth, &result_.raw_auc, &result_.before),
          std::tuple(&columns_.released, &result_.linked_auc, &result_.after)}) {
      std::vector<HeldColumn> seen = some_rows_of_each(*side, sample);
      *attack = guess_secret(seen, secrets, trees_, control_);
      if (const auto& target = columns_.target) {
        std::erase_if(seen, [&](const HeldColumn& column) { return column.name == target->name; });
        *prediction =
            predict_target(seen, some_rows_of(*target, sample), secrets, trees_, control_);
      }
    }
    if (!columns_.known.empty()) {
      attack_with_known();
    }
    return result_;
  }

 private:
  [[nodiscard]] std::vector<std::uint32_t> secrets_of(std::span<const std::uint32_t> rows) const {
    std::vector<std::uint32_t> secrets(rows.size());
    std::ranges::transform(rows, secrets.begin(),
                           [&](std::uint32_t row) { return columns_.secrets.codes[row]; });
    return secrets;
  }

  std::vector<std::uint32_t> people_to_look_up() {
    std::vector<std::uint64_t> hashes(order_.size());
    hash_rows(columns_.known, hashes);
    std::unordered_map<std::uint64_t, std::uint32_t> holders;
    for (const std::uint64_t hash : hashes) {
      ++holders[hash];
    }
    std::vector<std::uint32_t> people;
    std::ranges::copy_if(order_, std::back_inserter(people),
                         [&](std::uint32_t row) { return holders[hashes[row]] == 1; });
    result_.are_unique = people.size() >= kFewestLookedUp;
    people = result_.are_unique ? people : order_;
    people.resize(result_.looked_up = std::min(people.size(), most_rows_));
    return people;
  }

  void attack_with_known() {
    const std::vector<std::uint32_t> people = people_to_look_up();
    const std::vector<std::uint32_t> secrets = secrets_of(people);
    std::vector<HeldColumn> seen = some_rows_of_each(columns_.known, people);
    result_.known_auc = guess_secret(seen, secrets, trees_, control_);
    std::vector<KnownColumn> shared;
    for (const HeldColumn& column : columns_.known) {
      if (const auto released =
              std::ranges::find(columns_.released, column.name, &HeldColumn::name);
          released != columns_.released.end()) {
        shared.push_back(number_alike(column, *released));
      }
    }
    if (!shared.empty()) {
      std::ranges::move(some_rows_of_each(columns_.released, look_up(shared, people, order_)),
                        std::back_inserter(seen));
      result_.lookup_auc = guess_secret(seen, secrets, trees_, control_);
    }
  }

  const EvaluatedColumns& columns_;
  std::size_t most_rows_;
  std::size_t trees_;
  Control& control_;
  /// Every row, in a fixed random order.
  std::vector<std::uint32_t> order_;
  Evaluation result_;
};

}  // namespace

Evaluation evaluate_release(const EvaluatedColumns& columns, Thoroughness thoroughness,
                            Control& control) {
  Evaluation result = Evaluator(columns, thoroughness, control).run();
  result.errors = table_errors(columns.truth, columns.released,
                               thoroughness == Thoroughness::kQuick ? 1e8 : 2e9);
  return result;
}

}  // namespace leakbound
