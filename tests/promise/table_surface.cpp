// Reading and releasing tables. See surface.h.

#include "promise/surface.h"

namespace leakbound::promise {

// error.h
static_assert(std::derived_from<Error, std::runtime_error>);
static_assert(std::derived_from<InputError, Error>);
static_assert(std::derived_from<MissingFileError, InputError>);
static_assert(std::derived_from<BoundError, Error>);

// version.h
static_assert(same_as<decltype(version()), std::string_view>);

// weight.h
static_assert(same_as<decltype(Weight(a<uint64_t>())), Weight>);
static_assert(same_as<decltype(Weight::parse("1")), Weight>);
static_assert(same_as<decltype(a<Weight&>() += Weight()), Weight&>);
static_assert(same_as<decltype(a<Weight>().count()), optional<uint64_t>>);
static_assert(same_as<decltype(a<Weight>().to_double()), double>);
static_assert(same_as<decltype(a<Weight>().to_string()), Text>);

// counts.h
static_assert(same_as<Columns, Texts>);
static_assert(same_as<Cells, Texts>);
static_assert(same_as<decltype(Counts(a<Columns>())), Counts>);
static_assert(same_as<decltype(a<Counts>().add(a<Cells>())), void>);
static_assert(same_as<decltype(a<Counts>().add(a<Cells>(), a<Weight>())), void>);
static_assert(same_as<decltype(a<Counts>().merge(a<Counts>())), void>);
static_assert(same_as<decltype(a<Counts>().select(a<Columns>())), Counts>);
static_assert(same_as<decltype(a<Counts>().columns()), const Columns&>);
static_assert(same_as<decltype(a<Counts>().total()), const Weight&>);
static_assert(same_as<decltype(a<Counts>().size()), size_t>);
static_assert(same_as<decltype(*a<Counts>().begin()), const std::pair<const Cells, Weight>&>);
static_assert(same_as<decltype(a<Counts>().begin() == a<Counts>().end()), bool>);
static_assert(std::equality_comparable<Counts>);

// table.h
static_assert(all_differ({Lookalikes::kRefuse, Lookalikes::kKeep}));
static_assert(kIsWritable<decltype(Table{.path = a<Path>(),
                                         .separator = a<optional<char>>(),
                                         .header = a<bool>(),
                                         .weight = a<optional<Text>>(),
                                         .threads = a<unsigned>(),
                                         .encoding = a<optional<Text>>(),
                                         .skip_lines = a<optional<size_t>>(),
                                         .skip_after_header = a<size_t>(),
                                         .skip_last = a<size_t>(),
                                         .keep_empty_rows = a<optional<bool>>(),
                                         .rename = a<std::map<size_t, Text>>(),
                                         .decimal_mark = a<optional<char>>(),
                                         .exact_text = a<bool>(),
                                         .spellings = a<Lookalikes>(),
                                         .numbers = a<Lookalikes>(),
                                         .survey_weight = a<optional<Text>>(),
                                         .not_categories = a<Columns>(),
                                         .source = a<std::shared_ptr<const ArrowSource>>()})>);
static_assert(kIsWritable<decltype(TableLayout{.columns = a<Columns>(),
                                               .separator = a<char>(),
                                               .encoding = a<Text>(),
                                               .compression = a<Text>(),
                                               .skipped_lines = a<size_t>(),
                                               .empty_rows = a<uint64_t>(),
                                               .notes = a<Texts>(),
                                               .warnings = a<Texts>()})>);
static_assert(same_as<decltype(read_layout(a<Table>())), TableLayout>);
static_assert(same_as<decltype(count(a<Table>(), a<Columns>())), Counts>);
static_assert(same_as<decltype(save_counts(a<Counts>(), a<Path>())), void>);

// arrow.h
static_assert(kIsWritable<decltype(TablePart{.rows = a<uint64_t>(), .folder = a<uint64_t>()})>);
static_assert(
    same_as<decltype(hold_stream(a<ArrowArrayStream&>())), std::shared_ptr<const ArrowSource>>);
static_assert(
    kIsWritable<decltype(Destination{.path = a<Path>(), .sink = a<std::shared_ptr<ArrowSink>>()})>);
static_assert(
    same_as<decltype(release(a<Table>(), a<Mechanism>(), a<Destination>(), a<ReleaseOptions>())),
            Release>);
static_assert(same_as<decltype(release(a<Table>(), a<Mechanism>(), a<Destination>())), Release>);

struct OwnSource : ArrowSource {
  [[nodiscard]] Columns columns() const override;
  [[nodiscard]] vector<TablePart> parts() const override;
  void open(const vector<size_t>& positions, ArrowArrayStream& stream) const override;
  void throw_cause(ArrowArrayStream& stream) const override;
};
static_assert(!std::is_abstract_v<OwnSource>);

struct OwnSink : ArrowSink {
  void begin(ArrowSchema& schema, bool confidential) override;
  void write(ArrowArray& batch) override;
  void finish() override;
  void commit() override;
  void abandon() noexcept override;
};
static_assert(!std::is_abstract_v<OwnSink>);

// coding.h
static_assert(
    kIsWritable<decltype(BinRule{
        .edges = a<Cells>(), .width = a<optional<Text>>(), .quantiles = a<optional<size_t>>()})>);
static_assert(kIsWritable<decltype(CodingRules{.bins = a<std::map<Text, BinRule>>(),
                                               .missing = a<optional<Cells>>(),
                                               .missing_in = a<std::map<Text, Cells>>(),
                                               .pool_below = a<std::map<Text, uint64_t>>(),
                                               .merge_spellings = a<bool>(),
                                               .merge_numbers = a<bool>(),
                                               .decimal_mark = a<optional<char>>(),
                                               .date_order = a<optional<Text>>()})>);
static_assert(kIsWritable<decltype(ColumnCoding{.kind = a<Text>(),
                                                .edges = a<Cells>(),
                                                .labels = a<Cells>(),
                                                .decimal_mark = a<char>(),
                                                .date_order = a<Text>(),
                                                .missing = a<Cells>(),
                                                .missing_label = a<Text>(),
                                                .pooled = a<Cells>(),
                                                .pooled_label = a<Text>(),
                                                .merged = a<Cells>()})>);
static_assert(same_as<Coding, std::map<Text, ColumnCoding>>);
static_assert(same_as<decltype(fit_coding(a<Counts>(), a<CodingRules>())), Coding>);
static_assert(same_as<decltype(recode(a<Counts>(), a<Coding>())), Counts>);

// key.h
static_assert(kFewestKeyBytes == 32);
static_assert(same_as<decltype(create_key(a<Path>())), void>);

// release.h
static_assert(all_differ({Unseen::kStop, Unseen::kBlank, Unseen::kRandom}));
static_assert(kIsWritable<decltype(ReleaseOptions{.accept_excess = a<bool>(),
                                                  .allow_small_values = a<bool>(),
                                                  .allow_revealing = a<bool>(),
                                                  .unseen = a<Unseen>(),
                                                  .shuffle = a<bool>(),
                                                  .key = a<optional<Path>>(),
                                                  .id = a<optional<Text>>(),
                                                  .publish_id = a<bool>()})>);
static_assert(kIsWritable<decltype(Realised{.disclosure = a<Disclosure>(),
                                            .groups = a<uint64_t>(),
                                            .smallest_group_rows = a<uint64_t>()})>);
static_assert(kIsWritable<decltype(Release{.rows = a<uint64_t>(),
                                           .unseen_rows = a<uint64_t>(),
                                           .repeated_id_rows = a<uint64_t>(),
                                           .left_out = a<Columns>(),
                                           .lacking = a<Columns>(),
                                           .grouped_by = a<Columns>(),
                                           .partitioned_by = a<Columns>(),
                                           .audit = a<optional<Audit>>(),
                                           .realised = a<optional<Realised>>(),
                                           .notes = a<Texts>(),
                                           .warnings = a<Texts>(),
                                           .counts = a<optional<Counts>>()})>);
static_assert(same_as<decltype(release(a<Table>(), a<Mechanism>(), a<Path>())), Release>);
static_assert(same_as<decltype(release(a<Table>(), a<Mechanism>(), a<Path>(), a<ReleaseOptions>())),
                      Release>);
static_assert(same_as<decltype(count_for_release(a<Table>(), a<Problem>())), Counts>);
static_assert(
    same_as<decltype(count_for_release(a<Table>(), a<Problem>(), a<ReleaseOptions>())), Counts>);

}  // namespace leakbound::promise
