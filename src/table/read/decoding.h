#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "base/limits.h"
#include "table/read/table_cache.h"

// From the bytes of a file to its text: unpacking, and then transcoding.

namespace leakbound {

/// Tests lower them.
struct ExpansionLimits {
  std::uint64_t free_bytes = kMaxFreelyUnpackedBytes;
  std::uint64_t ratio = kMaxExpansion;
  /// How much of a file that expands greatly is read as a table before the rest is unpacked. Even
  /// in UTF-32 it holds all that the top of a table may take.
  std::uint64_t checked_bytes = 68 * kMebibyte;
};

/// `file` holds `table`. Throws InputError when it is damaged or no text, or expands past the
/// limits.
std::shared_ptr<TableText> decode_table(std::shared_ptr<const InputFile> file, const Table& table,
                                        const Spool::Check& check,
                                        const ExpansionLimits& limits = {});

/// All of a file, in any compression and encoding that is detected in a table. Nothing when it
/// unpacks to more than `most_bytes`.
std::optional<std::string> read_whole_text(const std::filesystem::path& path,
                                           std::size_t most_bytes);

}  // namespace leakbound
