#include "table/file_kind.h"

#include <array>

namespace leakbound {
namespace {

using std::string_view_literals::operator""sv;

struct Signature {
  std::string_view bytes;
  std::string_view verdict;
};

constexpr std::string_view kUtf16 = "is UTF-16 text; save it as UTF-8";
constexpr std::string_view kUtf32 = "is UTF-32 text; save it as UTF-8";

constexpr std::array kSignatures = {
    Signature{"\xff\xfe\0\0"sv, kUtf32},
    Signature{"\0\0\xfe\xff"sv, kUtf32},
    Signature{"\xff\xfe", kUtf16},
    Signature{"\xfe\xff", kUtf16},
    Signature{"\x1f\x8b", "is compressed with gzip; decompress it first"},
    Signature{"\x28\xb5\x2f\xfd", "is compressed with zstd; decompress it first"},
    Signature{"\xfd\x37zXZ", "is compressed with xz; decompress it first"},
    Signature{"BZh91AY&SY", "is compressed with bzip2; decompress it first"},
    Signature{"PK\x03\x04", "is a spreadsheet or a zip archive; save the table as CSV"},
    Signature{"\xd0\xcf\x11\xe0", "is a spreadsheet; save the table as CSV"},
    Signature{"PAR1\x15", "is a Parquet file; save the table as CSV"},
};

}  // namespace

std::optional<std::string_view> why_not_text(std::string_view start) {
  for (const Signature& signature : kSignatures) {
    if (start.starts_with(signature.bytes)) {
      return signature.verdict;
    }
  }
  if (start.find('\0') < start.find_first_of("\r\n")) {
    return "has a zero byte in its first line, so it is UTF-16 or binary; save it as UTF-8 CSV";
  }
  return std::nullopt;
}

}  // namespace leakbound
