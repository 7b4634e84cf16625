#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <random>
#include <string>
#include <vector>

#include "base/text.h"
#include "present/charts/line_chart.h"
#include "present/charts/svg.h"
#include "present/html/markup.h"

namespace leakbound {
namespace {

using markup::element;

bool has(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

TEST(Markup, TextStaysTextInContentAndAttributes) {
  const std::string hostile = "\"><script>&\x1b\xff\xe2\x80\x8f\xef\xbf\xbf";
  const std::string shown = R"(&quot;&gt;&lt;script&gt;&amp;\x1b\xff\u200f\uffff)";
  EXPECT_EQ(element("p", {{"title", hostile}}, hostile).source(),
            "<p title=\"" + shown + "\">" + shown + "</p>");
}

TEST(Markup, AFramedPageIsOneAttribute) {
  const std::string frame = framed_page(html_page("t", element("p", "a<b")), "t", 100);
  EXPECT_TRUE(has(frame, "&lt;p&gt;a&amp;lt;b&lt;/p&gt;"));
  EXPECT_TRUE(has(frame, "sandbox="));
  EXPECT_FALSE(has(frame, "<style"));
  EXPECT_FALSE(has(frame, "\\n"));
}

TEST(Svg, TicksAreRoundAndCoverTheRange) {
  EXPECT_EQ(svg::ticks(0, 0.73, 5).labels,
            (std::vector<std::string>{"0", "0.2", "0.4", "0.6", "0.8"}));
  EXPECT_EQ(svg::ticks(0, 0.1 + 0.2, 3).labels.back(), "0.3");
  EXPECT_EQ(svg::ticks(0, 0, 2).labels, (std::vector<std::string>{"0", "0.5", "1.0"}));
  std::mt19937_64 random(1);
  std::uniform_real_distribution<double> unit(-1, 1);
  for (int trial = 0; trial < 1000; ++trial) {
    const double scale = std::pow(10, 9 * unit(random));
    const double low = scale * unit(random);
    const double high = low + (scale * (1.01 + unit(random)));
    const svg::Ticks ticks = svg::ticks(low, high, 5);
    ASSERT_GE(ticks.values.size(), 2U);
    ASSERT_LE(ticks.values.size(), 6U);
    ASSERT_LE(ticks.values.front(), low + (1e-5 * scale));
    ASSERT_GE(ticks.values.back(), high - (1e-5 * scale));
  }
}

TEST(Svg, LongTextIsCutBetweenCharacters) {
  for (int width = 20; width < 90; ++width) {
    const std::string cut = svg::fitted("größer 日本語のとても長いラベル", width);
    EXPECT_TRUE(is_utf8(cut) && cut.ends_with("…")) << cut;
    EXPECT_LE(svg::text_width(cut), width);
  }
}

TEST(LineChart, BreaksAtGapsAndKeepsEveryNumberInItsTable) {
  const LineChart chart{
      .title = "A <chart>",
      .x_label = "x",
      .y_label = "y",
      .x = {0, 1, 2, 3, 4, 5},
      .series = {{"broken", {0, 1, std::nullopt, 2, std::numeric_limits<double>::infinity(), 1}},
                 {"unseen", {9, 9, 9, 9, 9, 12.5}, false}}};
  const std::string file = svg_file(chart);
  EXPECT_TRUE(has(file, "d=\"M31.8 303L167.3 168M438.2 33M709.1 168\"")) << file;
  EXPECT_TRUE(has(file, "aria-label=\"A &lt;chart&gt;\""));
  EXPECT_FALSE(has(file, "unseen") || has(file, "nan") || has(file, "inf"));
  EXPECT_TRUE(has(html_figure(chart).source(), ">12.50<"));
}

}  // namespace
}  // namespace leakbound
