#include "leakbound/release.h"

#include <algorithm>
#include <iterator>
#include <memory>

#include "base/message.h"
#include "base/text.h"
#include "certify/later_table.h"
#include "certify/same_rows.h"
#include "coding/encoder.h"
#include "design/core/empty_bounds.h"
#include "leakbound/error.h"
#include "model/columns.h"
#include "model/several_bounds.h"
#include "release/checks/published_cells.h"
#include "release/refusals.h"
#include "release/release_remarks.h"
#include "release/release_rows.h"
#include "release/remote_release.h"
#include "release/staging.h"
#include "release/write/release_file.h"
#include "store/secret_key.h"
#include "store/table_for.h"
#include "table/read/remote_source.h"
#include "table/read/table_cache.h"
#include "table/read/unread_amounts.h"

namespace leakbound {
namespace {

/// The columns to count: those that the mechanism reads, then those that its bounds are about, and
/// the target and the survey weight if the table has them. Without all that the bounds are about
/// they cannot be checked, and only the secret is added, for the checks on its values and order.
Columns columns_to_count(const OpenTable& file, const MechanismSpec& spec) {
  const Columns bounded = union_of({spec.secret, context_columns(spec)});
  if (!file.has(bounded)) {
    return file.has(spec.secret) ? union_of({spec.reads, spec.secret}) : spec.reads;
  }
  const auto if_present = [&](const Columns& role) { return file.has(role) ? role : Columns{}; };
  // A learned mechanism's target may be amounts with gaps or words, which no bins were fitted to.
  const bool has_amounts =
      spec.learned && std::ranges::any_of(spec.target, [&](const std::string& name) {
        return spec.coding.contains(name);
      });
  return union_of({spec.reads, bounded, has_amounts ? Columns() : if_present(spec.target),
                   if_present(spec.survey_weight ? Columns{*spec.survey_weight} : Columns{})});
}

[[noreturn]] void refuse_excess(const OpenTable& file, const MechanismSpec& spec,
                                const Audit& audit, const std::optional<Message>& why_uncovered) {
  if (why_uncovered) {
    throw BoundError(message("bound-exceeded",
                             "the bound does not hold on {}: {}. Nothing was released: {}; or give "
                             "{} to release it all the same",
                             input_name(file.table().path), describe_excess(spec, audit),
                             *why_uncovered, option("accept-excess")));
  }
  throw BoundError(
      message("bound-exceeded",
              "the bound does not hold on {}{}: {}. Nothing was released. Design again on this "
              "table; or design with {} on rows drawn from the same population, for a bound that "
              "carries over to new rows; or give {} to release it all the same",
              input_name(file.table().path), spec.confidence ? ", beyond sampling noise" : "",
              describe_excess(spec, audit), option("confidence"), option("accept-excess")));
}

/// The bound holds trivially for rows whose secret is known before the output is seen.
void warn_of_known_secrets(const MechanismSpec& spec, const Counts& covered, Release& release) {
  append(release.remarks.warnings, warn_of_empty_bounds(covered, spec));
  if (covered.select(spec.secret).size() == 1) {
    release.remarks.warnings.push_back(
        message("constant-secret",
                "every row of this table has the same secret, so the check on it shows nothing, "
                "and whoever learns how its rows were chosen learns their secret"));
  }
}

/// One release, from its checks to its finished file.
class Releaser {
 public:
  Releaser(const OpenTable& file, const Mechanism& mechanism, const ReleaseOptions& options,
           const RandomKey& seed)
      : file_(file),
        mechanism_(mechanism),
        options_(options),
        seed_(seed),
        id_(find_id(file, mechanism.spec(), options)),
        shape_(shape_of(file, mechanism.spec(), options)),
        routes_(mechanism, options.unseen),
        router_(routes_, columns_to_count(file, mechanism.spec())) {
    if (options.key) {
      key_.emplace(*options.key);
      keyed_.emplace(*key_, routes_);
    }
    if (options.draw == DrawMethod::kExact) {
      exact_ = std::make_unique<ExactDraw>(router_, seed);
    }
  }

  StagedRelease write(const Destination& output) {
    ReleaseFile writer(output, shape_, routes_);
    Release result = file_.table().weight ? write_counts(writer) : write_rows(writer);
    if (formula_ && !output.sink) {
      result.remarks.warnings.push_back(warn_of_formula(*formula_));
    }
    if (const auto rows = rows_by_index(output.sink.get())) {
      check_index(rows, result);
    }
    writer.finish();
    allow_interruption(file_.table().internal.cache);
    record_key();
    std::ranges::move(key_warnings_, std::back_inserter(result.remarks.warnings));
    add_release_remarks(mechanism_.spec(), options_, key_ ? &*key_ : nullptr, result);
    spell_remarks(result);
    return {std::move(result), std::move(writer)};
  }

