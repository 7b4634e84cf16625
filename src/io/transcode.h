#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "io/input_file.h"

namespace leakbound {

inline constexpr std::string_view kUtf8 = "UTF-8";
inline constexpr std::string_view kWindows1252 = "Windows-1252";
inline constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

/// The encoding that the first bytes of a file give away, if they do.
std::optional<std::string> encoding_of_data(std::string_view start);

bool names_utf8(std::string_view encoding);

/// Writes the file as UTF-8 into a Spool. Throws InputError for an unknown encoding, and for bytes
/// that are not in it. A file that is not whole may end inside a character.
InputFile transcode(const InputFile& file, const std::string& encoding,
                    const Spool::Check& check = {}, bool is_whole = true);

/// Nothing when a byte has no meaning in that encoding.
std::optional<std::string> from_windows_1252(std::string_view bytes);

}  // namespace leakbound
