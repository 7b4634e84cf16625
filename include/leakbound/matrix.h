#pragma once

#include <filesystem>
#include <vector>

#include "leakbound/counts.h"

namespace leakbound {

/// A list of rows. A joint distribution has a row for each secret value and a column for each
/// useful one. A channel P(A|B) has a column for each value of B.
using Matrix = std::vector<std::vector<double>>;

/// P(S,Y), with the values of each in byte order.
Matrix joint_of(const Counts& counts, const Columns& secret, const Columns& useful);

/// A joint distribution, at any scale, as counts of the columns "S" and "Y". Values are numbered
/// from 1, and padded with zeros so that byte order is the matrix's order.
Counts counts_of(const Matrix& joint);

/// Reads a joint distribution from a text file, with or without labels. A labelled row has one
/// label for each of `secret`.
Counts read_matrix(const std::filesystem::path& path, const Columns& secret = {"S"},
                   const Columns& useful = {"Y"});

}  // namespace leakbound
