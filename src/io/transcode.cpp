#include "io/transcode.h"

#include <iconv.h>

#include <algorithm>

#include "base/cell_text.h"
#include "base/message.h"
#include "base/text.h"
#include "leakbound/error.h"

namespace leakbound {
namespace {

using std::string_view_literals::operator""sv;

constexpr std::size_t kPieceBytes = std::size_t{256} << 10U;

/// UTF-32LE begins as UTF-16LE does, so it comes first.
constexpr std::array<std::pair<std::string_view, std::string_view>, 5> kMarks = {{
    {"\xff\xfe\0\0"sv, "UTF-32LE"},
    {"\0\0\xfe\xff"sv, "UTF-32BE"},
    {"\xff\xfe", "UTF-16LE"},
    {"\xfe\xff", "UTF-16BE"},
    {kByteOrderMark, kUtf8},
}};

class Decoder {
 public:
  explicit Decoder(const std::string& encoding) {
    // An empty name would mean the locale's, and a slash starts options such as //IGNORE.
    const bool plain = !encoding.empty() && encoding.find('/') == std::string::npos;
    if (plain) {
      handle_ = ::iconv_open("UTF-8", encoding.c_str());
    }
    if (!plain || reinterpret_cast<std::intptr_t>(handle_) == -1) {
      throw InputError(message("unknown-encoding",
                               "there is no encoding {}; {} takes names such as utf-8, utf-16le "
                               "and windows-1250, as `iconv -l` lists them",
                               in_quotes(encoding), option("encoding")));
    }
  }
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  ~Decoder() { ::iconv_close(handle_); }

  /// Moves what it can from `bytes` to `text`, which leaves at most an unfinished character.
  /// Returns false at bytes that are not in the encoding.
  bool decode(std::string& bytes, std::string& text) {
    char* in = bytes.data();
    std::size_t in_left = bytes.size();
    int error = 0;
    do {
      const std::size_t done = text.size();
      std::size_t out_left = 3 * in_left + 16;
      text.resize(done + out_left);
      char* out = &text[done];
      const std::size_t result = ::iconv(handle_, &in, &in_left, &out, &out_left);
      error = result == SIZE_MAX ? errno : 0;
      text.resize(text.size() - out_left);
    } while (error == E2BIG);
    bytes.erase(0, bytes.size() - in_left);
    return error != EILSEQ;
  }

 private:
  iconv_t handle_{};
};

}  // namespace

std::optional<std::string> encoding_of_data(std::string_view start) {
  for (const auto& [mark, encoding] : kMarks) {
    if (start.starts_with(mark)) {
      return std::string(encoding);
    }
  }
  // Without a mark, the zero half of two Latin characters shows the byte order.
  const auto is_zero = [&](std::size_t i) { return start[i] == '\0'; };
  if (start.size() >= 4 && is_zero(0) != is_zero(1) && is_zero(0) == is_zero(2) &&
      is_zero(1) == is_zero(3)) {
    return is_zero(0) ? "UTF-16BE" : "UTF-16LE";
  }
  return std::nullopt;
}

bool names_utf8(std::string_view encoding) {
  constexpr std::array kNames = {"utf-8"sv, "utf8"sv, "utf-8-sig"sv};
  return std::ranges::count(kNames, ascii_lower_case(encoding)) > 0;
}

InputFile transcode(const InputFile& file, const std::string& encoding, const Spool::Check& check,
                    bool is_whole) {
  Decoder decoder(encoding);
  Spool spool(file.path(), check);
  std::string bytes;
  std::string text;
  std::uint64_t line = 1;
  bool after_return = false;
  for (std::uint64_t offset = 0;; offset += kPieceBytes) {
    const std::string piece = file.text_at(offset, kPieceBytes);
    bytes += piece;
    text.clear();
    const bool valid = decoder.decode(bytes, text);
    line += count_line_ends(text) - (after_return && text.starts_with('\n') ? 1 : 0);
    after_return = text.ends_with('\r');
    if (!valid || (is_whole && piece.empty() && !bytes.empty())) {
      throw InputError(message(
          "wrong-encoding",
          "{}, line {}: the text is not {}, or it is damaged here; name its encoding with {}",
          input_name(file.path()), line, printable(encoding), option("encoding")));
    }
    if (piece.empty()) {
      return std::move(spool).finish();
    }
    spool.write(text);
  }
}

std::optional<std::string> from_windows_1252(std::string_view bytes) {
  thread_local Decoder decoder{std::string(kWindows1252)};
  std::string rest(bytes);
  std::string text;
  return decoder.decode(rest, text) ? std::optional(std::move(text)) : std::nullopt;
}

}  // namespace leakbound
