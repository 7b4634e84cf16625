#pragma once

#include <array>
#include <string_view>

#include "leakbound/estimate.h"
#include "leakbound/table.h"
#include "table/csv/csv_writer.h"

namespace leakbound::codebook_format {

// What the writer and the reader of a codebook must agree on.

/// The columns that end each row. A name that a table's column has taken gets a suffix.
inline constexpr std::array<std::string_view, 4> kLastColumns = {
    "probability", "release_probability", "access", "roles"};

/// Put before the name of a released column that is a useful one's too.
inline constexpr std::string_view kReleasedPrefix = "released_";

/// `roles` has one of these for each column before the last four, with a space between them.
inline constexpr std::string_view kKept = "kept";
inline constexpr std::string_view kReleased = "released";
inline constexpr std::string_view kTrue = "true";

}  // namespace leakbound::codebook_format

namespace leakbound {

/// What Mechanism::save_codebook() writes.
TextTable codebook_table(const Mechanism& mechanism);

/// Reads a codebook from any table. Throws InputError when it is not one.
Codebook read_codebook_table(Table table);

}  // namespace leakbound
