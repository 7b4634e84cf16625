#pragma once

namespace leakbound::cli {

inline constexpr const char* kOutOfMemory =
    "out of memory; use fewer columns or values, give --threads 1, or allow more memory";

/// Where running out of memory cannot be thrown, as in GMP and in destructors, the process then
/// ends with that message and its usual status, and does not abort. Only for a process of our own.
void exit_cleanly_when_out_of_memory();

}  // namespace leakbound::cli
