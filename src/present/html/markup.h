#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// HTML and SVG that escape by construction. A string becomes markup only as text, and the names of
// elements and attributes can only be literals, so no caller can forget to escape.

namespace leakbound::markup {

/// Text that stands in the source, and so cannot be a user's.
class Literal {
 public:
  consteval Literal(const char* text) : text_(text) {}
  [[nodiscard]] std::string_view view() const { return text_; }

 private:
  std::string_view text_;
};

class Attribute {
 public:
  /// An attribute whose value is empty is left out.
  Attribute(Literal name, std::string_view value);
  /// A coordinate or a length, to a tenth of a pixel.
  Attribute(Literal name, double value);
  [[nodiscard]] const std::string& source() const { return source_; }

 private:
  std::string source_;
};

/// A run of text and whole elements.
class Markup {
 public:
  Markup() = default;
  /// Text. Characters that control, reorder or are not UTF-8 are shown as escapes such as \x1b.
  Markup(std::string_view text);
  Markup(const std::string& text) : Markup(std::string_view(text)) {}
  Markup(const char* text) : Markup(std::string_view(text)) {}

  /// Taken as it stands: a doctype or a style sheet.
  static Markup verbatim(Literal source);

  Markup& operator+=(const Markup& more);
  friend Markup operator+(Markup left, const Markup& right) { return std::move(left += right); }

  [[nodiscard]] bool empty() const { return source_.empty(); }
  [[nodiscard]] const std::string& source() const { return source_; }

 private:
  friend Markup element(Literal name, std::initializer_list<Attribute> attributes,
                        const Markup& content);
  std::string source_;
};

Markup element(Literal name, std::initializer_list<Attribute> attributes,
               const Markup& content = {});
inline Markup element(Literal name, const Markup& content) { return element(name, {}, content); }

/// What a reader of the page sees of `text`.
std::string visible(std::string_view text);

/// As in Attribute, for the data of a path.
std::string coordinate(double value);

}  // namespace leakbound::markup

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
