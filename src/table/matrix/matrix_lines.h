#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "leakbound/counts.h"

namespace leakbound {

/// The lines of a matrix file, without blank ones and comments. They point into its text, and are
/// split into cells only on demand. Errors are InputError, without the file's name.
class MatrixLines {
 public:
  explicit MatrixLines(std::string_view text);

  [[nodiscard]] std::size_t size() const { return lines_.size(); }
  /// As an editor counts it.
  [[nodiscard]] std::size_t number(std::size_t line) const { return lines_[line].number; }
  [[nodiscard]] Cells cells(std::size_t line) const;

 private:
  struct Line {
    std::size_t number;
    std::string_view text;
  };

  [[nodiscard]] char find_separator() const;

  std::vector<Line> lines_;
  char separator_ = ' ';
};

}  // namespace leakbound
