#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "base/message.h"
#include "leakbound/bounds.h"
#include "leakbound/error.h"
#include "leakbound/problem.h"
#include "model/numbered_counts.h"
#include "solver/core/control.h"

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

/// What to say of a published method that was asked for outside its assumptions.
inline Message method_refusal(const std::string& method, const Message& assumption) {
  return message("method-refused", "method {} needs {}; {} has no such limit", method, assumption,
                 option("method", "optimal"));
}

/// The error that says so, without its advice to use the optimal method, and without "method M" if
/// that is how it begins. Any other error is left whole.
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

/// A valid problem for information utility, with a canonical criterion and no kept columns.
struct MethodInput {
  const Counts& counts;
  const Problem& problem;
  const NumberedCounts& numbered;
  Control& control;
};

/// A published mechanism in floating point. It should aim just inside its bound, as the solver
/// does, so that rounding it to a kernel changes nothing that shows.
struct Construction {
  Mixture mixture;
  /// The bound to certify, when it is not the problem's own.
  std::optional<Criterion> criterion{};
  /// When the method has proven, along the way, that no mechanism for the problem keeps more.
  std::optional<double> most_bits{};
  std::vector<Message> notes{};
  std::vector<Message> warnings{};
  std::map<std::string, std::variant<double, Matrix>> details{};
};

/// Throws the InputError of a method that is asked for outside its assumptions: "method M needs
/// <assumption>; ...", pointing to the optimal method.
[[noreturn]] inline void refuse_method(const MethodInput& input, const Message& assumption) {
  throw InputError(method_refusal(input.problem.method, assumption));
}

Construction singular_vector_method(const MethodInput& input);
Construction linear_program_method(const MethodInput& input);
Construction watchdog_method(const MethodInput& input);
Construction subset_merging_method(const MethodInput& input);
/// Builds "frl", "sfrl", "efrl", "esfrl" or "poisson", as the problem asks.
Construction representation_method(const MethodInput& input);

/// Each appends the same rows, in the same order, whatever the problem. Those that do not apply
/// get a reason and no value. `about_problem` need only be set where `about_optimum` is not.
void add_chi2_bounds(const MethodInput& input, std::vector<PaperBound>& rows);
void add_information_bounds(const MethodInput& input, std::vector<PaperBound>& rows);
void add_l1_bounds(const MethodInput& input, std::vector<PaperBound>& rows);
void add_watchdog_bounds(const MethodInput& input, std::vector<PaperBound>& rows);

}  // namespace leakbound
