#pragma once

#include <cstddef>
#include <filesystem>

namespace leakbound {

/// A key is any file of at least this many secret bytes.
inline constexpr std::size_t kFewestKeyBytes = 32;

/// Writes a new random key that only its owner can read. Throws InputError when anything already
/// has that name, since a key that is lost cannot be made again.
void create_key(const std::filesystem::path& path);

}  // namespace leakbound
