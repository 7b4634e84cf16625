#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "io/input_file.h"

namespace leakbound {

enum class Compression { kNone, kGzip, kZstd };

/// By the first bytes of a file.
Compression compression_of_data(std::string_view start);
/// By the extension, .gz or .zst.
Compression compression_of_name(const std::filesystem::path& path);
/// "gzip", "zstd" or empty.
std::string compression_name(Compression compression);

/// Is told how many bytes have been read, and what they have unpacked to. True ends the unpacking.
using IsEnough = std::function<bool(std::uint64_t packed, std::uint64_t unpacked)>;

struct Unpacked {
  InputFile file;
  bool is_whole = true;
};

/// Unpacks all members or frames into a Spool. Throws InputError when they are damaged or cut
/// short, or need too large a window.
Unpacked unpack(const InputFile& packed, Compression compression, const IsEnough& is_enough,
                const Spool::Check& check);

/// What the first frame of a zstd file says that it unpacks to, if it says.
std::optional<std::uint64_t> declared_size(const InputFile& packed);

class Compressor {
 public:
  /// Null for kNone.
  static std::unique_ptr<Compressor> make(Compression compression);

  Compressor() = default;
  Compressor(const Compressor&) = delete;
  Compressor& operator=(const Compressor&) = delete;
  virtual ~Compressor() = default;

  /// Returns the packed bytes that are ready. The last call gets all the rest.
  virtual std::string pack(std::string_view bytes, bool is_last) = 0;
};

}  // namespace leakbound
