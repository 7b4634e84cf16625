// Rewrites a file that quotes in another way as RFC 4180, so that one scanner reads them all.
#pragma once

#include "io/input_file.h"
#include "leakbound/table.h"

namespace leakbound {

/// `file` is UTF-8, and `table.quote` is not kDoubled. Every line keeps its number.
InputFile requote(const InputFile& file, const Table& table, const Spool::Check& check);

}  // namespace leakbound
