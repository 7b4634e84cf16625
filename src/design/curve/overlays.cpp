#include "design/curve/overlays.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "base/message.h"
#include "design/curve/spacing.h"
#include "leakbound/bounds.h"
#include "leakbound/error.h"
#include "methods/core/unmet.h"
#include "methods/methods.h"
#include "solver/core/control.h"

namespace leakbound {
namespace {

constexpr const char* kCutShort = "the search was cut short";

void add_gap(CurveOverlay& overlay, const Message& reason) {
  overlay.bits.emplace_back();
  if (overlay.reason.empty()) {
    overlay.reason = spell(reason);
    overlay.reason_as_data = reason;
  }
}

std::optional<OverlayKind> kind_of(const PaperBound& row) {
  if (!row.about_optimum || (row.unit != "bits" && row.unit != "nats")) {
    return std::nullopt;
  }
  switch (row.kind) {
    case BoundKind::kLower:
      return OverlayKind::kLowerBound;
    case BoundKind::kUpper:
      return OverlayKind::kUpperBound;
    case BoundKind::kApproximation:
      return OverlayKind::kApproximation;
    default:
      return std::nullopt;
  }
}

}  // namespace

Overlays::Overlays(const CodedProblem& coded, const CurveOptions& options)
    : coded_(coded), wants_bounds_(options.bounds) {
  for (const std::string& name : published_methods()) {
    if (options.methods && name != coded.problem.method) {
      methods_.push_back({.name = name});
    }
  }
}

void Overlays::follow(Sweep& sweep, double epsilon, Control& control) {
  Problem problem = coded_.problem;
  problem.criterion = at_epsilon(problem.criterion, epsilon);
  follow_methods(sweep, problem, control);
  if (wants_bounds_) {
    follow_bounds(problem, control);
  }
}

void Overlays::follow_methods(Sweep& sweep, Problem problem, Control& control) {
  for (CurveOverlay& overlay : methods_) {
    problem.method = overlay.name;
    try {
      validate_method(problem);
      const auto design =
          control.should_stop() ? std::nullopt : std::optional(sweep.design_of(problem, control));
      // What a method has reached when it is stopped is not what it achieves.
      if (!design || design->cut_short) {
        add_gap(overlay, kCutShort);
      } else if (!sweep.offer(*design)) {
        add_gap(overlay, "its mechanism meets only a weaker bound, with more outputs");
      } else {
        overlay.bits.emplace_back(design->mechanism.certificate().information_bits);
      }
    } catch (const InputError& error) {
      add_gap(overlay, unmet_need(error, overlay.name));
    }
  }
}

void Overlays::follow_bounds(const Problem& problem, Control& control) {
  const std::vector<PaperBound> rows = control.should_stop()
                                           ? std::vector<PaperBound>{}
                                           : paper_bounds(coded_.counts, problem, part_of(control));
  bounds_.resize(std::max(bounds_.size(), rows.size()));
  for (std::size_t k = 0; k < bounds_.size(); ++k) {
    CurveOverlay& overlay = bounds_[k];
    if (control.was_stopped()) {
      add_gap(overlay, kCutShort);
    } else if (const auto kind = kind_of(rows[k]); kind && rows[k].value) {
      overlay.name = rows[k].name;
      overlay.kind = *kind;
      overlay.bits.emplace_back(*rows[k].value / (rows[k].unit == "nats" ? kNatsPerBit : 1));
    } else if (rows[k].value) {
      // Such as a bound on zero leakage, which was about the first point alone.
      overlay.name.clear();
      add_gap(overlay, "it is about another problem");
    } else {
      add_gap(overlay, rows[k].reason);
    }
  }
}

void Overlays::finish(Curve& curve) {
  std::erase_if(bounds_, [](const CurveOverlay& overlay) { return overlay.name.empty(); });
  if (wants_bounds_ && bounds_.empty() && !curve.cut_short) {
    curve.remarks.notes.push_back(
        message("no-bounds-apply", "None of the papers' bounds is about this problem's optimum."));
  }
  curve.overlays = std::move(methods_);
  curve.overlays.insert(curve.overlays.end(), bounds_.begin(), bounds_.end());
}

}  // namespace leakbound
