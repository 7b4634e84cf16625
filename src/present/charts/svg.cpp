#include "present/charts/svg.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace leakbound::svg {
namespace {

using markup::element;
using markup::Markup;

constexpr std::string_view kFonts = "system-ui,Segoe UI,Roboto,Helvetica,Arial,sans-serif";
constexpr std::string_view kEllipsis = "…";

/// The width of the character that `byte` begins, in ems; 0 for its later bytes.
double ems(char byte) {
  const auto code = static_cast<unsigned char>(byte);
  if (code >= 0x80) {
    if (code < 0xc0) {
      return 0;
    }
    return code < 0xe0 ? 0.7 : 1.1;
  }
  if (std::string_view(" !'(),-./:;I[]fijlrt|").find(byte) != std::string_view::npos) {
    return 0.4;
  }
  if (byte == '@' || byte == 'W') {
    return 1.1;
  }
  if (std::string_view("%Mmw").find(byte) != std::string_view::npos) {
    return 0.98;
  }
  return (byte >= 'a' && byte <= 'z') || (byte >= '0' && byte <= '9') ? 0.64 : 0.77;
}

/// The length of the longest start of `text` that is no wider than `width`.
std::size_t bytes_within(std::string_view text, double width) {
  double used = 0;
  for (std::size_t end = 0; end < text.size(); ++end) {
    used += ems(text[end]) * kFontSize;
    if (used > width) {
      return end;
    }
  }
  return text.size();
}

Markup picture(std::string_view name, std::string_view size, double width, const Drawing& drawing) {
  return element("svg",
                 {{"xmlns", size.empty() ? "http://www.w3.org/2000/svg" : ""},
                  {"class", size},
                  {"role", "img"},
                  {"aria-label", name},
                  {"width", width},
                  {"height", drawing.height},
                  {"viewBox", fmt::format("0 0 {} {}", width, markup::coordinate(drawing.height))},
                  {"font-family", kFonts},
                  {"font-size", kFontSize}},
                 drawing.shapes);
}

}  // namespace

double text_width(std::string_view text) {
  double width = 0;
  for (const char byte : text) {
    width += ems(byte) * kFontSize;
  }
  return width;
}

std::string fitted(std::string_view text, double width) {
  std::string shown = markup::visible(text);
  if (text_width(shown) <= width) {
    return shown;
  }
  return shown.substr(0, bytes_within(shown, width - text_width(kEllipsis))).append(kEllipsis);
}

std::vector<std::string> wrapped(std::string_view text, double width, std::size_t most_lines) {
  const std::string shown = markup::visible(text);
  std::vector<std::string> rows;
  for (std::string_view rest = shown; !rest.empty();) {
    const std::size_t fits = bytes_within(rest, width);
    if (fits == rest.size() || fits == 0 || rows.size() + 1 >= most_lines) {
      rows.push_back(fitted(rest, width));
      break;
    }
    // After a space if there is one, else after a hyphen or the like, else within the word.
    std::size_t last = rest.substr(0, fits + 1).rfind(' ');
    if (last == std::string_view::npos) {
      last = rest.substr(0, fits).find_last_of("-|/_");
    }
    const std::size_t end = last == std::string_view::npos ? fits : last + 1;
    rows.emplace_back(rest.substr(0, rest[end - 1] == ' ' ? end - 1 : end));
    rest.remove_prefix(end);
  }
  return rows;
}

Markup lines(double x, double y, const std::vector<std::string>& rows, const TextStyle& style) {
  Markup shapes;
  y -= 8 * (static_cast<double>(rows.size()) - 1);
  for (const std::string& row : rows) {
    shapes += text(x, y, row, style);
    y += 16;
  }
  return shapes;
}

Markup text(double x, double y, std::string_view content, const TextStyle& style) {
  return element("text",
                 {{"x", x},
                  {"y", y + (0.35 * kFontSize)},
                  {"text-anchor", style.anchor},
                  {"fill", style.colour},
                  {"font-weight", style.bold ? "600" : ""},
                  {"stroke", style.halo ? "#fff" : ""},
                  {"stroke-width", style.halo ? "4" : ""},
                  {"stroke-linejoin", style.halo ? "round" : ""},
                  {"paint-order", style.halo ? "stroke" : ""}},
                 content);
}

Markup line(double x1, double y1, double x2, double y2, std::string_view colour) {
  return element("line", {{"x1", x1}, {"y1", y1}, {"x2", x2}, {"y2", y2}, {"stroke", colour}});
}

Markup box(double x, double y, double width, double height, std::string_view colour) {
  return element("rect",
                 {{"x", x}, {"y", y}, {"width", width}, {"height", height}, {"fill", colour}});
}

Ticks ticks(double low, double high, int most_intervals) {
  if (high - low <= 1e-12 * std::max({1e-3, std::abs(low), std::abs(high)})) {
    high = low + std::max(1.0, std::abs(low));
  }
  // Rounding noise at an end must not cost a whole further interval.
  const auto first = [&](double step) { return std::floor((low / step) + 1e-6); };
  const auto last = [&](double step) { return std::ceil((high / step) - 1e-6); };
  const int intervals = std::max(most_intervals, 2);
  int exponent = static_cast<int>(std::floor(std::log10((high - low) / intervals)));
  double step = 0;
  for (;; ++exponent) {
    for (const double digit : {5.0, 2.0, 1.0}) {
      const double candidate = digit * std::pow(10.0, exponent);
      step = last(candidate) - first(candidate) <= intervals ? candidate : step;
    }
    if (step > 0) {
      break;
    }
  }
  Ticks result;
  for (auto index = static_cast<std::int64_t>(first(step));
       index <= static_cast<std::int64_t>(last(step)); ++index) {
    const double value = static_cast<double>(index) * step;
    const bool ordinary = exponent >= -5 && exponent <= 5 && value != 0;
    result.values.push_back(value);
    result.labels.push_back(ordinary ? fmt::format("{:.{}f}", value, std::max(0, -exponent))
                                     : fmt::format("{:g}", value));
  }
  return result;
}

Markup responsive(std::string_view name, const Painter& paint) {
  return picture(name, "wide", kWide, paint(kWide)) +
         picture(name, "narrow", kNarrow, paint(kNarrow));
}

std::string file(std::string_view title, const Painter& paint) {
  constexpr double kMargin = 20;
  Markup shapes;
  double y = kMargin;
  // Bold text is wider.
  for (const std::string& row : wrapped(title, 0.92 * kWide)) {
    shapes += text(kMargin, y + 6, row, {.bold = true});
    y += 19;
  }
  y += 8;
  const Drawing drawing = paint(kWide);
  shapes +=
      element("g", {{"transform", fmt::format("translate({} {})", kMargin, y)}}, drawing.shapes);
  const double width = kWide + (2 * kMargin);
  const double height = y + drawing.height + (kMargin / 2);
  shapes = element("title", title) + box(0, 0, width, height, "#fff") + shapes;
  return picture(title, "", width, {shapes, height}).source() + "\n";
}

}  // namespace leakbound::svg
