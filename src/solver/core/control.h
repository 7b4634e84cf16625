#pragma once

#include <atomic>
#include <chrono>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "leakbound/design.h"

namespace leakbound {

/// A run's link to its caller: the effort allowed, requests to stop, and progress. Thread-safe.
class Control {
 public:
  explicit Control(DesignOptions options = {});

  [[nodiscard]] double effort() const { return options_.effort; }
  [[nodiscard]] unsigned threads() const { return options_.threads; }
  /// Polls the clock and the caller. Once true, it stays true.
  [[nodiscard]] bool should_stop();
  [[nodiscard]] bool was_stopped() const { return stopped_; }
  void report(std::string_view stage, double spent);

 private:
  DesignOptions options_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::atomic<bool> stopped_ = false;
  std::mutex reporting_;
};

/// Throws InputError for an effort or a time limit that makes no sense.
void validate(const DesignOptions& options);

/// The options for a part of a run: a share of its effort, with its requests to stop and its
/// progress. `whole` must outlive them.
DesignOptions part_of(Control& whole, double share = 1);

/// Reports the progress of several parts of a run as that of one stage. Thread-safe.
class PartsProgress {
 public:
  /// `whole` must outlive it.
  PartsProgress(Control& whole, std::string stage, std::size_t parts)
      : whole_(whole), stage_(std::move(stage)), spent_(parts) {}

  /// As part_of(). It must outlive them.
  DesignOptions options_for(std::size_t part);
  /// A part's progress never goes back, though each of its own stages starts from zero.
  void advance(std::size_t part, double spent);

 private:
  Control& whole_;
  std::string stage_;
  std::mutex mutex_;
  std::vector<double> spent_;
  double sum_ = 0;
};

/// An allowance of work, in units of roughly a nanosecond of one core. It is charged by counting
/// operations, never by the clock, so that results repeat. Each thread needs its own.
class Budget {
 public:
  Budget(Control& control, double work) : control_(&control), allowed_(work) {}
  /// For one of many small jobs, whose own progress would mean nothing to the user.
  static Budget silent(Control& control, double work) {
    Budget budget(control, work);
    budget.is_silent_ = true;
    return budget;
  }

  void spend(double work) { spent_ += work; }
  [[nodiscard]] bool exhausted() const { return spent_ >= allowed_ || control_->should_stop(); }
  [[nodiscard]] double spent() const { return spent_; }
  [[nodiscard]] double left() const { return allowed_ > spent_ ? allowed_ - spent_ : 0; }
  [[nodiscard]] Control& control() const { return *control_; }
  void report(std::string_view stage) const {
    if (!is_silent_) {
      control_->report(stage, spent_ < allowed_ ? spent_ / allowed_ : 1);
    }
  }

 private:
  Control* control_;
  double allowed_;
  double spent_ = 0;
  bool is_silent_ = false;
};

}  // namespace leakbound
