// What every chart shares: colours, text that fits, axis ticks, and the two sizes.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "present/html/markup.h"

namespace leakbound::svg {

// Okabe and Ito's colours, darkened where they would be faint on white. No chart relies on colour
// alone.
constexpr std::string_view kBlue = "#0067a5";
constexpr std::string_view kVermilion = "#c84f00";
constexpr std::string_view kGreen = "#00805e";
constexpr std::string_view kPurple = "#b0578a";
constexpr std::string_view kOchre = "#a67400";
constexpr std::string_view kInk = "#1b2430";
constexpr std::string_view kMuted = "#566170";
constexpr std::string_view kGrey = "#a9b2be";
constexpr std::string_view kGrid = "#e3e7ec";
constexpr std::string_view kSky = "#3d94cf";
constexpr std::string_view kPaleBlue = "#d5e7f4";

constexpr double kFontSize = 13;
/// A chart is drawn once for a page and once for a phone, so that its text never shrinks.
constexpr double kWide = 720;
constexpr double kNarrow = 340;

/// An estimate in pixels that errs on the wide side.
double text_width(std::string_view text);
/// The printable text, cut short with an ellipsis where it is wider than `width`.
std::string fitted(std::string_view text, double width);
/// The text in lines no wider than `width`. The last is cut short if there would be more.
std::vector<std::string> wrapped(std::string_view text, double width, std::size_t most_lines = 3);

struct TextStyle {
  /// "middle" or "end"; empty for the start.
  std::string_view anchor{};
  std::string_view colour = kInk;
  bool bold = false;
  /// A white outline, for text that may lie across lines.
  bool halo = false;
};

/// Text whose vertical middle is at `y`.
markup::Markup text(double x, double y, std::string_view content, const TextStyle& style = {});
/// Lines of text, 16 pixels apart, around `y`.
markup::Markup lines(double x, double y, const std::vector<std::string>& rows,
                     const TextStyle& style = {});
markup::Markup line(double x1, double y1, double x2, double y2, std::string_view colour);
markup::Markup box(double x, double y, double width, double height, std::string_view colour);

/// Round numbers that cover a range.
struct Ticks {
  std::vector<double> values;
  std::vector<std::string> labels;
};
Ticks ticks(double low, double high, int most_intervals);

struct Drawing {
  markup::Markup shapes;
  double height = 0;
};
using Painter = std::function<Drawing(double width)>;

/// Both sizes, of which the page's style shows one. `name` is what a screen reader says.
markup::Markup responsive(std::string_view name, const Painter& paint);
/// A file of its own, on white, under `title`.
std::string file(std::string_view title, const Painter& paint);

}  // namespace leakbound::svg
