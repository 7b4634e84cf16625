#include "io/output_file.h"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <array>
#include <csignal>
#include <string>

#include "io/temporary.h"
#include "support/errors.h"
#include "support/files.h"

namespace leakbound {
namespace {

namespace fs = std::filesystem;

void save(const fs::path& path, std::string_view text, Readers readers = Readers::kUsual) {
  OutputFile file(path, readers);
  file.write(text);
  file.commit();
}

/// Makes writes fail part of the way through a file, as on a full disk.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t bytes) : old_handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    ::getrlimit(RLIMIT_FSIZE, &old_limit_);
    const rlimit limit{bytes, old_limit_.rlim_max};
    ::setrlimit(RLIMIT_FSIZE, &limit);
  }
  ~FileSizeLimit() {
    ::setrlimit(RLIMIT_FSIZE, &old_limit_);
    std::signal(SIGXFSZ, old_handler_);
  }

 private:
  void (*old_handler_)(int);
  rlimit old_limit_{};
};

TEST(OutputFile, ReplacesTheOldFileOnlyAtCommit) {
  const TempDir dir;
  const fs::path path = dir.write("out", "old");
  const std::string large(200'000, 'x');
  OutputFile(path).write(large);
  EXPECT_EQ(read_file(path), "old");

  OutputFile file(path);
  file.write("a");
  file.write(large);
  file.write("b");
  EXPECT_EQ(read_file(path), "old");
  file.commit();
  EXPECT_EQ(read_file(path), "a" + large + "b");
  EXPECT_EQ(dir.names(), std::vector<std::string>{"out"});
}

TEST(OutputFile, LeavesTheOldFileWholeWhenSpaceRunsOut) {
  const TempDir dir;
  const fs::path path = dir.write("out", "old");
  const auto overfill = [&] {
    const FileSizeLimit limit(100);
    save(path, std::string(1000, 'x'));
  };
  EXPECT_TRUE(fails_with<Error>(overfill, {"cannot write", "/out'", "too large"}));
  EXPECT_EQ(read_file(path), "old");
  EXPECT_EQ(dir.names(), std::vector<std::string>{"out"});
}

TEST(OutputFile, KeepsTheOldModeUnlessItIsForTheOwnerOnly) {
  const TempDir dir;
  const fs::path path = dir.write("out", "old");
  fs::permissions(path, static_cast<fs::perms>(0640));
  save(path, "new");
  EXPECT_EQ(fs::status(path).permissions(), static_cast<fs::perms>(0640));
  save(path, "new", Readers::kOwnerOnly);
  EXPECT_EQ(fs::status(path).permissions(), static_cast<fs::perms>(0600));
}

TEST(OutputFile, FollowsALinkEvenToAFileThatIsNotThereYet) {
  const TempDir dir;
  fs::create_symlink("real", dir / "link");
  for (const char* text : {"first", "second"}) {
    save(dir / "link", text);
    EXPECT_TRUE(fs::is_symlink(dir / "link"));
    EXPECT_EQ(read_file(dir / "real"), text);
  }
}

TEST(OutputFile, WritesToAPipeDirectly) {
  const TempDir dir;
  ASSERT_EQ(::mkfifo((dir / "pipe").c_str(), 0600), 0);
  const Descriptor reader(::open((dir / "pipe").c_str(), O_RDONLY | O_NONBLOCK));
  save(dir / "pipe", "abc");
  std::array<char, 8> bytes{};
  EXPECT_EQ(::read(reader.number(), bytes.data(), bytes.size()), 3);
  EXPECT_TRUE(fs::is_fifo(dir / "pipe"));
}

TEST(OutputFile, AppendsToAStreamThatIsRedirectedToAFile) {
  const TempDir dir;
  const Descriptor stream(::open(dir.write("log", "old ").c_str(), O_WRONLY | O_APPEND));
  save("/dev/fd/" + std::to_string(stream.number()), "new");
  EXPECT_EQ(read_file(dir / "log"), "old new");
}

TEST(OutputFile, RefusesNamesThatCannotBeUsed) {
  const TempDir dir;
  fs::create_symlink("loop", dir / "loop");
  EXPECT_TRUE(
      fails_with<MissingFileError>([&] { save(dir / "no/out", ""); }, {"folder does not exist"}));
  EXPECT_TRUE(
      fails_with<MissingFileError>([&] { save(dir / "no/", ""); }, {"folder does not exist"}));
  EXPECT_TRUE(fails_with([&] { save(dir.path(), ""); }, {"directory"}));
  EXPECT_TRUE(fails_with([&] { save(dir / "loop", ""); }, {"symbolic links"}));
  EXPECT_TRUE(fails_with([&] { save("", ""); }, {"empty"}));
}

TEST(OutputFile, CanRefuseToReplaceAFile) {
  const TempDir dir;
  OutputFile first(dir / "out");
  OutputFile second(dir / "out");
  first.write("first");
  second.write("second");
  EXPECT_TRUE(first.commit_if_new());
  EXPECT_FALSE(second.commit_if_new());
  EXPECT_EQ(read_file(dir / "out"), "first");
}

TEST(OldFile, IsPutBackThroughALinkWithItsMode) {
  const TempDir dir;
  fs::permissions(dir.write("real", "old"), static_cast<fs::perms>(0640));
  fs::create_symlink("real", dir / "link");
  for (const char* name : {"link", "absent"}) {
    OldFile old(dir / name);
    save(dir / name, "new", Readers::kOwnerOnly);
    old.restore();
  }
  EXPECT_EQ(dir.names(), (std::vector<std::string>{"link", "real"}));
  EXPECT_EQ(read_file(dir / "link"), "old");
  EXPECT_EQ(fs::status(dir / "real").permissions(), static_cast<fs::perms>(0640));
}

TEST(Temporary, DeletesAFolderButNothingThatItLinksTo) {
  const TempDir dir;
  fs::create_directory(dir / "kept");
  write_file(dir / "kept/file", "kept");
  {
    const Temporary hidden(dir / "out");
    // More than one listing holds.
    for (int i = 0; i < 200; ++i) {
      fs::create_directories(fs::path(hidden.path()) / std::to_string(i) / "inner");
    }
    fs::create_directory_symlink(dir / "kept", fs::path(hidden.path()) / "link");
  }
  EXPECT_EQ(dir.names(), std::vector<std::string>{"kept"});
  EXPECT_EQ(read_file(dir / "kept/file"), "kept");
}

TEST(RequireDistinct, SeesThroughLinksAndSpellings) {
  const TempDir dir;
  const fs::path input = dir.write("in", "x");
  fs::create_symlink("in", dir / "soft");
  fs::create_hard_link(input, dir / "hard");
  for (const char* name : {"in", "./in", "soft", "hard"}) {
    EXPECT_TRUE(fails_with([&] { require_distinct(dir / name, input); }, {"overwrite"})) << name;
  }
  EXPECT_TRUE(fails_with([&] { require_distinct(dir / "new", dir / "./new"); }, {"overwrite"}));
  EXPECT_NO_THROW(require_distinct(dir / "new", input));
  EXPECT_NO_THROW(require_distinct(dir.write("other", "x"), input));
}

}  // namespace
}  // namespace leakbound