 private:
  Release write_counts(ReleaseFile& writer) {
    Counts counts = count_for_draw(file_, router_, exact_.get());
    const Drawn drawn = exact_ ? exact_->drawn() : draw_counts(counts, router_, seed_);
    Release result = check(std::move(counts), drawn);
    write_as_counts(drawn, routes_, writer);
    return result;
  }

  Release rehearse_remote_rows(ReleaseFile& writer) {
    RowsRead read = release_remotely(file_, mechanism_, router_, options_, id_, seed_,
                                     key_ ? &*key_ : nullptr, exact_.get());
    Release result = check_rows(read);
    write_each_line(routes_, options_.publish_id, writer);
    return result;
  }

  Release write_rows(ReleaseFile& writer) {
    if (remote_source_of(file_.table()) != nullptr) {
      return rehearse_remote_rows(writer);
    }
    const bool is_direct = writer.is_direct();
    if (is_direct && !options_.shuffle) {
      // Rows sent down a pipe cannot be taken back, so the check needs a pass of its own first.
      RowsRead trial = release_rows(file_, router_, seed_, {.id = id_, .exact = exact_.get()});
      static_cast<void>(check_rows(trial));
      record_key();
    }
    RowWriter rows(writer, file_.table(), options_, seed_);
    RowsRead read = release_rows(
        file_, router_, seed_,
        {.id = id_, .keyed = keyed_ ? &*keyed_ : nullptr, .writer = &rows, .exact = exact_.get()});
    Release result = check_rows(read);
    if (is_direct) {
      record_key();
    }
    rows.finish(read.drawn);
    return result;
  }

  /// Shuffled rows can keep an index from before, which a reader can sort by.
  void check_index(const std::shared_ptr<const ArrowSource>& rows_by_index, Release& result) const {
    const Columns followed = release_rows(in_order_of_index(file_, rows_by_index), router_, seed_,
                                          {.checks_order = true})
                                 .grouped_by;
    if (!followed.empty()) {
      result.remarks.warnings.push_back(warn_of_index(followed));
    }
  }

  /// As check(), with what the pass found. It takes all of `read` but what was drawn.
  [[nodiscard]] Release check_rows(RowsRead& read) {
    Release result = check(std::move(read.counts), read.drawn);
    if (options_.publish_id && !formula_) {
      formula_ = std::move(read.formula_id);
    }
    result.grouped_by = std::move(read.grouped_by);
    result.partitioned_by = std::move(read.partitioned_by);
    result.repeated_id_rows = read.repeated_id_rows;
    return result;
  }

  /// Throws for a table that must not be released.
  [[nodiscard]] Release check(Counts counts, const Drawn& drawn) {
    const MechanismSpec& spec = mechanism_.spec();
    Release result;
    result.rows = counts.total().count().value();
    result.unseen_rows = drawn.unseen_rows;
    result.left_out = columns_left_out(file_, spec, options_);
    result.lacking = audited_columns(spec);
    std::erase_if(result.lacking, [&](const std::string& name) { return file_.has({name}); });

    const Counts covered = drawn.unseen_rows == 0 ? recode(counts, spec.coding)
                                                  : recode(router_.covered(counts), spec.coding);
    const Counts design = mechanism_.counts().select(covered.columns());
    if (exact_ && (drawn.unseen_rows > 0 || covered != design)) {
      refuse_other_table("has other counts");
    }
    result.internal.is_design_table = nearly_equal_design(covered, design);
    const std::optional<Message> why_uncovered = check_learned(covered, result);
    const SmallValues small = find_small_values(mechanism_.counts(), spec, &covered);
    refuse_small_values(file_, small, options_);
    check_empty_bounds(result);
    compare_with_table(covered, routes_, drawn, result);
    remark_on_small_values(small, result);
    if (!small.stop_a_release) {
      remark_on_exposure(mechanism_, small, options_, file_.table().weight.has_value(), result);
    }
    formula_ = find_formula(shape_.columns, routes_, drawn);
    if (router_.can_check_bound() && covered.size() > 0) {
      result.audit = audit(covered, checkable_part(spec, counts.columns()));
      result.audit->within_sampling_noise &= !why_uncovered;
      if (!result.audit->holds && !result.audit->within_sampling_noise && !options_.accept_excess) {
        refuse_excess(file_, spec, *result.audit, why_uncovered);
      }
      result.realised = measure_groups(drawn, routes_);
      warn_of_known_secrets(spec, covered, result);
      result.internal.has_fixed_sizes =
          exact_ ? exact_->has_fixed_sizes()
                 : result.audit->holds && drawn.unseen_rows == 0 && !draws_at_random(spec) &&
                       std::ranges::none_of(spec.after, draws_at_random);
    }
    if (exact_ && exact_->lacks_room()) {
      result.remarks.warnings.push_back(message(
          "sizes-not-fixed",
          "the mechanism is too near its bound for the sizes of the groups to be fixed exactly, so "
          "the bound is not proven for a reader of the whole file. Design again with a slightly "
          "different {}",
          option("epsilon")));
    }
    if (router_.can_check_bound()) {
      result.counts = std::move(counts);
    }
    return result;
  }

