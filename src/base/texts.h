#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace leakbound {

/// Many texts in one piece of memory, as Arrow lays them out.
struct Texts {
  std::vector<std::int64_t> offsets{0};
  std::string bytes;

  void add(std::string_view text) { offsets.push_back(std::ssize(bytes += text)); }
  [[nodiscard]] std::size_t size() const { return offsets.size() - 1; }
  [[nodiscard]] std::string_view operator[](std::size_t index) const {
    return {bytes.data() + offsets[index], bytes.data() + offsets[index + 1]};
  }
};

}  // namespace leakbound
