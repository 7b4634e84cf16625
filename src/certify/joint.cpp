#include "certify/joint.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "certify/information.h"
#include "leakbound/error.h"
#include "model/columns.h"

namespace leakbound::certify {
namespace {

// The length keeps ("ab", "c") apart from ("a", "bc"), whatever bytes the cells hold.
void append_cell(std::string& key, const std::string& cell) {
  key += std::to_string(cell.size());
  key += ':';
  key += cell;
}

std::size_t decimal_places(const std::string& number) {
  const std::size_t point = number.find('.');
  return point == std::string::npos ? 0 : number.size() - point - 1;
}

std::size_t most_decimal_places(const Counts& counts) {
  std::size_t most = 0;
  for (const auto& [cells, weight] : counts) {
    if (!weight.count()) {
      most = std::max(most, decimal_places(weight.to_string()));
    }
  }
  return most;
}

/// weight * 10^places
mpz_class whole_mass(const Weight& weight, std::size_t places) {
  std::string digits = weight.to_string();
  digits.append(places - decimal_places(digits), '0');
  std::erase(digits, '.');
  return mpz_class(digits, 10);
}

/// Leaves one entry per value, in order of value, with the sum of that value's `share`s.
template <typename Entry, typename Share>
void merge_repeats(std::vector<Entry>& entries, Share Entry::*share) {
  if (entries.size() < 2) {
    return;
  }
  std::stable_sort(entries.begin(), entries.end(),
                   [](const Entry& a, const Entry& b) { return a.value < b.value; });
  std::size_t last = 0;
  for (std::size_t next = 1; next < entries.size(); ++next) {
    if (entries[next].value == entries[last].value) {
      entries[last].*share += entries[next].*share;
    } else {
      std::swap(entries[++last], entries[next]);
    }
  }
  entries.resize(last + 1);
}

}  // namespace

Alphabet::Alphabet(std::vector<std::size_t> positions) : positions_(std::move(positions)) {}

Alphabet Alphabet::of_width(std::size_t width) {
  std::vector<std::size_t> positions(width);
  std::iota(positions.begin(), positions.end(), 0);
  return Alphabet(std::move(positions));
}

std::uint32_t Alphabet::add(const Cells& row) {
  std::string key;
  for (const std::size_t position : positions_) {
    append_cell(key, row[position]);
  }
  const auto [entry, is_new] =
      numbers_.try_emplace(std::move(key), static_cast<std::uint32_t>(size()));
  if (is_new) {
    first_rows_.push_back(&row);
  }
  return entry->second;
}

std::optional<std::uint32_t> Alphabet::find(const Cells& tuple) const {
  std::string key;
  for (const std::string& cell : tuple) {
    append_cell(key, cell);
  }
  const auto entry = numbers_.find(key);
  return entry == numbers_.end() ? std::nullopt : std::optional(entry->second);
}

Cells Alphabet::tuple(std::uint32_t number) const { return pick(*first_rows_[number], positions_); }

mpq_class exact_weight(const Weight& weight) {
  const std::size_t places = decimal_places(weight.to_string());
  return mpq_class(whole_mass(weight, places)) / whole_mass(Weight(1), places);
}

Joint make_joint(const Counts& counts, const Columns& secret, const Columns& useful,
                 const Columns& reads, const Columns& target) {
  const auto alphabet = [&](const Columns& columns) {
    return Alphabet(find_columns(counts.columns(), columns));
  };
  Joint joint{alphabet(secret), alphabet(useful), alphabet(reads)};
  Alphabet target_values = alphabet(target);
  if (counts.size() == 0) {
    throw InputError("the table has no rows of positive weight");
  }

  const std::size_t places = most_decimal_places(counts);
  // The verdict does not rely on this total, but on the one summed below.
  const mpz_class reported_total = whole_mass(counts.total(), places);
  for (const auto& [cells, weight] : counts) {
    const std::uint32_t x = joint.input_values.add(cells);
    if (x == joint.inputs.size()) {
      joint.inputs.emplace_back().useful = joint.useful_values.add(cells);
    }
    Input& input = joint.inputs[x];
    const std::uint32_t s = joint.secret_values.add(cells);
    const std::uint32_t t = target.empty() ? input.useful : target_values.add(cells);

    mpz_class mass = whole_mass(weight, places);
    const double probability = ratio(mass, reported_total);
    joint.secret_mass.resize(joint.secret_values.size());
    joint.secret_mass[s] += mass;
    joint.total += mass;
    input.probability += probability;
    input.targets.push_back({t, probability});
    input.secrets.push_back({s, std::move(mass)});
  }
  for (Input& input : joint.inputs) {
    merge_repeats(input.secrets, &Mass::amount);
    merge_repeats(input.targets, &Chance::probability);
  }
  joint.target_count = target.empty() ? joint.useful_values.size() : target_values.size();
  return joint;
}

}  // namespace leakbound::certify