  /// Given columns as fine as an id would let true values through under a bound that holds.
  void check_empty_bounds(Release& result) const {
    const MechanismSpec& spec = mechanism_.spec();
    const std::optional<Message> warning = warn_of_mostly_empty_bound(mechanism_.counts(), spec);
    if (warning && !options_.allow_small_values) {
      throw InputError(compose("{}. Nothing was released; {} releases it all the same", *warning,
                               option("allow-small-values")));
    }
    if (warning && !router_.can_check_bound()) {
      result.remarks.warnings.push_back(*warning);
    }
  }

  /// Says why a learned mechanism's confidence does not cover these rows. It needs no secret.
  std::optional<Message> check_learned(const Counts& covered, Release& result) const {
    const MechanismSpec& spec = mechanism_.spec();
    for (const CellColumn& cells : file_.cell_columns()) {
      append(result.remarks.warnings, cells.unread->warnings());
    }
    std::optional<Message> why = warn_of_learned_rows(covered, spec, mechanism_.counts());
    if (why) {
      result.remarks.warnings.push_back(*why);
      result.internal.is_outside_population = true;
    }
    if (!was_learned_from(covered, spec)) {
      return why;
    }
    result.internal.was_learned_from = result.internal.is_design_table = true;
    if (!router_.can_check_bound() && !options_.accept_excess) {
      const Counts& known = spec.learned->whole_table;
      if (const Audit found = audit(known, checkable_part(spec, known.columns())); !found.holds) {
        refuse_excess(file_, spec, found, why);
      }
    }
    return why;
  }

  /// Once, when the release can no longer be refused.
  void record_key() {
    if (key_ && !std::exchange(key_is_recorded_, true)) {
      key_warnings_ = record_use(*key_, keyed_->mechanism());
    }
  }

  const OpenTable& file_;
  const Mechanism& mechanism_;
  const ReleaseOptions& options_;
  const RandomKey& seed_;
  std::optional<std::size_t> id_;
  ReleaseShape shape_;
  Routes routes_;
  Router router_;
  std::optional<SecretKey> key_;
  std::optional<KeyedDraw> keyed_;
  /// Null for independent draws.
  std::unique_ptr<ExactDraw> exact_;
  /// A released cell that a spreadsheet would run.
  std::optional<std::string> formula_;
  bool key_is_recorded_ = false;
  std::vector<Message> key_warnings_;
};

}  // namespace

StagedRelease stage_release(const OpenTable& file, const Mechanism& mechanism,
                            const Destination& output, const ReleaseOptions& options,
                            const RandomKey& key) {
  const MechanismSpec& spec = mechanism.spec();
  refuse_options(spec, options);
  require_sink_for_remote_rows(file, output);
  if (options.key) {
    require_secret_key(*options.key, file.table().path);
  }
  if (!output.sink || !output.path.empty()) {
    require_distinct(output.path, file.table().path);
    if (options.key) {
      require_distinct(output.path, *options.key);
      require_distinct(output.path, record_path(*options.key));
    }
  }
  // A guarantee for a population covers only the secrets that were sampled, however spelled.
  const OpenTable input =
      spec.confidence
          ? OpenTable(table_for(file.table(), spec, mechanism.counts()), file.settings())
          : file;
  return Releaser(input, mechanism, options, key).write(output);
}

StagedRelease stage_release(const OpenTable& file, const Mechanism& mechanism,
                            const std::filesystem::path& output, const ReleaseOptions& options,
                            const RandomKey& key) {
  return stage_release(file, mechanism, Destination{output}, options, key);
}

Release release(const Table& table, const Mechanism& mechanism, const Destination& output,
                const ReleaseOptions& options) {
  const OpenTable file(table_for(table, {mechanism.spec()}));
  StagedRelease staged = stage_release(file, mechanism, output, options);
  staged.file.commit();
  return std::move(staged.result);
}

Release release(const Table& table, const Mechanism& mechanism, const Destination& output) {
  return release(table, mechanism, output, {});
}

Release release(const Table& table, const Mechanism& mechanism, const std::filesystem::path& output,
                const ReleaseOptions& options) {
  return release(table, mechanism, Destination{output}, options);
}

}  // namespace leakbound
