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

/// The error of a published method that was asked for outside its assumptions.
inline InputError method_refusal(const std::string& method, const Message& assumption) {
  return InputError(message("method-refused", "method {} needs {}; {} has no such limit", method,
                            assumption, option("method", "optimal")));
}

/// Such an error without its advice to use the optimal method, and without "method M" if that is
/// how it begins. Any other error is left whole.
inline Message unmet_need(const InputError& error, const std::string& method) {
  Message need = error.message();
  if (need.code == "method-refused") {
    // The last two parts are the other method and the words after it, and "; " comes before them.
    need.parts.resize(need.parts.size() - 2);
    need.parts.back().text.resize(need.parts.back().text.size() - 2);
  }
  if (const std::string subject = "method " + method + ' ';
      need.parts[0].text.starts_with(subject)) {
    need.parts[0].text.erase(0, subject.size());
  }
  return need;
}

}  // namespace leakbound
