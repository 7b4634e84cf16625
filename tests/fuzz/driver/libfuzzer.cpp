// Runs one target under libFuzzer: fuzz TARGET FOLDER [LIBFUZZER_FLAG...]. The folder holds the
// corpus, to which the seeds are added.

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <span>
#include <string>
#include <vector>

#include "fuzz/target.h"

// NOLINTBEGIN(readability-identifier-naming): libFuzzer chose these names.
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

namespace {

using leakbound::fuzz::Target;

const Target* chosen = nullptr;

std::string mutate_bytes(std::string text) {
  constexpr std::size_t kMostAdded = 16;
  const std::size_t size = text.size();
  text.resize(size + kMostAdded);
  text.resize(LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(text.data()), size, text.size()));
  return text;
}

void write_seeds(const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  for (std::size_t i = 0; i < chosen->seeds.size(); ++i) {
    std::ofstream(folder / fmt::format("seed-{}", i), std::ios::binary) << chosen->seeds[i];
  }
}

std::string dictionary() {
  std::string text = "\"0\"\n";  // libFuzzer refuses an empty one.
  for (const std::string_view word : chosen->words) {
    text += '"';
    for (const char c : word) {
      text += fmt::format("\\x{:02x}", static_cast<unsigned char>(c));
    }
    text += "\"\n";
  }
  return text;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen->check({reinterpret_cast<const char*>(data), size});
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t most, unsigned seed) {
  // One change in eight is left to damage the syntax.
  if (chosen->mutate != nullptr && seed % 8 != 0) {
    const std::string text = chosen->mutate({data, data + size}, seed, mutate_bytes);
    if (!text.empty() && text.size() <= most) {
      std::ranges::copy(text, data);
      return text.size();
    }
  }
  return LLVMFuzzerMutate(data, size, most);
}

// NOLINTNEXTLINE(readability-non-const-parameter)
extern "C" int LLVMFuzzerInitialize(int* count, char*** words) {
  const std::span arguments(*words, static_cast<std::size_t>(*count));
  const std::vector<Target>& all = leakbound::fuzz::targets();
  const auto found = std::ranges::find(all, *count > 2 ? arguments[1] : "", &Target::name);
  if (found == all.end()) {
    for (const Target& target : all) {
      fmt::print("{}\n", target.name);
    }
    std::exit(*count > 1 ? 2 : 0);
  }
  chosen = &*found;
  // A file in place of the folder is one input to run again.
  if (!std::filesystem::is_regular_file(arguments[2])) {
    write_seeds(arguments[2]);
  }
  static std::string flag =
      "-dict=" + leakbound::fuzz::scratch_file("words", dictionary()).string();
  arguments[1] = flag.data();
  return 0;
}
// NOLINTEND(readability-identifier-naming)
