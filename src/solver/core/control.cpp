#include "solver/core/control.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "leakbound/error.h"

namespace leakbound {

Control::Control(DesignOptions options) : options_(std::move(options)) {}

bool Control::should_stop() {
  if (stopped_) {
    return true;
  }
  const auto elapsed = [&] {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  };
  if ((options_.time_limit_seconds && elapsed() >= *options_.time_limit_seconds) ||
      (options_.should_stop && options_.should_stop())) {
    stopped_ = true;
  }
  return stopped_;
}

void Control::report(std::string_view stage, double spent) {
  if (options_.on_progress) {
    const std::scoped_lock lock(reporting_);
    options_.on_progress({std::string(stage), spent});
  }
}

void validate(const DesignOptions& options) {
  if (!std::isfinite(options.effort) || options.effort <= 0) {
    throw InputError(
        fmt::format("the effort is {}, but must be a positive number", options.effort));
  }
  if (!(options.time_limit_seconds.value_or(0) >= 0)) {
    throw InputError(fmt::format("the time limit is {}, but must be zero or more seconds",
                                 *options.time_limit_seconds));
  }
}

DesignOptions part_of(Control& whole, double share) {
  return {.effort = whole.effort() * share,
          .threads = whole.threads(),
          .should_stop = [&whole] { return whole.should_stop(); },
          .on_progress = [&whole](const Progress& at) { whole.report(at.stage, at.spent); }};
}

DesignOptions PartsProgress::options_for(std::size_t part) {
  DesignOptions options = part_of(whole_);
  options.on_progress = [this, part](const Progress& at) { advance(part, at.spent); };
  return options;
}

void PartsProgress::advance(std::size_t part, double spent) {
  const std::scoped_lock lock(mutex_);
  const double gain = std::max(spent - spent_[part], 0.0);
  spent_[part] += gain;
  sum_ += gain;
  whole_.report(stage_, std::min(sum_ / static_cast<double>(spent_.size()), 1.0));
}

}  // namespace leakbound
