#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace leakbound {

/// The core reads and writes only text. The Python package adds the rest.
enum class FileKind : std::uint8_t { kText, kParquet, kArrowFile, kArrowStream, kWorkbook };

inline constexpr std::string_view kHowToGetFormats =
    "install the Python package, with 'pip install .' in leakbound's source folder, and use its "
    "leakbound command";

/// By the first bytes of a file. Any zip archive may be a workbook.
FileKind kind_of_data(std::string_view start);

/// The end of a name, with its dot and in lower case.
std::string ending_of(const std::filesystem::path& path);

/// By the ending of an output's name, in either case.
FileKind kind_of_name(const std::filesystem::path& path);

/// Whether the name promises a format that is neither plain text nor JSON.
bool names_other_table_format(const std::filesystem::path& path);

/// When the start of a file shows that it is no text that can be read: what it is, and what to do
/// about it.
std::optional<std::string> why_not_text(std::string_view start, bool was_compressed);

/// The same for a folder, to follow "cannot read NAME: ".
std::string why_not_folder(const std::filesystem::path& folder);

/// Throws InputError for a name that promises another format than CSV.
void require_text_name(const std::filesystem::path& path);

}  // namespace leakbound
