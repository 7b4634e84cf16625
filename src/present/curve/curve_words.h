// What the terminal and the page both say about a curve.
#pragma once

#include "leakbound/curve.h"
#include "present/summary/summary.h"

namespace leakbound {

/// The columns, the bound, and whose chance the table follows.
void describe_problem(Summary& summary, const Curve& curve);

}  // namespace leakbound
