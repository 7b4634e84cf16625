// HTML and SVG that escape by construction. A string becomes markup only as text, and the names of
// elements and attributes can only be literals, so no caller can forget to escape.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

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
