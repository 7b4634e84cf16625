// Problems, designs and mechanisms. See surface.h.

#include "promise/surface.h"

namespace leakbound::promise {

// criterion.h
static_assert(kSmallestExactBound == 1e-9);
static_assert(kIsWritable<decltype(Criterion{.name = a<Text>(),
                                             .epsilon = a<double>(),
                                             .epsilon_lower = a<optional<double>>(),
                                             .epsilon_upper = a<optional<double>>(),
                                             .alpha = a<optional<double>>(),
                                             .max_outputs = a<optional<size_t>>(),
                                             .epsilon_of = a<std::map<Text, double>>()})>);

// problem.h
static_assert(all_differ({Access::kHidden, Access::kObserved}));
static_assert(all_differ({Utility::kInformation, Utility::kAccuracy}));
static_assert(all_differ({LossKind::kChanged, LossKind::kDistance, LossKind::kCosts}));
static_assert(kIsWritable<decltype(Loss{.kind = a<LossKind>(),
                                        .orders = a<std::map<Text, Cells>>(),
                                        .costs = a<std::map<std::pair<Cells, Cells>, double>>()})>);
static_assert(kIsWritable<decltype(Problem{.secret = a<Columns>(),
                                           .useful = a<Columns>(),
                                           .criterion = a<Criterion>(),
                                           .access = a<Access>(),
                                           .utility = a<Utility>(),
                                           .target = a<Columns>(),
                                           .as_values = a<bool>(),
                                           .loss = a<Loss>(),
                                           .keep_distribution = a<bool>(),
                                           .keep = a<Columns>(),
                                           .coding = a<CodingRules>(),
                                           .survey_weight = a<optional<Text>>(),
                                           .confidence = a<optional<double>>(),
                                           .priority = a<Columns>(),
                                           .method = a<Text>(),
                                           .reverse_channel = a<Matrix>(),
                                           .given = a<Columns>(),
                                           .separately = a<bool>(),
                                           .after = a<vector<MechanismSpec>>()})>);
static_assert(same_as<decltype(validate(a<Problem>())), void>);
static_assert(same_as<decltype(counted_columns(a<Problem>())), Columns>);

// design.h
static_assert(kIsWritable<decltype(Progress{.stage = a<Text>(), .spent = a<double>()})>);
static_assert(
    kIsWritable<decltype(DesignOptions{.effort = a<double>(),
                                       .time_limit_seconds = a<optional<double>>(),
                                       .threads = a<unsigned>(),
                                       .should_stop = a<std::function<bool()>>(),
                                       .on_progress = a<std::function<void(const Progress&)>>()})>);
static_assert(all_differ({Status::kOptimal, Status::kFeasible}));
static_assert(kOptimalGap == 1e-6);
static_assert(
    kIsWritable<decltype(Design{.mechanism = a<Mechanism>(),
                                .status = a<Status>(),
                                .upper_bound_bits = a<double>(),
                                .loss = a<optional<double>>(),
                                .loss_lower_bound = a<optional<double>>(),
                                .bound_source = a<Text>(),
                                .cut_short = a<bool>(),
                                .notes = a<Texts>(),
                                .warnings = a<Texts>(),
                                .details = a<std::map<Text, std::variant<double, Matrix>>>()})>);
static_assert(same_as<decltype(design(a<Counts>(), a<Problem>())), Design>);
static_assert(same_as<decltype(design(a<Counts>(), a<Problem>(), a<DesignOptions>())), Design>);
static_assert(
    kIsWritable<decltype(LeastEpsilon{.design = a<Design>(), .epsilon_lower_bound = a<double>()})>);
static_assert(
    same_as<decltype(least_epsilon(a<Counts>(), a<Problem>(), a<double>())), LeastEpsilon>);
static_assert(
    same_as<decltype(least_epsilon(a<Counts>(), a<Problem>(), a<double>(), a<DesignOptions>())),
            LeastEpsilon>);

// mechanism_spec.h
static_assert(kKernelDenominator == std::uint64_t{1} << 52U);
static_assert(kIsWritable<decltype(KernelRow{.input = a<Cells>(),
                                             .outputs = a<vector<std::uint32_t>>(),
                                             .weights = a<vector<uint64_t>>()})>);
static_assert(kIsWritable<decltype(MechanismSpec{.secret = a<Columns>(),
                                                 .useful = a<Columns>(),
                                                 .target = a<Columns>(),
                                                 .criterion = a<Criterion>(),
                                                 .reads = a<Columns>(),
                                                 .columns = a<Columns>(),
                                                 .outputs = a<vector<Cells>>(),
                                                 .kernel = a<vector<KernelRow>>(),
                                                 .keep = a<Columns>(),
                                                 .coding = a<Coding>(),
                                                 .survey_weight = a<optional<Text>>(),
                                                 .confidence = a<optional<double>>(),
                                                 .priority = a<Columns>(),
                                                 .method = a<Text>(),
                                                 .given = a<Columns>(),
                                                 .separately = a<bool>(),
                                                 .after = a<vector<MechanismSpec>>()})>);
static_assert(same_as<decltype(audited_columns(a<MechanismSpec>())), Columns>);
static_assert(std::equality_comparable<MechanismSpec>);

// mechanism.h
static_assert(kIsWritable<decltype(MechanismFile{.spec = a<MechanismSpec>(),
                                                 .counts = a<optional<Counts>>()})>);
static_assert(same_as<decltype(read_mechanism_file(a<Path>())), MechanismFile>);
static_assert(same_as<decltype(Mechanism::certify(a<Counts>(), a<MechanismSpec>())), Mechanism>);
static_assert(same_as<decltype(Mechanism::load(a<Path>())), Mechanism>);
static_assert(same_as<decltype(a<Mechanism>().save(a<Path>())), void>);
static_assert(same_as<decltype(a<Mechanism>().save_codebook(a<Path>())), void>);
static_assert(same_as<decltype(a<Mechanism>().spec()), const MechanismSpec&>);
static_assert(same_as<decltype(a<Mechanism>().counts()), const Counts&>);
static_assert(same_as<decltype(a<Mechanism>().certificate()), const Audit&>);

// curve.h
static_assert(kIsWritable<decltype(CurveOptions{.points = a<size_t>(),
                                                .max_epsilon = a<optional<double>>(),
                                                .epsilons = a<vector<double>>(),
                                                .marked_epsilon = a<optional<double>>(),
                                                .methods = a<bool>(),
                                                .bounds = a<bool>(),
                                                .keep_mechanisms = a<bool>()})>);
static_assert(kIsWritable<decltype(CurveResult{.status = a<Status>(),
                                               .information_bits = a<double>(),
                                               .upper_bound_bits = a<double>(),
                                               .loss = a<optional<double>>(),
                                               .loss_lower_bound = a<optional<double>>(),
                                               .unchanged = a<optional<double>>(),
                                               .outputs = a<size_t>(),
                                               .disclosure = a<Disclosure>(),
                                               .mechanism = a<optional<Mechanism>>()})>);
static_assert(
    kIsWritable<decltype(CurvePoint{
        .epsilon = a<double>(), .result = a<optional<CurveResult>>(), .reason = a<Text>()})>);
static_assert(all_differ({OverlayKind::kMethod, OverlayKind::kLowerBound, OverlayKind::kUpperBound,
                          OverlayKind::kApproximation}));
static_assert(kIsWritable<decltype(CurveOverlay{.name = a<Text>(),
                                                .kind = a<OverlayKind>(),
                                                .bits = a<vector<optional<double>>>(),
                                                .reason = a<Text>()})>);
static_assert(kIsWritable<decltype(Curve{.problem = a<Problem>(),
                                         .points = a<vector<CurvePoint>>(),
                                         .raw_information_bits = a<double>(),
                                         .raw_epsilon = a<optional<double>>(),
                                         .marked_epsilon = a<optional<double>>(),
                                         .overlays = a<vector<CurveOverlay>>(),
                                         .cut_short = a<bool>(),
                                         .notes = a<Texts>(),
                                         .warnings = a<Texts>()})>);
static_assert(same_as<decltype(validate(a<CurveOptions>())), void>);
static_assert(same_as<decltype(curve(a<Counts>(), a<Problem>())), Curve>);
static_assert(
    same_as<decltype(curve(a<Counts>(), a<Problem>(), a<CurveOptions>(), a<DesignOptions>())),
            Curve>);
static_assert(same_as<decltype(save_curve(a<Curve>(), a<Path>())), void>);

// bounds.h
static_assert(all_differ({BoundKind::kLower, BoundKind::kUpper, BoundKind::kApproximation,
                          BoundKind::kQuantity, BoundKind::kCondition}));
static_assert(kIsWritable<decltype(PaperBound{.name = a<Text>(),
                                              .paper = a<Text>(),
                                              .place = a<Text>(),
                                              .kind = a<BoundKind>(),
                                              .about = a<Text>(),
                                              .unit = a<Text>(),
                                              .value = a<optional<double>>(),
                                              .reason = a<Text>(),
                                              .about_optimum = a<bool>(),
                                              .about_problem = a<bool>()})>);
static_assert(same_as<decltype(paper_bounds(a<Counts>(), a<Problem>())), vector<PaperBound>>);
static_assert(same_as<decltype(paper_bounds(a<Counts>(), a<Problem>(), a<DesignOptions>())),
                      vector<PaperBound>>);

}  // namespace leakbound::promise
