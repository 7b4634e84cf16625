#include <gtest/gtest.h>

#include "leakbound/l1_tradeoff.h"
#include "leakbound/representation.h"
#include "leakbound/tradeoff.h"
#include "methods/core/construction.h"
#include "methods/representation/formulas.h"
#include "representation/sources.h"
#include "support/errors.h"
#include "support/paper_sources.h"
#include "support/paper_values.h"

namespace leakbound {
namespace {

double exact_bits(const InformationRange& range) {
  EXPECT_TRUE(range.is_exact());
  return range.lower_bits;
}

void check_source(PaperCase& values) {
  const auto joint = values.input<Matrix>("P_XY");
  const double epsilon = values.input("eps_bits");
  check_closed_forms(values, joint, epsilon);
  values.check("g_0", exact_bits(hidden_optimum(joint)));
  values.check("h_0", exact_bits(observed_optimum(joint)));
  const auto kept_by = [&](const std::string& method) {
    return kept_bits(design(counts_of(joint), method_problem(method, "mi", epsilon)));
  };
  values.check("I_UY_interval_FRL", kept_by("frl"));
  values.check("I_UY_EFRL_on_interval_FRL", kept_by("efrl"));
  values.check("I_UY_ESFRL_on_optimal_FRL", kept_by("esfrl"));
  values.check(
      "I_UY_time_share_optimal_FRL_with_Y",
      measure_representation(joint, time_shared(joint, strong_representation(joint), epsilon))
          .information_bits);
  if (values.expects("g_eps_grid")) {
    // These two come from a grid, and the reference gives them this tolerance.
    values.check("g_eps_grid", hidden_optimum(joint, epsilon).lower_bits, 1e-4);
    values.check("h_eps_grid", observed_optimum(joint, epsilon).lower_bits, 1e-4);
  }
}

TEST(Reference, SmallSources) {
  SKIP_WITHOUT_SHARED();
  for (const std::string id : {"example3.theta_0.1", "example3.theta_0.3", "remark9",
                               "common_information", "U2_not_tight"}) {
    PaperCase values("tradeoff." + id);
    check_source(values);
  }
}

TEST(Reference, ErasureChannel) {
  SKIP_WITHOUT_SHARED();
  PaperCase values("tradeoff.example4.theta_0.3");
  check_source(values);
  const bool is_refused = fails_with<Unmet>(
      [&] { l1_linear_program(values.input<Matrix>("P_XY"), 0.05); }, {"degenerate"});
  values.check("approximating_LP_feasible", !is_refused);
}

TEST(Reference, ThreeByThree) {
  SKIP_WITHOUT_SHARED();
  PaperCase values("tradeoff.frl_3x3");
  const auto joint = values.input<Matrix>("P_XY");
  const Representation intervals = interval_representation(joint);
  values.check("interval_functions", intervals.functions);
  values.check("interval_weights", intervals.weights);
  values.check("interval_I_UY", measure_representation(joint, intervals).information_bits);
  values.check("interval_I_XU_given_Y", measure_representation(joint, intervals).excess_bits);
  values.check("h_0", exact_bits(observed_optimum(joint)));
  values.check("psi", exact_bits(excess_functional_information(joint)));
  values.check("peel_I_UY",
               measure_representation(joint, peeled_representation(joint)).information_bits);
  const Design efrl =
      design(counts_of(joint), method_problem("efrl", "mi", values.input("eps_bits")));
  values.check("EFRL_alpha", std::get<double>(efrl.details.at("published_share")));
  values.check("EFRL_I_UY", kept_bits(efrl));
  values.check("EFRL_max_strong_l1", leakage_of(efrl, "l1"));
}

TEST(Reference, IntervalsAreNotStrong) {
  SKIP_WITHOUT_SHARED();
  PaperCase values("tradeoff.interval_frl_is_not_sfrl");
  const Matrix joint = drifting_source(values.input<std::size_t>("n"));
  values.check("I_XY", entropies_of(joint).mutual_bits);
  values.check("sfrl_bound", representation_bounds(joint).sfrl_excess_bits);
  values.check("interval_I_XU_given_Y",
               measure_representation(joint, interval_representation(joint)).excess_bits);
}

TEST(Reference, Prioritised) {
  SKIP_WITHOUT_SHARED();
  PaperCase values("tradeoff.prioritised");
  const auto joint = values.input<Matrix>("P_X1X2_Y");
  const auto other_values = values.input<std::size_t>("X2_size");
  const Counts counts = paired_counts(joint, other_values);
  for (const std::string name : {"reveal_X2", "reveal_pair"}) {
    Problem problem = priority_problem("efrl", values.input("eps_bits"));
    if (name == "reveal_pair") {
      problem.priority.clear();
    }
    MechanismSpec spec = design(counts, problem).mechanism.spec();
    spec.priority = {"S1"};
    const Audit found = audit(counts, spec);
    EXPECT_EQ(found.holds, name == "reveal_X2");
    values.check(name + ".I_U_X1X2", found.disclosure.leakage.at("mi"));
    values.check(name + ".I_U_X1", found.priority.value().priority_bits);
    values.check(name + ".I_U_X2", found.priority.value().other_bits);
    values.check(name + ".I_UY", found.information_bits);
  }
  const PriorityBounds bounds = priority_bounds(joint, other_values, values.input("eps_bits"));
  values.check("L1", bounds.l1_bits);
  values.check("L2", bounds.l2_bits);
  values.check("L3", bounds.l3_bits);
  values.check("U1", bounds.upper_bits);
}

void check_printed_formulas(const std::string& id, const Matrix& matrix) {
  PaperCase values(id);
  const representation::Joint joint = representation::joint_from(matrix);
  const Entropies other = joint_of_part(joint, other_part(joint, 2)).entropies;
  const PriorityBounds printed =
      representation::printed_priority_formulas(joint.entropies, other, values.input("eps_bits"));
  values.check("H_X2", other.secret_bits);
  values.check("H_Y", other.useful_bits);
  values.check("L1_formula", printed.l1_bits);
  values.check("L2_formula", printed.l2_bits);
  values.check("L3_formula", printed.l3_bits);
}

TEST(Reference, TheoremEightAsPrinted) {
  SKIP_WITHOUT_SHARED();
  check_printed_formulas("tradeoff.prioritised.eps_too_large", parity_source());
  Matrix independent(128, std::vector<double>(2));
  for (std::size_t row = 0; row < independent.size(); ++row) {
    independent[row][row % 2] = 1;
  }
  check_printed_formulas("tradeoff.prioritised.ordering", independent);
}

}  // namespace
}  // namespace leakbound
