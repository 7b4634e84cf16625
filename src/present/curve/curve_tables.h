#pragma once

#include <optional>
#include <string>
#include <vector>

#include "leakbound/curve.h"
#include "present/summary/summary.h"

// What the terminal and the page both say about a curve.

namespace leakbound {

/// Which of each point's beliefs the table follows: the one that moves most, if any can.
std::optional<std::size_t> followed_belief(const Curve& curve);

/// Its heading, then a cell for each point.
using TextColumn = std::vector<std::string>;

std::vector<TextColumn> point_columns(const Curve& curve);

/// Those columns aligned, with a line for each point.
std::string points_table(const Curve& curve);

/// The name and the reason, for an overlay that has one.
std::string why_missing(const CurveOverlay& overlay);

/// The overlays' values, and why any are missing. Empty without overlays.
std::string overlay_tables(const Curve& curve);

/// The columns, the bound, and whose chance the table follows.
void describe_problem(Summary& summary, const Curve& curve);

}  // namespace leakbound
