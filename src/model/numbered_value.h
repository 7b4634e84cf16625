#pragma once

#include <cstddef>
#include <string>

namespace leakbound {

/// The name of an unlabelled value. It counts from 1, and is padded with zeros so that the byte
/// order of `size` such names is their own.
inline std::string numbered_value(std::size_t index, std::size_t size) {
  const std::string number = std::to_string(index + 1);
  return std::string(std::to_string(size).size() - number.size(), '0') + number;
}

}  // namespace leakbound
