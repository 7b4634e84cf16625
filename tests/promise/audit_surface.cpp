// Audits, estimates and reports. See surface.h.

#include "promise/surface.h"

namespace leakbound::promise {

// audit.h
static_assert(kIsWritable<decltype(Belief{.secret = a<Cells>(),
                                          .prior = a<double>(),
                                          .lowest = a<double>(),
                                          .highest = a<double>(),
                                          .given = a<Cells>()})>);
static_assert(kIsWritable<decltype(Disclosure{.leakage = a<std::map<Text, double>>(),
                                              .beliefs = a<vector<Belief>>()})>);
static_assert(kIsWritable<decltype(Inspection{.useful_values = a<size_t>(),
                                              .useful_bits = a<double>(),
                                              .secret_bits = a<double>(),
                                              .disclosure = a<Disclosure>()})>);
static_assert(kDefaultAlpha == 2);
static_assert(same_as<decltype(inspect(a<Counts>(), a<Columns>(), a<Columns>())), Inspection>);
static_assert(
    same_as<decltype(inspect(a<Counts>(), a<Columns>(), a<Columns>(), a<double>(), a<Columns>())),
            Inspection>);
static_assert(kIsWritable<decltype(PriorityLeakage{
                  .priority_bits = a<double>(), .other_bits = a<double>(), .holds = a<bool>()})>);
static_assert(kIsWritable<decltype(Audit{.holds = a<bool>(),
                                         .failing_outputs = a<vector<std::uint32_t>>(),
                                         .disclosure = a<Disclosure>(),
                                         .outputs = a<size_t>(),
                                         .information_bits = a<double>(),
                                         .raw_information_bits = a<double>(),
                                         .extra_leakage_given_useful_bits = a<double>(),
                                         .unchanged = a<optional<double>>(),
                                         .whole_row = a<optional<Disclosure>>(),
                                         .weighted = a<optional<Disclosure>>(),
                                         .priority = a<optional<PriorityLeakage>>(),
                                         .within_sampling_noise = a<bool>()})>);
static_assert(same_as<decltype(count_for_audit(a<Table>(), a<MechanismSpec>())), Counts>);
static_assert(same_as<decltype(audit(a<Counts>(), a<MechanismSpec>())), Audit>);
static_assert(same_as<decltype(describe_excess(a<MechanismSpec>(), a<Audit>())), Text>);

// joint_audit.h
static_assert(kIsWritable<decltype(Coverage{
                  .seen = a<Counts>(), .unseen = a<Counts>(), .first_unseen = a<Text>()})>);
static_assert(same_as<decltype(coverage(a<Counts>(), a<vector<MechanismSpec>>())), Coverage>);
static_assert(kIsWritable<decltype(JointOptions{.secret = a<Columns>(),
                                                .bound = a<optional<Criterion>>(),
                                                .alpha = a<optional<double>>()})>);
static_assert(kIsWritable<decltype(JointAudit{.secret = a<Columns>(),
                                              .keep = a<Columns>(),
                                              .outputs = a<size_t>(),
                                              .alpha = a<double>(),
                                              .disclosure = a<Disclosure>(),
                                              .whole_row = a<optional<Disclosure>>(),
                                              .weighted = a<optional<Disclosure>>(),
                                              .holds = a<optional<bool>>()})>);
static_assert(
    same_as<decltype(audit_jointly(a<Counts>(), a<vector<MechanismSpec>>())), JointAudit>);
static_assert(
    same_as<decltype(audit_jointly(a<Counts>(), a<vector<MechanismSpec>>(), a<JointOptions>())),
            JointAudit>);

// release_audit.h
static_assert(kIsWritable<decltype(ReleaseCheck{.secret = a<Columns>(),
                                                .columns = a<Columns>(),
                                                .keep = a<Columns>(),
                                                .bound = a<optional<Criterion>>(),
                                                .alpha = a<optional<double>>(),
                                                .confidence = a<double>(),
                                                .strict = a<bool>(),
                                                .skip_unseen = a<bool>()})>);
static_assert(all_differ({Finding::kWithinBound, Finding::kWithinNoise, Finding::kExcess}));
static_assert(kIsWritable<decltype(ReleaseAudit{.check = a<ReleaseCheck>(),
                                                .rows = a<uint64_t>(),
                                                .groups = a<size_t>(),
                                                .empty_cells = a<uint64_t>(),
                                                .rows_in_small_groups = a<uint64_t>(),
                                                .realised = a<Disclosure>(),
                                                .whole_row = a<optional<Disclosure>>(),
                                                .lower_limits = a<std::map<Text, double>>(),
                                                .finding = a<optional<Finding>>(),
                                                .coding = a<Coding>(),
                                                .left_out = a<Columns>(),
                                                .unseen_rows = a<uint64_t>(),
                                                .copied_secret = a<Columns>(),
                                                .mismatched_rows = a<uint64_t>()})>);
static_assert(same_as<decltype(audit_release(a<Counts>(), a<ReleaseCheck>())), ReleaseAudit>);
static_assert(same_as<decltype(audit_released_file(a<Table>(), a<Table>(), a<ReleaseCheck>())),
                      ReleaseAudit>);
static_assert(same_as<decltype(audit_released_file(a<Table>(), a<Table>(), a<ReleaseCheck>(),
                                                   a<CodingRules>())),
                      ReleaseAudit>);
static_assert(same_as<decltype(audit_released_file(a<MechanismSpec>(), a<Table>(), a<Table>())),
                      ReleaseAudit>);
static_assert(same_as<decltype(audit_released_file(a<MechanismSpec>(), a<Table>(), a<Table>(),
                                                   a<ReleaseCheck>())),
                      ReleaseAudit>);

// estimate.h
static_assert(kIsWritable<decltype(CodebookEntry{.kept = a<Cells>(),
                                                 .output = a<Cells>(),
                                                 .input = a<Cells>(),
                                                 .probability = a<double>(),
                                                 .release_probability = a<double>()})>);
static_assert(kIsWritable<decltype(Codebook{.keep = a<Columns>(),
                                            .columns = a<Columns>(),
                                            .useful = a<Columns>(),
                                            .inputs = a<Columns>(),
                                            .depends_on_table = a<bool>(),
                                            .entries = a<vector<CodebookEntry>>()})>);
static_assert(same_as<decltype(codebook_of(a<Mechanism>())), Codebook>);
static_assert(same_as<decltype(codebook_of(a<MechanismSpec>())), Codebook>);
static_assert(same_as<decltype(read_codebook(a<Path>())), Codebook>);
static_assert(kIsWritable<decltype(EstimateOptions{
                  .columns = a<Columns>(), .confidence = a<double>(), .skip_unseen = a<bool>()})>);
static_assert(kIsWritable<decltype(Frequency{.value = a<Cells>(),
                                             .share = a<double>(),
                                             .lower = a<double>(),
                                             .upper = a<double>(),
                                             .identified = a<bool>(),
                                             .range_lowest = a<double>(),
                                             .range_highest = a<double>()})>);
static_assert(kIsWritable<decltype(Estimate{.columns = a<Columns>(),
                                            .rows = a<uint64_t>(),
                                            .unseen_rows = a<uint64_t>(),
                                            .inputs = a<size_t>(),
                                            .rank = a<size_t>(),
                                            .fits = a<bool>(),
                                            .frequencies = a<vector<Frequency>>()})>);
static_assert(same_as<decltype(count_for_estimate(a<Table>(), a<Codebook>())), Counts>);
static_assert(same_as<decltype(estimate(a<Counts>(), a<Codebook>())), Estimate>);
static_assert(
    same_as<decltype(estimate(a<Counts>(), a<Codebook>(), a<EstimateOptions>())), Estimate>);
static_assert(same_as<decltype(save_estimate(a<Estimate>(), a<Path>())), void>);
static_assert(std::equality_comparable<Codebook>);

// report.h
static_assert(kIsWritable<decltype(ReportOptions{.is_public = a<bool>(),
                                                 .curve_points = a<optional<size_t>>(),
                                                 .skip_unseen = a<bool>(),
                                                 .search = a<DesignOptions>()})>);
static_assert(kIsWritable<decltype(ReportSubject{.mechanism = a<MechanismFile>(),
                                                 .counts = a<optional<Counts>>(),
                                                 .table = a<optional<Table>>(),
                                                 .matrix_path = a<optional<Path>>(),
                                                 .mechanism_path = a<optional<Path>>(),
                                                 .problem = a<optional<Problem>>(),
                                                 .design = a<optional<Design>>(),
                                                 .release = a<optional<Release>>(),
                                                 .release_options = a<ReleaseOptions>()})>);
static_assert(kIsWritable<decltype(Report{.html = a<Text>(),
                                          .is_public = a<bool>(),
                                          .verdict = a<Text>(),
                                          .passes = a<bool>(),
                                          .cautions = a<Texts>()})>);
static_assert(same_as<decltype(validate(a<ReportOptions>())), void>);
static_assert(same_as<decltype(report(a<ReportSubject>())), Report>);
static_assert(same_as<decltype(report(a<ReportSubject>(), a<ReportOptions>())), Report>);
static_assert(same_as<decltype(report(a<Table>(), a<Path>())), Report>);
static_assert(same_as<decltype(report(a<Table>(), a<Path>(), a<ReportOptions>())), Report>);
static_assert(same_as<decltype(a<Report>().save(a<Path>())), void>);

}  // namespace leakbound::promise
