// The results of the trade-off paper. See surface.h.

#include "promise/surface.h"

namespace leakbound::promise {

// tradeoff.h
static_assert(kIsWritable<decltype(Entropies{.secret_bits = a<double>(),
                                             .useful_bits = a<double>(),
                                             .mutual_bits = a<double>(),
                                             .useful_given_secret_bits = a<double>(),
                                             .secret_given_useful_bits = a<double>()})>);
static_assert(same_as<decltype(entropies_of(a<Matrix>())), Entropies>);
static_assert(
    kIsWritable<decltype(InformationRange{.lower_bits = a<double>(), .upper_bits = a<double>()})>);
static_assert(same_as<decltype(hidden_optimum(a<Matrix>())), InformationRange>);
static_assert(same_as<decltype(hidden_optimum(a<Matrix>(), a<double>(), a<DesignOptions>())),
                      InformationRange>);
static_assert(same_as<decltype(observed_optimum(a<Matrix>())), InformationRange>);
static_assert(same_as<decltype(observed_optimum(a<Matrix>(), a<double>(), a<DesignOptions>())),
                      InformationRange>);
static_assert(same_as<decltype(excess_functional_information(a<Matrix>())), InformationRange>);
static_assert(same_as<decltype(excess_functional_information(a<Matrix>(), a<DesignOptions>())),
                      InformationRange>);
static_assert(kIsWritable<decltype(ZeroLeakageBounds{.l1_bits = a<double>(),
                                                     .l2_bits = a<double>(),
                                                     .u1_bits = a<double>(),
                                                     .u2_bits = a<double>(),
                                                     .least_excess_bits = a<double>()})>);
static_assert(same_as<decltype(zero_leakage_bounds(a<Matrix>())), ZeroLeakageBounds>);
static_assert(same_as<decltype(five_bit_bracket(a<Matrix>())), optional<InformationRange>>);
static_assert(same_as<decltype(five_bit_bracket(a<Matrix>(), a<DesignOptions>())),
                      optional<InformationRange>>);
static_assert(kIsWritable<decltype(TradeoffBounds{.alpha = a<double>(),
                                                  .l1_bits = a<double>(),
                                                  .l2_bits = a<double>(),
                                                  .l3_bits = a<double>(),
                                                  .upper_bits = a<double>(),
                                                  .may_exceed_epsilon = a<bool>(),
                                                  .must_exceed_epsilon = a<bool>()})>);
static_assert(same_as<decltype(tradeoff_bounds(a<Matrix>(), a<double>())), TradeoffBounds>);
static_assert(same_as<decltype(tradeoff_bounds(a<Matrix>(), a<double>(), a<DesignOptions>())),
                      TradeoffBounds>);
static_assert(
    kIsWritable<decltype(CommonInformation{
        .bits = a<double>(), .equals_mutual = a<bool>(), .secret_is_function = a<bool>()})>);
static_assert(same_as<decltype(common_information(a<Matrix>())), CommonInformation>);
static_assert(kIsWritable<decltype(WeightedLowerBounds{.leakage_bits = a<double>(),
                                                       .alpha = a<double>(),
                                                       .l1_bits = a<double>(),
                                                       .l1_outputs = a<size_t>(),
                                                       .l2_bits = a<double>(),
                                                       .l2_outputs = a<size_t>()})>);
static_assert(
    same_as<decltype(weighted_lower_bounds(a<Matrix>(), a<double>())), WeightedLowerBounds>);
static_assert(kIsWritable<decltype(PriorityBounds{.alpha = a<double>(),
                                                  .l1_bits = a<double>(),
                                                  .l2_bits = a<double>(),
                                                  .l3_bits = a<double>(),
                                                  .upper_bits = a<double>()})>);
static_assert(
    same_as<decltype(priority_bounds(a<Matrix>(), a<size_t>(), a<double>())), PriorityBounds>);
static_assert(same_as<decltype(a<InformationRange>().is_exact()), bool>);

// representation.h
static_assert(kIsWritable<decltype(Representation{.functions = a<vector<vector<std::uint32_t>>>(),
                                                  .weights = a<vector<double>>(),
                                                  .secret_share = a<double>(),
                                                  .shown = a<vector<std::uint32_t>>(),
                                                  .useful_share = a<double>()})>);
static_assert(same_as<decltype(interval_representation(a<Matrix>())), Representation>);
static_assert(same_as<decltype(peeled_representation(a<Matrix>())), Representation>);
static_assert(same_as<decltype(strong_representation(a<Matrix>())), Representation>);
static_assert(
    same_as<decltype(strong_representation(a<Matrix>(), a<DesignOptions>())), Representation>);
static_assert(
    same_as<decltype(extended(a<Matrix>(), a<Representation>(), a<double>())), Representation>);
static_assert(same_as<decltype(extended_with_priority(a<Matrix>(), a<size_t>(), a<Representation>(),
                                                      a<double>())),
                      Representation>);
static_assert(
    same_as<decltype(time_shared(a<Matrix>(), a<Representation>(), a<double>())), Representation>);
static_assert(kIsWritable<decltype(RepresentationMeasures{.outputs = a<size_t>(),
                                                          .information_bits = a<double>(),
                                                          .leakage_bits = a<double>(),
                                                          .excess_bits = a<double>(),
                                                          .entropy_bits = a<double>(),
                                                          .l1 = a<double>(),
                                                          .weighted_l1 = a<double>()})>);
static_assert(same_as<decltype(measure_representation(a<Matrix>(), a<Representation>())),
                      RepresentationMeasures>);
static_assert(kIsWritable<decltype(RepresentationBounds{.frl_outputs = a<size_t>(),
                                                        .sfrl_outputs = a<size_t>(),
                                                        .efrl_outputs = a<size_t>(),
                                                        .esfrl_outputs = a<size_t>(),
                                                        .sfrl_excess_bits = a<double>(),
                                                        .refined_excess_bits = a<double>(),
                                                        .esfrl_excess_bits = a<double>(),
                                                        .most_entropy_bits = a<double>(),
                                                        .least_entropy_bits = a<double>()})>);
static_assert(same_as<decltype(representation_bounds(a<Matrix>())), RepresentationBounds>);
static_assert(
    same_as<decltype(representation_bounds(a<Matrix>(), a<double>())), RepresentationBounds>);

// l1_tradeoff.h
static_assert(kIsWritable<decltype(L1Basis{.useful = a<vector<size_t>>(),
                                           .posterior = a<vector<double>>(),
                                           .sensitivity = a<double>()})>);
static_assert(
    kIsWritable<decltype(L1Geometry{
        .bases = a<vector<L1Basis>>(), .degenerate = a<bool>(), .epsilon2 = a<double>()})>);
static_assert(same_as<decltype(l1_geometry(a<Matrix>())), L1Geometry>);
static_assert(kIsWritable<decltype(L1Mechanism{.kernel = a<Matrix>(),
                                               .approximation_bits = a<double>(),
                                               .information_bits = a<double>()})>);
static_assert(same_as<decltype(l1_linear_program(a<Matrix>(), a<double>())), L1Mechanism>);
static_assert(same_as<decltype(l1_linear_program(a<Matrix>(), a<double>(), a<DesignOptions>())),
                      L1Mechanism>);
static_assert(same_as<decltype(weighted_l1_linear_program(a<Matrix>(), a<double>())), L1Mechanism>);
static_assert(same_as<decltype(weighted_l1_linear_program(
                          a<Matrix>(), a<double>(), a<optional<size_t>>(), a<DesignOptions>())),
                      L1Mechanism>);
static_assert(kIsWritable<decltype(L1Margin{.epsilon_limit = a<double>(), .bits = a<double>()})>);
static_assert(kIsWritable<decltype(L1Margins{
                  .first = a<L1Margin>(), .second = a<L1Margin>(), .sharp = a<L1Margin>()})>);
static_assert(same_as<decltype(l1_margins(a<L1Geometry>(), a<double>())), L1Margins>);
static_assert(same_as<decltype(l1_upper_bound_bits(a<Matrix>(), a<double>())), double>);
static_assert(same_as<decltype(weighted_l1_upper_bound_bits(a<Matrix>(), a<double>())), double>);
static_assert(
    same_as<decltype(weighted_l1_upper_bound_bits(a<Matrix>(), a<double>(), a<optional<size_t>>())),
            double>);
static_assert(same_as<decltype(mean_l1_implied_by_weighted_l1(a<double>(), a<size_t>())), double>);
static_assert(same_as<decltype(weighted_l1_implied_by_mi(a<double>())), double>);
static_assert(same_as<decltype(mi_bits_implied_by_l1(a<Matrix>(), a<double>())), double>);
static_assert(same_as<decltype(l1_sufficient_for_mi(a<Matrix>(), a<double>())), double>);

}  // namespace leakbound::promise
