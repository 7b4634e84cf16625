#include "io/compression.h"

#define ZLIB_CONST
#include <fmt/format.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <new>

#include "base/limits.h"
#include "leakbound/error.h"

namespace leakbound {
namespace {

constexpr std::size_t kPackedBufferBytes = std::size_t{256} << 10U;
/// zlib's largest window, plus 16 for a gzip wrapper.
constexpr int kGzipWindow = MAX_WBITS + 16;

/// Hands out the pieces of a packed file, and spools what they unpack to.
class Unpacking {
 public:
  Unpacking(const InputFile& packed, Compression compression, const IsEnough& is_enough,
            const Spool::Check& check)
      : packed_(packed),
        compression_(compression),
        is_enough_(is_enough),
        spool_(packed.path(), check) {}

  /// Empty at the end of the file, and once there is enough.
  std::string_view next_piece() {
    offset_ += piece_.size();
    piece_ = has_enough_ ? "" : packed_.text_at(offset_, kPackedBufferBytes);
    return piece_;
  }

  /// `unread` is what is left of the piece. Returns whether to go on.
  bool write(std::string_view bytes, std::size_t unread) {
    spool_.write(bytes);
    written_ += bytes.size();
    has_enough_ = is_enough_(offset_ + piece_.size() - unread, written_);
    return !has_enough_;
  }

  Unpacked finish(bool ends_a_frame) && {
    if (!has_enough_ && !ends_a_frame) {
      refuse_damage("it is cut short");
    }
    return {std::move(spool_).finish(), !has_enough_};
  }

  [[noreturn]] void refuse_damage(std::string_view cause) const {
    throw InputError(fmt::format("{} is a damaged {} file ({}); copy or compress it again",
                                 input_name(packed_.path()), compression_name(compression_),
                                 cause));
  }

  [[noreturn]] void refuse_zstd_error(std::size_t result) const {
    if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation) {
      throw std::bad_alloc();
    }
    if (ZSTD_getErrorCode(result) == ZSTD_error_frameParameter_windowTooLarge) {
      throw InputError(fmt::format(
          "{} was compressed with a window above the limit of {} bytes; unpack it first, with "
          "zstd -d --long=31",
          input_name(packed_.path()), 1U << unsigned{kMaxZstdWindowLog}));
    }
    refuse_damage(ZSTD_getErrorName(result));
  }

 private:
  const InputFile& packed_;
  Compression compression_;
  const IsEnough& is_enough_;
  Spool spool_;
  std::string piece_;
  std::uint64_t offset_ = 0;
  std::uint64_t written_ = 0;
  bool has_enough_ = false;
};

void set_input(z_stream& stream, std::string_view bytes) {
  stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
  stream.avail_in = static_cast<uInt>(bytes.size());
}

void set_output(z_stream& stream, std::string& buffer) {
  stream.next_out = reinterpret_cast<Bytef*>(buffer.data());
  stream.avail_out = static_cast<uInt>(buffer.size());
}

/// False when only zeros are left of the input. Tapes and some archivers pad a file with them.
bool start_next_member(z_stream& stream) {
  for (; stream.avail_in > 0 && *stream.next_in == 0; --stream.avail_in) {
    ++stream.next_in;
  }
  return stream.avail_in > 0 && inflateReset(&stream) == Z_OK;
}

/// These two return whether the data ended where a frame does.
bool gunzip(Unpacking& file) {
  z_stream stream{};
  if (inflateInit2(&stream, kGzipWindow) != Z_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> owner(&stream, inflateEnd);
  std::string buffer(kPackedBufferBytes, '\0');
  int status = Z_OK;
  for (auto piece = file.next_piece(); !piece.empty(); piece = file.next_piece()) {
    set_input(stream, piece);
    do {
      if (status == Z_STREAM_END && !start_next_member(stream)) {
        break;
      }
      set_output(stream, buffer);
      status = inflate(&stream, Z_NO_FLUSH);
      if (status == Z_MEM_ERROR) {
        throw std::bad_alloc();
      }
      if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR) {
        file.refuse_damage(stream.msg != nullptr ? stream.msg : zError(status));
      }
    } while (file.write({buffer.data(), buffer.size() - stream.avail_out}, stream.avail_in) &&
             (stream.avail_in > 0 || (stream.avail_out == 0 && status != Z_STREAM_END)));
  }
  return status == Z_STREAM_END;
}

bool unzstd(Unpacking& file) {
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(),
                                                                     ZSTD_freeDCtx);
  if (!context) {
    throw std::bad_alloc();
  }
  ZSTD_DCtx_setParameter(context.get(), ZSTD_d_windowLogMax, kMaxZstdWindowLog);
  std::string buffer(kPackedBufferBytes, '\0');
  std::size_t left = 1;
  for (auto piece = file.next_piece(); !piece.empty(); piece = file.next_piece()) {
    ZSTD_inBuffer in{piece.data(), piece.size(), 0};
    ZSTD_outBuffer out{buffer.data(), buffer.size(), 0};
    do {
      out.pos = 0;
      left = ZSTD_decompressStream(context.get(), &out, &in);
      if (ZSTD_isError(left) != 0) {
        file.refuse_zstd_error(left);
      }
    } while (file.write({buffer.data(), out.pos}, in.size - in.pos) &&
             (in.pos < in.size || (out.pos == out.size && left > 0)));
  }
  return left == 0;
}

