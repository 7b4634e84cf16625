#pragma once

#include "leakbound/representation.h"
#include "methods/representation/functions.h"
#include "methods/representation/joint.h"
#include "model/source.h"

namespace leakbound::representation {

/// The entropy of f(S) in nats, when S has the law `posterior`. `masses` has an entry for each
/// useful value, and is all zeros before and after.
double entropy_of_image(const Function& function, const Sparse& posterior,
                        std::vector<double>& masses);

/// Throws InputError unless `representation` is well formed and gives each secret its P(Y|s).
void validate(const Joint& joint, const Representation& representation);

RepresentationMeasures measures_of(const Joint& joint, const Representation& representation);

/// As masses on cells_of(joint). Two outputs that show the same part of the secret, and whose
/// functions agree on it, tell a reader the same; they become one.
Mixture mixture_of(const Joint& joint, const Representation& representation);

}  // namespace leakbound::representation
