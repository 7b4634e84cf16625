#include "solver/control.h"

#include <string>
#include <utility>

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

}  // namespace leakbound
