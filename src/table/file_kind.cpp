#include "table/file_kind.h"

#include <array>

namespace leakbound {
namespace {

struct Signature {
  std::string_view bytes;
  std::string_view verdict;
};

constexpr std::array kSignatures = {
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
  return std::nullopt;
}

}  // namespace leakbound
