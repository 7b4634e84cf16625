#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "leakbound/audit.h"
#include "leakbound/counts.h"
#include "leakbound/design.h"
#include "leakbound/mechanism.h"
#include "leakbound/message.h"
#include "leakbound/problem.h"

namespace leakbound {

struct CurveOptions {
  /// How many epsilons to choose, both ends included. They are closest together near zero.
  std::size_t points = 20;
  /// The upper end. By default it is where the useful columns pass as they stand, or a cap.
  std::optional<double> max_epsilon{};
  /// In place of the two above: the epsilons themselves, in any order.
  std::vector<double> epsilons{};
  /// One more epsilon, such as that of a release, to solve at and to mark in charts.
  std::optional<double> marked_epsilon{};
  /// Overlay the published methods, and the papers' bounds on this problem's optimum.
  bool methods = false;
  bool bounds = false;
  /// Keep each point's mechanism, which takes about as much memory as the counts do.
  bool keep_mechanisms = false;
};

/// What a certified mechanism achieves. The fields mean what they do in a Design and an Audit.
struct CurveResult {
  Status status = Status::kFeasible;
  double information_bits = 0;
  double upper_bound_bits = 0;
  /// For accuracy utility.
  std::optional<double> loss{};
  std::optional<double> loss_lower_bound{};
  /// When the outputs are real values.
  std::optional<double> unchanged{};
  std::size_t outputs = 0;
  Disclosure disclosure{};
  /// With `keep_mechanisms`. One that is carried from an earlier point states that point's bound.
  std::optional<Mechanism> mechanism{};
};

struct CurvePoint {
  double epsilon = 0;
  /// Absent when no mechanism was found at this epsilon, and `reason` then says why.
  std::optional<CurveResult> result{};
  std::string reason{};
  detail::Message reason_as_data{};
};

enum class OverlayKind { kMethod, kLowerBound, kUpperBound, kApproximation };

/// A published method, or one of the papers' bounds, at each point of a curve.
struct CurveOverlay {
  /// As in Problem::method or PaperBound::name.
  std::string name;
  OverlayKind kind = OverlayKind::kMethod;
  /// One entry for each point, absent where it does not apply.
  std::vector<std::optional<double>> bits{};
  /// Why it does not apply at the first such point. Empty when it applies at all of them.
  std::string reason{};
  detail::Message reason_as_data{};
};

struct Curve {
  /// As it was given. Each point's epsilon is in the units of its criterion.
  Problem problem;
  /// By rising epsilon. Information never falls, or for accuracy utility the loss never rises.
  std::vector<CurvePoint> points{};
  /// What publishing the useful columns unchanged would keep.
  double raw_information_bits = 0;
  /// An epsilon at which they pass as they stand, near the least. Absent when none was found.
  std::optional<double> raw_epsilon{};
  std::optional<double> marked_epsilon{};
  std::vector<CurveOverlay> overlays{};
  /// Whether the time limit or `should_stop` ended a search. Points never reached are left out.
  bool cut_short = false;
  std::vector<std::string> notes{};
  std::vector<std::string> warnings{};
  detail::Remarks remarks{};
  /// For a learned mechanism: no point is certified, and each is what a design is expected to keep.
  bool is_estimate = false;
};

/// Throws InputError for options that make no sense on any table.
void validate(const CurveOptions& options);

/// The utility of `problem` against epsilon. Each point starts from the one before, and `search`
/// is for the whole curve. The problem's own epsilon is ignored, except that separate lower and
/// upper bounds on lift keep their ratio to it. The same counts give the same curve.
Curve curve(const Counts& counts, const Problem& problem, const CurveOptions& options = {},
            const DesignOptions& search = {});

/// Writes the points as CSV, the chart as SVG, or both as an HTML page, by the ending of `path`.
/// The CSV and the page disclose P(S|y), so only their owner may read them. A failure leaves any
/// old file whole.
void save_curve(const Curve& curve, const std::filesystem::path& path);

}  // namespace leakbound
