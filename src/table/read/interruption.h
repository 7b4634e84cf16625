#pragma once

#include <functional>

#include "leakbound/table.h"

namespace leakbound {

using detail::TableCache;

/// Has `check` called, from any thread and from several at once, for each chunk that a table with
/// this cache reads, unpacks or shuffles. It stops the work by throwing, and what it throws comes
/// out unchanged, before anything is committed. Set it before the tables are read.
void interrupt_with(const TableCache& cache, std::function<void()> check);

/// Runs that check, if there is one.
void allow_interruption(const TableCache& cache);

}  // namespace leakbound
