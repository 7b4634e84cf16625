#include "io/file_kind.h"

#include <fmt/format.h>

#include <algorithm>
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

/// The files of statistical packages, by their first bytes.
struct Package {
  std::string_view start;
  std::string_view name;
};

constexpr std::array kPackages = {Package{"<stata_dta>", "Stata"},
                                  Package{"\x71\x02\x01\0"sv, "Stata"},
                                  Package{"\x72\x02\x01\0"sv, "Stata"},
                                  Package{"\x73\x02\x01\0"sv, "Stata"},
                                  Package{"$FL2@(#)", "SPSS"},
                                  Package{"$FL3@(#)", "SPSS"},
                                  Package{"\0\0\0\0\0\0\0\0\0\0\0\0\xc2\xea\x81\x60"sv, "SAS"},
                                  Package{"HEADER RECORD*******LIB", "SAS transport"}};

/// The Python package writes the first of these formats, and nothing here writes the second.
constexpr std::array kEndingsOfPackage = {".dta"sv, ".sav"sv, ".zsav"sv, ".xlsx"sv};
constexpr std::array kEndingsNeverWritten = {
    ".por"sv,    ".sas7bdat"sv, ".xpt"sv,    ".rds"sv, ".rda"sv, ".rdata"sv, ".orc"sv,
    ".avro"sv,   ".jsonl"sv,    ".ndjson"sv, ".xml"sv, ".h5"sv,  ".pkl"sv,   ".sqlite"sv,
    ".duckdb"sv, ".zip"sv,      ".xz"sv,     ".bz2"sv, ".7z"sv,  ".tar"sv};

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

bool names_other_table_format(const fs::path& path) {
  const std::string ending = ending_of(path);
  return kind_of_name(path) != FileKind::kText ||
         std::ranges::count(kEndingsOfPackage, ending) > 0 ||
         std::ranges::count(kEndingsNeverWritten, ending) > 0;
}

std::optional<std::string> why_not_text(std::string_view start, bool was_compressed) {
  if (start.starts_with("\xfd\x37zXZ")) {
    return "is compressed with xz; decompress it first";
  }
  if (start.starts_with("BZh91AY&SY")) {
    return "is compressed with bzip2; decompress it first";
  }
  const FileKind kind = kind_of_data(start);
  const auto* const package = std::ranges::find_if(
      kPackages, [&](const Package& each) { return start.starts_with(each.start); });
  if (kind == FileKind::kText && package == kPackages.end()) {
    return std::nullopt;
  }
  const std::string what =
      kind == FileKind::kWorkbook
          ? "a spreadsheet or a zip archive"
          : fmt::format("in {} format",
                        kind == FileKind::kText ? package->name : format_name(kind));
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
  const fs::path inner = is_compressed ? path.stem() : path;
  const FileKind kind = kind_of_name(inner);
  const std::string ending = ending_of(inner);
  const bool needs_package = std::ranges::count(kEndingsOfPackage, ending) > 0;
  const bool is_never_written =
      !needs_package &&
      (kind == FileKind::kWorkbook || std::ranges::count(kEndingsNeverWritten, ending) > 0);
  if (kind == FileKind::kText && !needs_package && !is_never_written) {
    return;
  }
  std::string why =
      fmt::format("to write {}, {}; or end the name in .csv",
                  needs_package ? std::string_view(ending) : format_name(kind), kHowToGetFormats);
  if (is_never_written) {
    why = fmt::format("tables are not written as {}. End the name in .csv, which any program opens",
                      ending);
  } else if (is_compressed) {
    why = fmt::format("only CSV is compressed as a whole. Leave {} off the name",
                      in_quotes(path.extension().native()));
  }
  throw InputError(fmt::format("cannot write {}: {}", in_quotes(path.native()), why));
}

}  // namespace leakbound
