#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/message.h"
#include "store/secret_key.h"

namespace leakbound {

/// The file, beside a key, that lists the mechanisms that the key has met. It holds only keyed
/// hashes, which give away neither the key nor the mechanisms.
std::filesystem::path record_path(const std::filesystem::path& key);

/// Adds a mechanism to the key's record, and returns warnings about what the record shows. A record
/// that cannot be read or written is a warning too, and never an error.
std::vector<Message> record_use(const SecretKey& key, const Digest& mechanism);

}  // namespace leakbound
