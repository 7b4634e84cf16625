#include "present/curve/curve_tables.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "base/text.h"
#include "base/wording.h"
#include "model/criterion_traits.h"
#include "model/several_bounds.h"
#include "present/curve/curve_file.h"
#include "present/summary/sentences.h"

namespace leakbound {
namespace {

constexpr std::size_t kLineWidth = 100;

std::size_t width_of(const TextColumn& column) {
  return 2 + std::ranges::max(column, {}, &std::string::size).size();
}

std::string aligned(const std::vector<TextColumn>& columns) {
  std::vector<std::string> lines(columns[0].size(), "  ");
  for (const TextColumn& column : columns) {
    const std::size_t width = width_of(column);
    for (std::size_t row = 0; row < lines.size(); ++row) {
      lines[row] += fmt::format("{:<{}}", column[row], width);
    }
  }
  std::string text;
  for (const std::string& line : lines) {
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

template <typename Describe>
TextColumn column_of(const Curve& curve, const char* heading, const Describe& describe) {
  TextColumn column{heading};
  for (const CurvePoint& point : curve.points) {
    column.push_back(point.result ? describe(*point.result) : "-");
  }
  return column;
}

TextColumn epsilons_of(const Curve& curve) {
  TextColumn column{"epsilon"};
  for (const CurvePoint& point : curve.points) {
    column.push_back(
        fmt::format("{}{}", point.epsilon, point.epsilon == curve.marked_epsilon ? " *" : ""));
  }
  return column;
}

// Rounded outward, so small a range would look far wider than it is.
bool is_unmoved(const CurveResult& result) {
  const LiftRange range = lift_range(result.disclosure);
  return range.highest - range.lowest <= 2 * kSmallestExactBound;
}

void add_beliefs(const Curve& curve, std::vector<TextColumn>& columns) {
  const auto followed = followed_belief(curve);
  if (!followed) {
    return;
  }
  std::size_t beliefs = 0;
  columns.push_back(column_of(curve, "chance", [&](const CurveResult& result) {
    const Belief& belief = result.disclosure.beliefs.at(*followed);
    beliefs = result.disclosure.beliefs.size();
    return is_unmoved(result) ? percent(belief.prior)
                              : percent(belief.lowest, Round::kDown) + " to " +
                                    percent(belief.highest, Round::kUp);
  }));
  if (beliefs > 2) {
    columns.push_back(column_of(curve, "any chance times", [](const CurveResult& result) {
      const LiftRange range = lift_range(result.disclosure);
      return is_unmoved(result)
                 ? "1"
                 : figure(range.lowest, Round::kDown) + " to " + figure(range.highest, Round::kUp);
    }));
  }
}

// A proven optimum is its own bound, and rounding the two apart would show a gap.
std::string limit_of(const CurveResult& result, double found, double limit, Round direction) {
  return result.status == Status::kOptimal ? figure(found) : figure(limit, direction);
}

// One decimal keeps the column even, but must not round a loss away.
std::string share_of(double share) {
  const bool is_nearly_all = share >= 0.9995 && share < 1 - 1e-9;
  return is_nearly_all ? ">99.9%" : fmt::format("{:.1f}%", 100 * share);
}

void add_utility(const Curve& curve, std::vector<TextColumn>& columns) {
  using Result = const CurveResult&;
  const Problem& problem = curve.problem;
  if (problem.utility == Utility::kAccuracy || problem.as_values) {
    columns.push_back(column_of(curve, "rows unchanged",
                                [](Result r) { return share_of(r.unchanged.value_or(0)); }));
  }
  if (problem.utility == Utility::kAccuracy) {
    columns.push_back(column_of(curve, "loss", [](Result r) { return figure(r.loss.value()); }));
    columns.push_back(column_of(curve, "at least", [](Result r) {
      return limit_of(r, r.loss.value(), r.loss_lower_bound.value(), Round::kDown);
    }));
    return;
  }
  columns.push_back(
      column_of(curve, "bits kept", [](Result r) { return figure(r.information_bits); }));
  if (curve.raw_information_bits > 0) {
    columns.push_back(column_of(curve, "share", [&](Result r) {
      return share_of(r.information_bits / curve.raw_information_bits);
    }));
  }
  if (curve.is_estimate) {
    columns.push_back(
        column_of(curve, "groups", [](Result r) { return std::to_string(r.outputs); }));
    return;
  }
  columns.push_back(column_of(curve, "at most", [](Result r) {
    return limit_of(r, r.information_bits, r.upper_bound_bits, Round::kUp);
  }));
}

bool has_values(const CurveOverlay& overlay) {
  return std::ranges::any_of(overlay.bits, [](const auto& bits) { return bits.has_value(); });
}

TextColumn column_of(const CurveOverlay& overlay) {
  Round direction = Round::kNearest;
  if (overlay.kind == OverlayKind::kLowerBound || overlay.kind == OverlayKind::kUpperBound) {
    direction = overlay.kind == OverlayKind::kLowerBound ? Round::kDown : Round::kUp;
  }
  TextColumn column{overlay.name};
  for (const std::optional<double>& bits : overlay.bits) {
    column.push_back(bits ? figure(*bits, direction) : "-");
  }
  return column;
}

/// As many tables as it takes to keep the lines short.
std::string tables_of(const Curve& curve, const char* title, bool of_methods) {
  const std::vector<TextColumn> first = {
      epsilons_of(curve),
      column_of(curve, "this curve", [](const auto& r) { return figure(r.information_bits); })};
  std::vector<std::vector<TextColumn>> tables;
  std::size_t width = kLineWidth;
  for (const CurveOverlay& overlay : curve.overlays) {
    if (!has_values(overlay) || (overlay.kind == OverlayKind::kMethod) != of_methods) {
      continue;
    }
    TextColumn column = column_of(overlay);
    if (width + width_of(column) > kLineWidth) {
      tables.push_back(first);
      width = width_of(first[0]) + width_of(first[1]);
    }
    width += width_of(column);
    tables.back().push_back(std::move(column));
  }
  std::string text = tables.empty() ? "" : fmt::format("\n{}\n", title);
  for (const auto& table : tables) {
    text += '\n' + aligned(table);
  }
  return text;
}

std::string describe_scale(const Curve& curve) {
  const Criterion& criterion = curve.problem.criterion;
  std::string text = criterion.name + " at most epsilon" + unit_suffix(criterion.name);
  if (criterion.alpha) {
    text += fmt::format(", at alpha {}", *criterion.alpha);
  } else if (criterion.max_outputs) {
    text += ", with at most " + counted(*criterion.max_outputs, "output");
  } else if (criterion.epsilon_lower != criterion.epsilon_upper) {
    text += fmt::format(", downwards and upwards in the ratio {} to {}",
                        criterion.epsilon_lower.value_or(criterion.epsilon),
                        criterion.epsilon_upper.value_or(criterion.epsilon));
  }
  if (curve.is_estimate) {
    return text + ", at " + confidence_level(curve.problem.confidence.value_or(0));
  }
  return text + (curve.raw_epsilon ? fmt::format("; the true values pass at {}", *curve.raw_epsilon)
                                   : "; no epsilon was found at which the true values pass");
}

}  // namespace

std::optional<std::size_t> followed_belief(const Curve& curve) {
  std::vector<const CurveResult*> results;
  for (const CurvePoint& point : curve.points) {
    if (point.result) {
      results.push_back(&*point.result);
    }
  }
  // At the first point nothing may move, and at the last everything may.
  const auto shown = results.empty()
                         ? std::vector<std::size_t>{}
                         : values_to_show(results[results.size() / 2]->disclosure.beliefs);
  return shown.empty() ? std::nullopt : std::optional(shown[0]);
}

std::vector<TextColumn> point_columns(const Curve& curve) {
  std::vector<TextColumn> columns{epsilons_of(curve)};
  add_beliefs(curve, columns);
  add_utility(curve, columns);
  TextColumn& statuses = columns.emplace_back(TextColumn{"status"});
  std::ranges::transform(curve.points, std::back_inserter(statuses),
                         [&](const CurvePoint& point) { return status_name(curve, point); });
  return columns;
}

std::string points_table(const Curve& curve) { return aligned(point_columns(curve)); }

std::string why_missing(const CurveOverlay& overlay) {
  return fmt::format("{}{}: {}", overlay.name, has_values(overlay) ? ", where it has no value" : "",
                     printable(overlay.reason));
}

std::string overlay_tables(const Curve& curve) {
  std::string missing;
  for (const CurveOverlay& overlay : curve.overlays) {
    if (!overlay.reason.empty()) {
      missing += "  " + why_missing(overlay) + '\n';
    }
  }
  return tables_of(curve, "Bits kept by the published methods:", true) +
         tables_of(curve, "The papers' bounds on the optimum, in bits:", false) +
         (missing.empty() ? "" : "\nThese do not apply:\n" + missing);
}

void describe_problem(Summary& summary, const Curve& curve) {
  const Problem& problem = curve.problem;
  summary.add("Secret", listed(problem.secret) + (problem.separately ? ", each on its own" : ""));
  summary.add(
      "Useful",
      fmt::format("{} ({} bits{}{})", listed(problem.useful), figure(curve.raw_information_bits),
                  problem.target.empty() ? "" : " about " + listed(problem.target),
                  problem.keep.empty() ? "" : ", with the kept columns"));
  if (!problem.keep.empty()) {
    summary.add("Beside", listed(problem.keep));
  }
  describe_context(summary, known_columns(problem), earlier_releases(problem.after));
  if (problem.method != "optimal") {
    summary.add("Method", problem.method);
  }
  summary.add("Bound", describe_scale(curve));
  const auto followed = followed_belief(curve);
  if (const auto& last = curve.points.back().result; followed && last) {
    const Belief& belief = last->disclosure.beliefs.at(*followed);
    summary.add("Chance", fmt::format("of {}, which is {} until a released value is seen",
                                      subject_of(belief), percent(belief.prior)));
  }
}

}  // namespace leakbound
