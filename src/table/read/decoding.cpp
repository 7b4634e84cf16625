#include "table/read/decoding.h"

#include <fmt/format.h>

#include "base/text.h"
#include "io/file_kind.h"
#include "io/transcode.h"
#include "leakbound/error.h"
#include "table/csv/requote.h"
#include "table/read/open_table.h"

namespace leakbound {
namespace {

constexpr std::size_t kSniffedBytes = 4096;
/// Tables usually shrink 5 to 20 times. Up to this ratio, unpacking all of a faulty one wastes time
/// only in proportion to the file.
constexpr std::uint64_t kUsualExpansion = 50;

Compression compression_of(const InputFile& file) {
  return compression_of_data(file.text_at(0, kSniffedBytes));
}

/// `file` has been unpacked, if it was compressed.
std::shared_ptr<TableText> as_text(std::shared_ptr<const InputFile> file, Compression compression,
                                   const std::optional<std::string>& encoding,
                                   const Spool::Check& check, bool is_whole = true) {
  const std::string start = file->text_at(0, kSniffedBytes);
  if (const auto verdict = why_not_text(start, compression != Compression::kNone)) {
    throw InputError(fmt::format("{} {}", input_name(file->path()), *verdict));
  }
  auto text = std::make_shared<TableText>();
  text->compression = compression;
  text->encoding = encoding ? encoding : encoding_of_data(start);
  if (text->encoding && names_utf8(*text->encoding)) {
    text->encoding = kUtf8;
  } else if (text->encoding) {
    file = std::make_shared<InputFile>(transcode(*file, *text->encoding, check, is_whole));
  }
  text->file = std::move(file);
  return text;
}

std::shared_ptr<TableText> with_usual_quotes(std::shared_ptr<TableText> text, const Table& table,
                                             const Spool::Check& check) {
  if (table.quote != Quoting::kDoubled) {
    text->file = std::make_shared<InputFile>(requote(*text->file, table, check));
  }
  return text;
}

InputFile unpack_table(const InputFile& file, Compression compression, const Table& table,
                       const Spool::Check& check, const ExpansionLimits& limits) {
  const auto is_too_much = [&](std::uint64_t packed, std::uint64_t unpacked) {
    return unpacked > limits.free_bytes && unpacked > limits.ratio * packed;
  };
  const auto is_unusual = [&](std::uint64_t packed, std::uint64_t unpacked) {
    return is_too_much(packed, unpacked) ||
           (unpacked > limits.checked_bytes && unpacked > kUsualExpansion * packed);
  };
  Unpacked start = unpack(file, compression, is_unusual, check);
  if (start.is_whole) {
    return std::move(start.file);
  }
  // An endless row, say, is refused here as it is in a plain file, and does not fill the disk
  // first.
  OpenTable::check_start(
      table, with_usual_quotes(as_text(std::make_shared<InputFile>(std::move(start.file)),
                                       compression, table.encoding, check, false),
                               table, check));
  if (!is_too_much(file.size(), declared_size(file).value_or(0))) {
    if (Unpacked all = unpack(file, compression, is_too_much, check); all.is_whole) {
      return std::move(all.file);
    }
  }
  throw InputError(fmt::format(
      "{} unpacks to more than {} bytes and more than {} times its size, which is the limit; if it "
      "is a real table, unpack it first",
      input_name(file.path()), limits.free_bytes, limits.ratio));
}

}  // namespace

std::shared_ptr<TableText> decode_table(std::shared_ptr<const InputFile> file, const Table& table,
                                        const Spool::Check& check, const ExpansionLimits& limits) {
  const Compression compression = compression_of(*file);
  if (compression != Compression::kNone) {
    file = std::make_shared<InputFile>(unpack_table(*file, compression, table, check, limits));
  }
  return with_usual_quotes(as_text(std::move(file), compression, table.encoding, check), table,
                           check);
}

std::optional<std::string> read_whole_text(const std::filesystem::path& path,
                                           std::size_t most_bytes) {
  auto file = std::make_shared<const InputFile>(path);
  const Compression compression = compression_of(*file);
  if (compression != Compression::kNone) {
    const auto is_too_much = [&](std::uint64_t, std::uint64_t bytes) { return bytes > most_bytes; };
    file = std::make_shared<InputFile>(unpack(*file, compression, is_too_much, {}).file);
  }
  if (file->size() > most_bytes) {
    return std::nullopt;
  }
  // Static, since under ThreadSanitizer GCC 12 takes a temporary one to be uninitialised.
  static const std::optional<std::string> kAnyEncoding;
  file = as_text(std::move(file), compression, kAnyEncoding, {})->file;
  std::string text = file->text_at(0, file->size());
  text.erase(0, text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
  if (!is_utf8(text)) {
    return from_windows_1252(text).value_or(text);
  }
  return text;
}

}  // namespace leakbound
