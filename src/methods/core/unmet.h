#pragma once

#include <string>
#include <utility>

#include "base/message.h"
#include "leakbound/error.h"

namespace leakbound {

/// A paper's result was asked for outside its assumptions. A method turns that into a refusal, and
/// a bound into a reason. To the caller of a public function it is an InputError like any other.
class Unmet : public InputError {
 public:
  explicit Unmet(Message assumption)
      : InputError(
            leakbound::message("unmet-assumption", "this construction needs {}", assumption)),
        assumption_(std::move(assumption)) {}

  /// A phrase that can follow "needs".
  [[nodiscard]] const Message& assumption() const { return assumption_; }

 private:
  Message assumption_;
};

/// A published method was asked for outside its assumptions.
class MethodRefused : public InputError {
 public:
  MethodRefused(const std::string& method, Message assumption)
      : InputError(leakbound::message("method-refused", "method {} needs {}; {} has no such limit",
                                      method, assumption, option("method", "optimal"))),
        assumption_(std::move(assumption)) {}

  /// A phrase that can follow "needs".
  [[nodiscard]] const Message& assumption() const { return assumption_; }

 private:
  Message assumption_;
};

}  // namespace leakbound
