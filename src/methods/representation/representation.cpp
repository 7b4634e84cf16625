#include "leakbound/representation.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "methods/representation/formulas.h"
#include "methods/representation/functions.h"
#include "methods/representation/outputs.h"
#include "solver/core/control.h"

namespace leakbound {

using representation::Joint;
using representation::joint_from;
using representation::share_for;

namespace {

Joint joint_behind(const Matrix& joint, const Representation& base) {
  Joint source = joint_from(joint);
  validate(source, base);
  if (base.secret_share > 0 || base.useful_share > 0) {
    throw InputError("the base already leaks; extend a representation that shows nothing");
  }
  return source;
}

}  // namespace

Representation interval_representation(const Matrix& joint) {
  return representation::by_intervals(joint_from(joint).rows);
}

Representation peeled_representation(const Matrix& joint) { return by_peeling(joint_from(joint)); }

Representation strong_representation(const Matrix& joint, const DesignOptions& options) {
  validate(options);
  Control control(options);
  return strongest(joint_from(joint), control).representation;
}

Representation extended(const Matrix& joint, Representation base, double epsilon_bits) {
  const Joint source = joint_behind(joint, base);
  require_in_range(source, epsilon_bits);
  base.secret_share = share_for(epsilon_bits, source.entropies.secret_bits);
  base.shown = whole_secret(source);
  return base;
}

Representation extended_with_priority(const Matrix& joint, std::size_t other_values,
                                      Representation base, double epsilon_bits) {
  const Joint source = joint_behind(joint, base);
  representation::require_epsilon(epsilon_bits);
  base.shown = other_part(source, other_values);
  base.secret_share = priority_formulas(source, base.shown, epsilon_bits).alpha;
  return base;
}

Representation time_shared(const Matrix& joint, Representation base, double epsilon_bits) {
  const Joint source = joint_behind(joint, base);
  require_in_range(source, epsilon_bits);
  base.useful_share = share_for(epsilon_bits, source.entropies.mutual_bits);
  return base;
}

RepresentationMeasures measure_representation(const Matrix& joint,
                                              const Representation& representation) {
  const Joint source = joint_from(joint);
  validate(source, representation);
  return measures_of(source, representation);
}

RepresentationBounds representation_bounds(const Matrix& joint, double epsilon_bits) {
  const Joint source = joint_from(joint);
  require_in_range(source, epsilon_bits);
  return representation_formulas(source, epsilon_bits);
}

}  // namespace leakbound

namespace leakbound::representation {
namespace {

// Cuts this close differ only by the rounding of the probabilities.
constexpr long double kSameCut = 1e-14L;

// Where one secret value moves on to its next useful value.
struct Cut {
  long double place;
  std::uint32_t secret;
  std::uint32_t useful;
};

// Long doubles keep the width of a narrow cell accurate, and with it the cell's independence of S.
std::vector<Cut> cuts_of(const std::vector<Sparse>& rows) {
  std::vector<Cut> cuts;
  for (std::uint32_t s = 0; s < rows.size(); ++s) {
    long double total = 0;
    for (const Entry& entry : rows[s]) {
      total += entry.value;
    }
    long double before = 0;
    for (const auto& [y, share] : rows[s]) {
      cuts.push_back({before / total, s, y});
      before += share;
    }
  }
  std::stable_sort(cuts.begin(), cuts.end(),
                   [](const Cut& a, const Cut& b) { return a.place < b.place; });
  return cuts;
}

// For each secret value, one that stands for all those linked to it by shared useful values.
Parts connected_parts(const Joint& joint) {
  Parts parent = whole_secret(joint);
  const auto root = [&](std::uint32_t s) {
    while (parent[s] != s) {
      s = parent[s] = parent[parent[s]];
    }
    return s;
  };
  for (const Sparse& column : joint.columns) {
    for (const Entry& entry : column) {
      const std::uint32_t first = root(column[0].index);
      parent[root(entry.index)] = first;
    }
  }
  for (std::uint32_t s = 0; s < parent.size(); ++s) {
    parent[s] = root(s);
  }
  return parent;
}

// Comparing entropies would not do: they differ by the square of a difference between rows.
bool same_distribution(const Sparse& a, const Sparse& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](Entry i, Entry j) {
    return i.index == j.index && std::abs(i.value - j.value) <= 1e-12 * i.value;
  });
}

}  // namespace

void require_room(std::size_t functions, std::size_t secrets) {
  if (functions * secrets > kMostFunctionEntries) {
    throw Unmet(
        fmt::format("at most {} outputs for {} secret values, and this table takes more (bin the "
                    "columns, or name fewer)",
                    kMostFunctionEntries / secrets, secrets));
  }
}

Representation by_intervals(const std::vector<Sparse>& rows) {
  const std::vector<Cut> cuts = cuts_of(rows);
  Representation result;
  std::vector<std::size_t> cuts_passed;
  long double start = 0;
  for (std::size_t passed = 1; passed <= cuts.size(); ++passed) {
    const long double end = passed < cuts.size() ? cuts[passed].place : 1;
    if (end - start > kSameCut) {
      result.weights.push_back(static_cast<double>(end - start));
      cuts_passed.push_back(passed);
      start = end;
    }
  }
  require_room(cuts_passed.size(), rows.size());
  Function function(rows.size());
  std::size_t next = 0;
  for (const std::size_t passed : cuts_passed) {
    for (; next < passed; ++next) {
      function[cuts[next].secret] = cuts[next].useful;
    }
    result.functions.push_back(function);
  }
  return result;
}

CommonInformation common_part(const Joint& joint) {
  const Parts components = connected_parts(joint);
  const auto is_like_its_component = [&](std::uint32_t s) {
    return same_distribution(joint.rows[s], joint.rows[components[s]]);
  };
  return {.bits = joint_of_part(joint, components).entropies.secret_bits,
          .equals_mutual = std::ranges::all_of(joint.secrets, is_like_its_component),
          .secret_is_function = std::ranges::all_of(
              joint.columns, [](const Sparse& column) { return column.size() <= 1; })};
}

bool is_independent(const Joint& joint) {
  return std::ranges::all_of(joint.secrets, [&](std::uint32_t s) {
    return same_distribution(joint.rows[s], joint.rows[joint.secrets[0]]);
  });
}

}  // namespace leakbound::representation
