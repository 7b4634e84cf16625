#include "io/file_kind.h"

#include <fmt/core.h>

#include <array>
#include <cctype>
#include <system_error>

#include "base/text.h"
#include "io/compression.h"
#include "leakbound/error.h"

namespace leakbound {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

struct Mark {
  std::string_view text;
  FileKind kind;
};

// A table may well begin with the letters PAR1 or ARROW1, so the byte after them counts too. In
// Parquet it starts a page, or the footer of a file without rows.
constexpr std::array kSignatures = {
    Mark{"PAR1\x15", FileKind::kParquet},
    Mark{"PAR1\x19", FileKind::kParquet},
    Mark{"PAR1&", FileKind::kParquet},
    Mark{"PARE\x1c", FileKind::kParquet},
    Mark{"ARROW1\0"sv, FileKind::kArrowFile},
    Mark{"FEA1\0"sv, FileKind::kArrowFile},
    Mark{"\xff\xff\xff\xff", FileKind::kArrowStream},
    Mark{"PK\x03\x04", FileKind::kWorkbook},
    Mark{"\xd0\xcf\x11\xe0", FileKind::kWorkbook},
};

constexpr std::array kEndings = {
    Mark{".parquet", FileKind::kParquet},    Mark{".parq", FileKind::kParquet},
    Mark{".pq", FileKind::kParquet},         Mark{".arrow", FileKind::kArrowFile},
    Mark{".feather", FileKind::kArrowFile},  Mark{".ipc", FileKind::kArrowFile},
    Mark{".arrows", FileKind::kArrowStream}, Mark{".xlsx", FileKind::kWorkbook},
    Mark{".xlsm", FileKind::kWorkbook},      Mark{".xlsb", FileKind::kWorkbook},
    Mark{".xls", FileKind::kWorkbook},       Mark{".ods", FileKind::kWorkbook},
};

/// So many entries of a folder are enough to tell what it holds.
constexpr int kMostEntries = 1000;

std::string_view format_name(FileKind kind) {
  return kind == FileKind::kParquet ? "Parquet" : "Arrow IPC";
}

bool holds_parquet(const fs::path& folder) {
  std::error_code error;
  fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied,
                                         error);
  for (int seen = 0; !error && entry != end(entry) && seen < kMostEntries; ++seen) {
    const bool is_partition = entry.depth() == 0 && entry->is_directory(error) &&
                              entry->path().filename().native().find('=') != std::string::npos;
    if (is_partition || kind_of_name(entry->path()) == FileKind::kParquet) {
      return true;
    }
    entry.increment(error);
  }
  return false;
}

}  // namespace

FileKind kind_of_data(std::string_view start) {
  for (const Mark& signature : kSignatures) {
    if (start.starts_with(signature.text)) {
      return signature.kind;
    }
  }
  return FileKind::kText;
}

std::string ending_of(const fs::path& path) {
  std::string ending = path.extension();
  for (char& c : ending) {
    c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  }
  return ending;
}

FileKind kind_of_name(const fs::path& path) {
  const std::string ending = ending_of(path.has_filename() ? path : path.parent_path());
  for (const Mark& known : kEndings) {
    if (ending == known.text) {
      return known.kind;
    }
  }
  return FileKind::kText;
}

std::optional<std::string> why_not_text(std::string_view start, bool was_compressed) {
  if (start.starts_with("\xfd\x37zXZ")) {
    return "is compressed with xz; decompress it first";
  }
  if (start.starts_with("BZh91AY&SY")) {
    return "is compressed with bzip2; decompress it first";
  }
  const FileKind kind = kind_of_data(start);
  if (kind == FileKind::kText) {
    return std::nullopt;
  }
  const std::string what = kind == FileKind::kWorkbook
                               ? "a spreadsheet or a zip archive"
                               : fmt::format("in {} format", format_name(kind));
  if (was_compressed) {
    return fmt::format("is {}, and compressed as a whole; decompress it first", what);
  }
  return fmt::format("is {}. To read it, {}; or export the table as CSV", what, kHowToGetFormats);
}

std::string why_not_folder(const fs::path& folder) {
  if (!holds_parquet(folder)) {
    return "it is a directory";
  }
  return fmt::format("it is a directory. To read a Parquet folder, {}; or export the table as CSV",
                     kHowToGetFormats);
}

void require_text_name(const fs::path& path) {
  const bool is_compressed = compression_of_name(path) != Compression::kNone;
  const FileKind kind = kind_of_name(is_compressed ? path.stem() : path);
  if (kind == FileKind::kText) {
    return;
  }
  std::string why =
      fmt::format("to write {}, {}; or end the name in .csv", format_name(kind), kHowToGetFormats);
  if (kind == FileKind::kWorkbook) {
    why = "spreadsheets are not written. End the name in .csv, which any spreadsheet program opens";
  } else if (is_compressed) {
    why = fmt::format("only CSV is compressed as a whole. Leave {} off the name",
                      in_quotes(path.extension().native()));
  }
  throw InputError(fmt::format("cannot write {}: {}", in_quotes(path.native()), why));
}

}  // namespace leakbound
