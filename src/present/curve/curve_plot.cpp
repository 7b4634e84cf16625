#include "present/curve/curve_plot.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/wording.h"

namespace leakbound {
namespace {

constexpr std::size_t kWidth = 64;
constexpr std::size_t kHeight = 12;

struct PlotPoint {
  double epsilon;
  double found;
  double limit;
};

class Canvas {
 public:
  explicit Canvas(const std::vector<PlotPoint>& samples)
      : left_(samples.front().epsilon), right_(samples.back().epsilon) {
    for (const PlotPoint& sample : samples) {
      bottom_ = std::min({bottom_, sample.found, sample.limit});
      top_ = std::max({top_, sample.found, sample.limit});
    }
  }

  void put(double x, double y, char mark) {
    // A curve that is flat but for rounding is drawn as flat.
    const double depth = top_ - bottom_ > kOptimalGap ? (top_ - y) / (top_ - bottom_) : 0;
    rows_.at(cell(depth, kHeight)).at(cell((x - left_) / (right_ - left_), kWidth)) = mark;
  }

  void join(const PlotPoint& from, const PlotPoint& to, double PlotPoint::*value, char mark) {
    const double step = (right_ - left_) / (kWidth - 1);
    for (std::size_t column = 0; column < kWidth; ++column) {
      const double x = left_ + step * static_cast<double>(column);
      const double share = (x - from.epsilon) / (to.epsilon - from.epsilon);
      if (share >= 0 && share <= 1 + 1e-9) {
        put(x, std::lerp(from.*value, to.*value, share), mark);
      }
    }
  }

  [[nodiscard]] bool shows(char mark) const {
    return std::ranges::any_of(
        rows_, [&](const std::string& row) { return row.find(mark) != std::string::npos; });
  }

  [[nodiscard]] std::string str() const {
    std::string text;
    const std::size_t rows = top_ - bottom_ > kOptimalGap ? kHeight : 1;
    for (std::size_t row = 0; row < rows; ++row) {
      const bool is_end = row == 0 || row + 1 == rows;
      text += fmt::format("{:>10} |{}\n", is_end ? figure(row == 0 ? top_ : bottom_) : "",
                          rows_[row].substr(0, rows_[row].find_last_not_of(' ') + 1));
    }
    return text + fmt::format("{:>12}{:-<{}}\n{:12}{:<20g}{:^{}}{:>20g}\n", "+", "", kWidth, "",
                              left_, "epsilon", kWidth - 40, right_);
  }

 private:
  static std::size_t cell(double share, std::size_t cells) {
    return static_cast<std::size_t>(
        std::lround(std::clamp(share, 0.0, 1.0) * static_cast<double>(cells - 1)));
  }

  double left_;
  double right_;
  double bottom_ = HUGE_VAL;
  double top_ = -HUGE_VAL;
  std::vector<std::string> rows_{kHeight, std::string(kWidth, ' ')};
};

}  // namespace

std::string terminal_plot(const Curve& curve) {
  std::vector<PlotPoint> samples;
  for (const CurvePoint& point : curve.points) {
    if (const auto& result = point.result) {
      const double found = result->loss.value_or(result->information_bits);
      // An estimate's only limit is all that there is to know, which would flatten its curve.
      samples.push_back({point.epsilon, found,
                         curve.is_estimate
                             ? found
                             : result->loss_lower_bound.value_or(result->upper_bound_bits)});
    }
  }
  if (samples.size() < 2) {
    return "";
  }
  Canvas canvas(samples);
  for (const auto& [value, mark] : {std::pair{&PlotPoint::limit, '-'}, {&PlotPoint::found, '.'}}) {
    for (std::size_t k = 1; k < samples.size(); ++k) {
      canvas.join(samples[k - 1], samples[k], value, mark);
    }
  }
  for (const PlotPoint& sample : samples) {
    canvas.put(sample.epsilon, sample.found, 'o');
  }
  for (const PlotPoint& sample : samples) {
    if (sample.epsilon == curve.marked_epsilon) {
      canvas.put(sample.epsilon, sample.found, '*');
    }
  }
  const bool of_loss = curve.problem.utility == Utility::kAccuracy;
  std::string title = of_loss ? "  Loss (o)" : "  Bits kept (o)";
  if (canvas.shows('-')) {
    title += of_loss ? ", and the least possible (-)" : ", and the most possible (-)";
  }
  return title + '\n' + canvas.str();
}

}  // namespace leakbound