class GzipCompressor : public Compressor {
 public:
  GzipCompressor() {
    constexpr int kDefaultMemoryLevel = 8;
    if (deflateInit2(&stream_, Z_DEFAULT_COMPRESSION, Z_DEFLATED, kGzipWindow, kDefaultMemoryLevel,
                     Z_DEFAULT_STRATEGY) != Z_OK) {
      throw std::bad_alloc();
    }
  }
  ~GzipCompressor() override { deflateEnd(&stream_); }

  std::string pack(std::string_view bytes, bool is_last) override {
    std::string packed;
    set_input(stream_, bytes);
    do {
      set_output(stream_, buffer_);
      deflate(&stream_, is_last ? Z_FINISH : Z_NO_FLUSH);
      packed.append(buffer_.data(), buffer_.size() - stream_.avail_out);
    } while (stream_.avail_out == 0);
    return packed;
  }

 private:
  z_stream stream_{};
  std::string buffer_ = std::string(kPackedBufferBytes, '\0');
};

class ZstdCompressor : public Compressor {
 public:
  ZstdCompressor() {
    if (!context_) {
      throw std::bad_alloc();
    }
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_checksumFlag, 1);
  }

  std::string pack(std::string_view bytes, bool is_last) override {
    std::string packed;
    ZSTD_inBuffer in{bytes.data(), bytes.size(), 0};
    std::size_t left = 0;
    do {
      ZSTD_outBuffer out{buffer_.data(), buffer_.size(), 0};
      left =
          ZSTD_compressStream2(context_.get(), &out, &in, is_last ? ZSTD_e_end : ZSTD_e_continue);
      if (ZSTD_getErrorCode(left) == ZSTD_error_memory_allocation) {
        throw std::bad_alloc();
      }
      if (ZSTD_isError(left) != 0) {
        throw Error(fmt::format("cannot compress: {}", ZSTD_getErrorName(left)));
      }
      packed.append(buffer_.data(), out.pos);
    } while (in.pos < in.size || (is_last && left > 0));
    return packed;
  }

 private:
  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context_{ZSTD_createCCtx(), ZSTD_freeCCtx};
  std::string buffer_ = std::string(kPackedBufferBytes, '\0');
};

}  // namespace

Compression compression_of_data(std::string_view start) {
  if (start.starts_with("\x1f\x8b")) {
    return Compression::kGzip;
  }
  // The second is the skippable frame that pzstd begins with.
  const bool is_zstd = start.starts_with("\x28\xb5\x2f\xfd") || start.starts_with("P*M\x18");
  return is_zstd ? Compression::kZstd : Compression::kNone;
}

Compression compression_of_name(const std::filesystem::path& path) {
  if (path.extension() == ".gz") {
    return Compression::kGzip;
  }
  return path.extension() == ".zst" ? Compression::kZstd : Compression::kNone;
}

std::string compression_name(Compression compression) {
  if (compression == Compression::kNone) {
    return "";
  }
  return compression == Compression::kGzip ? "gzip" : "zstd";
}

Unpacked unpack(const InputFile& packed, Compression compression, const IsEnough& is_enough,
                const Spool::Check& check) {
  Unpacking file(packed, compression, is_enough, check);
  const bool ends_a_frame = compression == Compression::kGzip ? gunzip(file) : unzstd(file);
  return std::move(file).finish(ends_a_frame);
}

std::optional<std::uint64_t> declared_size(const InputFile& packed) {
  constexpr std::size_t kLongestFrameHeader = 18;
  const std::string start = packed.text_at(0, kLongestFrameHeader);
  const std::uint64_t size = ZSTD_getFrameContentSize(start.data(), start.size());
  const bool is_known = size != ZSTD_CONTENTSIZE_UNKNOWN && size != ZSTD_CONTENTSIZE_ERROR;
  return is_known ? std::optional(size) : std::nullopt;
}

std::unique_ptr<Compressor> Compressor::make(Compression compression) {
  if (compression == Compression::kGzip) {
    return std::make_unique<GzipCompressor>();
  }
  return compression == Compression::kZstd ? std::make_unique<ZstdCompressor>() : nullptr;
}

}  // namespace leakbound
