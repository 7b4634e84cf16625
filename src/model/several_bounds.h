// One mechanism can be under several bounds at once: one for each secret column, for each value of
// the columns that a reader knows, and for its outputs together with those of earlier releases.
// `Roles` is a Problem or a MechanismSpec.
#pragma once

#include <string>
#include <vector>

#include "leakbound/mechanism_spec.h"
#include "model/columns.h"

namespace leakbound {

inline constexpr std::size_t kMostEarlierReleases = 8;

template <typename Roles>
bool has_several_bounds(const Roles& roles) {
  return !roles.given.empty() || roles.separately || !roles.after.empty();
}

/// What a reader is taken to know beforehand, besides the mechanism's own kept columns: the given
/// columns, and those that earlier releases published unchanged.
template <typename Roles>
Columns known_columns(const Roles& roles) {
  Columns known = roles.given;
  for (const MechanismSpec& earlier : roles.after) {
    known = union_of({known, earlier.keep});
  }
  std::erase_if(known, [&](const std::string& name) { return has_column(roles.keep, name); });
  return known;
}

/// The columns that the bounds depend on, besides the secret and those that the mechanism reads.
template <typename Roles>
Columns context_columns(const Roles& roles) {
  Columns columns = roles.given;
  for (const MechanismSpec& earlier : roles.after) {
    columns = union_of({columns, earlier.reads});
    for (const MechanismSpec& earliest : earlier.after) {
      columns = union_of({columns, earliest.reads});
    }
  }
  return columns;
}

/// Gives `spec` the bounds of `roles` that go beyond its criterion.
template <typename Roles>
void copy_several_bounds(const Roles& roles, MechanismSpec& spec) {
  spec.given = roles.given;
  spec.separately = roles.separately;
  spec.after = roles.after;
}

struct SecretBound {
  Columns secret;
  /// With this secret's own epsilon, and no cap on outputs.
  Criterion criterion;
};

/// One for the whole secret, or with `separately` one for each of its columns.
std::vector<SecretBound> secret_bounds(const Columns& secret, const Criterion& criterion,
                                       bool separately);

/// The releases that these mechanisms stand for, with those that each was designed to follow. None
/// of them keeps a claim of its own. A mechanism counts as often as it is named, or else as often
/// as any of the others counted it.
std::vector<MechanismSpec> earlier_releases(const std::vector<MechanismSpec>& named);

}  // namespace leakbound
