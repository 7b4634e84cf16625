// A self-contained HTML page, and the blocks that go on it.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "present/html/markup.h"

namespace leakbound {

/// The whole file. It holds its own style, and its policy forbids scripts and every request.
std::string html_page(std::string_view title, const markup::Markup& body);

/// A page from html_page() in a sandboxed frame, for a notebook: neither can restyle the other.
std::string framed_page(std::string_view page, std::string_view title, int height_pixels);

struct PageTable {
  std::vector<std::string> header;
  /// The first cell of a row names it.
  std::vector<std::vector<std::string>> rows{};
  /// So many columns hold words, and the rest numbers.
  std::size_t word_columns = 1;
};

/// A table that is wider than the page scrolls by itself.
markup::Markup html_table(std::string_view name, const PageTable& table);

/// A chart under its title, with its numbers folded away below it.
markup::Markup html_figure(std::string_view title, const markup::Markup& chart,
                           const PageTable& numbers);

}  // namespace leakbound
