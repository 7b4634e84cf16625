// Guesses at what a column is, from its name and its cells. They choose defaults and warnings, and
// no proof rests on them.
#pragma once

#include <optional>
#include <string>

#include "grouping/scale.h"

namespace leakbound {

/// Why the column seems to say who a row is, such as "it looks like an id". A name or an id in a
/// group of ten points to ten rows, whatever the bound.
std::optional<std::string> why_identifying(const HeldColumn& column, const ColumnScale& scale);

bool looks_like_survey_weight(const HeldColumn& column, const ColumnScale& scale,
                              const Columns& others);

/// Whether it looks like the id of a person, is never missing, and has some id more than once.
bool repeats_people(const HeldColumn& column, const ColumnScale& scale);

/// Whether it holds places or dates of birth that few people share.
bool looks_like_personal_detail(const HeldColumn& column);

}  // namespace leakbound
