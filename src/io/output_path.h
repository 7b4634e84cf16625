#pragma once

#include <filesystem>
#include <optional>

namespace leakbound {

/// For the errno `code`: InputError when the name cannot be used, and Error when the disk fails.
[[noreturn]] void fail_to_write(const std::filesystem::path& path, int code);

std::filesystem::path folder_of(const std::filesystem::path& path);

/// Where the links from `path` end, whether or not a file is there. Nothing when they pass through
/// /proc, as /dev/stdout does: that names an open stream, whose file must not be replaced.
std::optional<std::filesystem::path> follow_links(std::filesystem::path path);

/// Throws InputError when both paths lead to one file, or one is a folder that holds the other,
/// through any link or spelling. Neither has to exist, so two outputs can be compared too. "-" is
/// standard output in the first, and standard input in the second.
void require_distinct(const std::filesystem::path& output, const std::filesystem::path& input);

}  // namespace leakbound
