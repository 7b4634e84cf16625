// The functions of a matrix. See surface.h.

#include "promise/surface.h"

namespace leakbound::promise {

// matrix.h
static_assert(same_as<Matrix, vector<vector<double>>>);
static_assert(same_as<decltype(joint_of(a<Counts>(), a<Columns>(), a<Columns>())), Matrix>);
static_assert(same_as<decltype(counts_of(a<Matrix>())), Counts>);
static_assert(same_as<decltype(read_matrix(a<Path>())), Counts>);
static_assert(same_as<decltype(read_matrix(a<Path>(), a<Columns>(), a<Columns>())), Counts>);

// measures.h
static_assert(same_as<decltype(entropy_bits(a<vector<double>>())), double>);
static_assert(same_as<decltype(mutual_information_bits(a<Matrix>())), double>);
static_assert(same_as<decltype(leakage_of(a<Matrix>())), std::map<Text, double>>);
static_assert(same_as<decltype(leakage_of(a<Matrix>(), a<double>())), std::map<Text, double>>);
static_assert(kIsWritable<decltype(KernelMeasures{.leakage = a<std::map<Text, double>>(),
                                                  .information_bits = a<double>(),
                                                  .raw_information_bits = a<double>(),
                                                  .output_probabilities = a<vector<double>>(),
                                                  .secret_joint = a<Matrix>(),
                                                  .useful_joint = a<Matrix>()})>);
static_assert(same_as<decltype(measure_kernel(a<Matrix>(), a<Matrix>())), KernelMeasures>);
static_assert(same_as<decltype(measure_kernel(a<Matrix>(), a<Matrix>(), a<Matrix>(), a<double>())),
                      KernelMeasures>);
static_assert(
    kIsWritable<decltype(LabelledMatrix{
        .values = a<Matrix>(), .rows = a<vector<Cells>>(), .columns = a<vector<Cells>>()})>);
static_assert(
    same_as<decltype(labelled_joint_of(a<Counts>(), a<Columns>(), a<Columns>())), LabelledMatrix>);
static_assert(same_as<decltype(kernel_of(a<MechanismSpec>())), LabelledMatrix>);

// chi2_disclosure.h
static_assert(same_as<decltype(chi2_divergences(a<Matrix>())), vector<double>>);
static_assert(same_as<decltype(chi2_information(a<Matrix>())), double>);
static_assert(same_as<decltype(principal_inertia_components(a<Matrix>())), vector<double>>);
static_assert(same_as<decltype(chi2_information_bound(a<Matrix>(), a<double>())), double>);
static_assert(kIsWritable<decltype(Chi2Spectrum{.w = a<Matrix>(),
                                                .singular_values = a<vector<double>>(),
                                                .root_prior = a<vector<double>>(),
                                                .direction = a<vector<double>>(),
                                                .sigma = a<double>(),
                                                .useful_shift = a<vector<double>>(),
                                                .target_shift = a<vector<double>>(),
                                                .largest_epsilon = a<double>(),
                                                .leakage_series_epsilon = a<double>(),
                                                .utility_series_epsilon = a<double>()})>);
static_assert(same_as<decltype(chi2_spectrum(a<Matrix>())), Chi2Spectrum>);
static_assert(same_as<decltype(chi2_spectrum(a<Matrix>(), a<Matrix>())), Chi2Spectrum>);
static_assert(
    same_as<decltype(approximate_information_nats(a<Chi2Spectrum>(), a<double>())), double>);
static_assert(kIsWritable<decltype(Chi2Mechanism{.kernel = a<Matrix>(),
                                                 .output_probabilities = a<vector<double>>(),
                                                 .secret_joint = a<Matrix>(),
                                                 .target_joint = a<Matrix>(),
                                                 .divergences = a<vector<double>>(),
                                                 .information_nats = a<double>(),
                                                 .leakage_nats = a<double>()})>);
static_assert(same_as<decltype(measure_chi2(a<Matrix>(), a<Matrix>())), Chi2Mechanism>);
static_assert(
    same_as<decltype(measure_chi2(a<Matrix>(), a<Matrix>(), a<Matrix>())), Chi2Mechanism>);
static_assert(
    same_as<decltype(singular_vector_mechanism(a<Matrix>(), a<double>())), Chi2Mechanism>);
static_assert(same_as<decltype(singular_vector_mechanism(a<Matrix>(), a<double>(), a<Matrix>())),
                      Chi2Mechanism>);
static_assert(same_as<decltype(two_value_chi2_optimum(a<Matrix>(), a<double>())), Chi2Mechanism>);
static_assert(same_as<decltype(two_value_chi2_optimum(a<Matrix>(), a<double>(), a<Matrix>())),
                      Chi2Mechanism>);
static_assert(kIsWritable<decltype(AdversaryMechanism{.mechanism = a<Chi2Mechanism>(),
                                                      .inverse_channel = a<Matrix>(),
                                                      .forward_channel = a<Matrix>(),
                                                      .adversary_divergences = a<vector<double>>(),
                                                      .output_epsilons = a<std::array<double, 2>>(),
                                                      .approximate_information_nats = a<double>(),
                                                      .largest_epsilon = a<double>()})>);
static_assert(same_as<decltype(adversary_mechanism(a<Matrix>(), a<Matrix>(), a<double>())),
                      AdversaryMechanism>);
static_assert(
    same_as<decltype(adversary_mechanism(a<Matrix>(), a<Matrix>(), a<double>(), a<Matrix>())),
            AdversaryMechanism>);
static_assert(same_as<decltype(error_probability(a<Matrix>())), double>);
static_assert(same_as<decltype(conditional_mmse(a<Matrix>())), vector<double>>);

// watchdog.h
static_assert(same_as<decltype(lift_matrix(a<Matrix>())), Matrix>);
static_assert(same_as<decltype(alpha_lifts(a<Matrix>(), a<double>())), vector<double>>);
static_assert(same_as<decltype(sibson_information_nats(a<Matrix>(), a<double>())), double>);
static_assert(same_as<decltype(max_sibson_information_nats(a<Matrix>(), a<double>())), double>);
static_assert(same_as<decltype(sibson_bound_nats(a<double>(), a<double>())), double>);
static_assert(same_as<Groups, vector<vector<size_t>>>);
static_assert(kIsWritable<decltype(Merging{.log_alpha_lifts = a<vector<double>>(),
                                           .sibson_nats = a<double>(),
                                           .max_sibson_nats = a<double>(),
                                           .information_nats = a<double>(),
                                           .nmil = a<double>()})>);
static_assert(same_as<decltype(measure_merging(a<Matrix>(), a<Groups>(), a<double>())), Merging>);
static_assert(same_as<decltype(risk_order(a<Matrix>(), a<double>())), vector<size_t>>);
static_assert(
    kIsWritable<decltype(WatchdogPartition{
        .high_risk = a<vector<size_t>>(), .groups = a<Groups>(), .merging = a<Merging>()})>);
static_assert(same_as<decltype(watchdog_partition(a<Matrix>(), a<double>(), a<double>())),
                      WatchdogPartition>);
static_assert(kIsWritable<decltype(WatchdogStep{.merged_values = a<size_t>(),
                                                .epsilon = a<optional<double>>(),
                                                .nmil = a<double>(),
                                                .sibson_nats = a<double>(),
                                                .max_sibson_nats = a<double>()})>);
static_assert(same_as<decltype(watchdog_sweep(a<Matrix>(), a<double>())), vector<WatchdogStep>>);
static_assert(same_as<decltype(watchdog_groups(a<Matrix>(), a<Criterion>())), Groups>);
static_assert(same_as<decltype(subset_merging_groups(a<Matrix>(), a<Criterion>())), Groups>);
static_assert(
    same_as<decltype(subset_merging_groups(a<Matrix>(), a<Criterion>(), a<DesignOptions>())),
            Groups>);
static_assert(kIsWritable<decltype(ValueRisk{.value = a<Cells>(),
                                             .probability = a<double>(),
                                             .log_alpha_lift = a<double>(),
                                             .log_max_lift = a<double>(),
                                             .log_min_lift = a<double>(),
                                             .raised_secret = a<Cells>(),
                                             .prior = a<double>(),
                                             .posterior = a<double>()})>);
static_assert(kIsWritable<decltype(ValueRisks{.values = a<vector<ValueRisk>>(),
                                              .sibson_nats = a<double>(),
                                              .max_sibson_nats = a<double>()})>);
static_assert(same_as<decltype(value_risks(a<Counts>(), a<Columns>(), a<Columns>(), a<double>())),
                      ValueRisks>);

}  // namespace leakbound::promise
