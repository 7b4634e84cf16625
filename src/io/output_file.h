#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "io/compression.h"
#include "io/descriptor.h"
#include "io/output_path.h"
#include "io/temporary.h"

namespace leakbound {

enum class Readers {
  kUsual,      ///< Those of the file that is replaced, or else whoever the umask allows.
  kOwnerOnly,  ///< Mode 0600 from the moment the file exists.
};

/// A file that appears under its name, complete, at commit() or not at all. A symbolic link is
/// followed. A device or a pipe cannot be replaced, so it is written directly, as is
/// standard output, which is "-".
///
/// A name that cannot be used throws InputError; a failure of the disk throws Error.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path, Readers readers = Readers::kUsual,
                      Compression compression = Compression::kNone);
  OutputFile(OutputFile&& other) noexcept;
  OutputFile& operator=(OutputFile&&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  /// Leaves no copy of the bytes in memory.
  void write_unbuffered(std::string_view bytes);
  /// Ends the writing and waits for the disk, which leaves commit() only the naming to do.
  void finish();
  /// For between finish() and commit(): what was written. It is not open for a direct file.
  [[nodiscard]] Descriptor read_back() const;
  /// Finishes first, if that has not been done.
  void commit();
  /// As commit(), but never replaces anything. Returns false when the name is taken.
  [[nodiscard]] bool commit_if_new();

  /// Whether bytes can reach a reader before commit(), and so cannot be taken back.
  [[nodiscard]] bool is_direct() const { return destination_.empty(); }

 private:
  void open_temporary(unsigned mode);
  /// For a file without a name. Returns false when that one is taken.
  [[nodiscard]] bool link_as(const char* name) const;
  void write_through(std::string_view bytes, bool is_last = false);

  std::filesystem::path path_;         // As the caller spelled it, for messages.
  std::filesystem::path destination_;  // With links followed. Empty when written directly.
  Temporary temporary_;                // Only where a file cannot do without a name.
  Descriptor file_;
  std::unique_ptr<Compressor> compressor_;
  std::string buffer_;
  std::size_t unsynced_bytes_ = 0;
  bool finished_ = false;
};

}  // namespace leakbound
