// What ties a report to its files.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/message.h"
#include "io/input_file.h"
#include "leakbound/coding.h"
#include "leakbound/counts.h"
#include "leakbound/table.h"

namespace leakbound::reporting {

/// Whether the path still names what was read. /dev/fd/3 means something else to another process.
bool can_be_read_again(const std::filesystem::path& path);

/// Each in hexadecimal, as sha256sum prints it.
std::string sha256_of_text(std::string_view text);
std::string sha256_of_file(const std::filesystem::path& path);
std::string sha256_of_file(const InputFile& file);
/// Of the counts as CSV: the columns and `count`, then the rows in byte order, with every cell in
/// double quotes and every line ending in LF.
std::string sha256_of_counts(const Counts& counts);

/// The options with which a command reads a table as `table` says.
std::vector<MessagePart> reading_options(const Table& table);

/// The options that give these rules, but for those on merging, which are about reading.
std::vector<MessagePart> coding_options_for(const CodingRules& rules);

/// Items as the value of one option.
std::string list_value(const Cells& items);

/// The words of a command line that give these options.
std::vector<std::string> words_of(const std::vector<MessagePart>& options);

/// A path that no command can take for a flag.
std::string path_word(const std::filesystem::path& path);

/// The words as a line for a shell. It has only characters that a page shows as they are.
std::string shell_line(const std::vector<std::string>& words);

}  // namespace leakbound::reporting
