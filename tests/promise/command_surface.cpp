// The commands, as a program calls them. See surface.h.

#include "promise/surface.h"

namespace leakbound::promise {

static_assert(
    kIsWritable<decltype(Outcome{
        .passes = a<bool>(), .summary = a<Text>(), .json = a<Text>(), .warnings = a<Texts>()})>);
static_assert(kIsWritable<decltype(InspectRequest{.table = a<Table>(),
                                                  .matrix = a<optional<Path>>(),
                                                  .secret = a<Columns>(),
                                                  .useful = a<Columns>(),
                                                  .keep = a<Columns>(),
                                                  .alpha = a<double>(),
                                                  .coding = a<CodingRules>(),
                                                  .pool_below = a<optional<uint64_t>>()})>);
static_assert(kIsWritable<decltype(SurveyedColumn{.name = a<Text>(),
                                                  .identifies_rows = a<bool>(),
                                                  .inspection = a<optional<Inspection>>()})>);
static_assert(kIsWritable<decltype(InspectResult{.together = a<optional<Inspection>>(),
                                                 .columns = a<vector<SurveyedColumn>>(),
                                                 .outcome = a<Outcome>()})>);
static_assert(same_as<decltype(run(a<InspectRequest>())), InspectResult>);

static_assert(kIsWritable<decltype(DesignTask{.problem = a<Problem>(),
                                              .goal = a<optional<double>>(),
                                              .costs = a<optional<Path>>(),
                                              .search = a<DesignOptions>()})>);
static_assert(kIsWritable<decltype(ReportFiles{.report = a<optional<Path>>(),
                                               .public_report = a<optional<Path>>(),
                                               .curve_points = a<optional<size_t>>()})>);
static_assert(
    kIsWritable<decltype(ReleaseRequest{.table = a<Table>(),
                                        .mechanism = a<std::variant<DesignTask, Path, Mechanism>>(),
                                        .output = a<Path>(),
                                        .options = a<ReleaseOptions>(),
                                        .save_mechanism = a<optional<Path>>(),
                                        .codebook = a<optional<Path>>(),
                                        .reports = a<ReportFiles>()})>);
static_assert(kIsWritable<decltype(ReleaseResult{.release = a<Release>(),
                                                 .mechanism = a<Mechanism>(),
                                                 .design = a<optional<Design>>(),
                                                 .outcome = a<Outcome>()})>);
static_assert(same_as<decltype(run(a<ReleaseRequest>())), ReleaseResult>);

static_assert(kIsWritable<decltype(AuditRequest{.table = a<Table>(),
                                                .matrix = a<optional<Path>>(),
                                                .mechanisms = a<vector<Path>>(),
                                                .secret = a<Columns>(),
                                                .epsilon = a<optional<double>>(),
                                                .criterion = a<optional<Text>>(),
                                                .alpha = a<optional<double>>(),
                                                .skip_unseen = a<bool>(),
                                                .released = a<optional<Table>>(),
                                                .columns = a<Columns>(),
                                                .keep = a<Columns>(),
                                                .confidence = a<optional<double>>(),
                                                .strict = a<bool>(),
                                                .coding = a<CodingRules>()})>);
static_assert(kIsWritable<decltype(AuditResult{.mechanisms = a<vector<Audit>>(),
                                               .joint = a<optional<JointAudit>>(),
                                               .released = a<optional<ReleaseAudit>>(),
                                               .outcome = a<Outcome>()})>);
static_assert(same_as<decltype(run(a<AuditRequest>())), AuditResult>);

static_assert(kIsWritable<decltype(ReleaseOptions{.draw = DrawMethod::kExact})>);
static_assert(same_as<decltype(DrawMethod::kIndependent), DrawMethod>);

static_assert(kIsWritable<decltype(TableTask{.secret = a<Columns>(),
                                             .useful = a<Columns>(),
                                             .drop = a<Columns>(),
                                             .keep = a<Columns>(),
                                             .criterion = a<Criterion>(),
                                             .coding = a<CodingRules>(),
                                             .pool_below = a<optional<uint64_t>>()})>);
static_assert(kIsWritable<decltype(GroupedRequest{.table = a<Table>(),
                                                  .task = a<TableTask>(),
                                                  .output = a<Path>(),
                                                  .group_size = a<size_t>(),
                                                  .together = a<vector<Columns>>(),
                                                  .as_ranges = a<bool>(),
                                                  .survey_weight = a<optional<Text>>(),
                                                  .options = a<ReleaseOptions>(),
                                                  .search = a<DesignOptions>(),
                                                  .save_groups = a<optional<Path>>(),
                                                  .reports = a<ReportFiles>()})>);
static_assert(kIsWritable<decltype(GroupedResult{.release = a<Release>(),
                                                 .groups = a<uint64_t>(),
                                                 .unchanged = a<double>(),
                                                 .outcome = a<Outcome>()})>);
static_assert(same_as<decltype(run(a<GroupedRequest>())), GroupedResult>);

static_assert(kIsWritable<decltype(ProtectRequest{.table = a<Table>(),
                                                  .task = a<TableTask>(),
                                                  .output = a<Path>(),
                                                  .shuffle = a<bool>(),
                                                  .reports = a<ReportFiles>()})>);
static_assert(kIsWritable<decltype(ProtectResult{.release = a<Release>(),
                                                 .is_grouped = a<bool>(),
                                                 .omitted = a<std::map<Text, Text>>(),
                                                 .command = a<Text>(),
                                                 .outcome = a<Outcome>()})>);
static_assert(same_as<decltype(run(a<ProtectRequest>())), ProtectResult>);

static_assert(kIsWritable<decltype(LearnOptions{.id = a<optional<Text>>(),
                                                .max_outputs = a<optional<size_t>>()})>);
static_assert(same_as<decltype(learn(a<Table>(), a<Problem>())), Design>);
static_assert(
    same_as<decltype(learn(a<Table>(), a<Problem>(), a<LearnOptions>(), a<DesignOptions>())),
            Design>);
static_assert(same_as<decltype(Audit::target_parity), optional<double>>);

}  // namespace leakbound::promise
