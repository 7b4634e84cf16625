// `protect` chooses the columns and the settings of a release, and then makes that release.

#include <fmt/ranges.h>

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "app/commands/command.h"
#include "app/commands/grouped_command.h"
#include "app/commands/protect_result.h"
#include "app/commands/requests.h"
#include "app/options/coding_options.h"
#include "app/options/problem_options.h"
#include "app/options/table_options.h"
#include "app/options/table_task.h"
#include "app/results/shared_records.h"
#include "base/cell_text.h"
#include "base/mixing.h"
#include "base/text.h"
#include "certify/later_table.h"
#include "coding/small_values.h"
#include "design/core/plan.h"
#include "leakbound/error.h"
#include "model/columns.h"
#include "release/grouped/clustered_secret.h"
#include "release/grouped/column_kinds.h"
#include "release/grouped/held_order.h"
#include "release/refusals.h"
#include "table/count/count_for_bins.h"

namespace leakbound::app {
namespace {

/// Beyond these the optimal kernel takes minutes, and groups are used.
constexpr std::size_t kMostKernelValues = 5000;
constexpr std::size_t kMostKernelSecrets = 40;

void require_varied_secret(const Counts& counts, const Columns& secret) {
  for (const std::string& name : secret) {
    if (const Counts values = counts.select({name}); values.size() == 1) {
      throw InputError(message(
          "constant-secret",
          "every row has {} in the secret column {}, so there is nothing to "
          "hide it among, and nothing was released. Check that the table was read as you meant",
          describe_cells(values.begin()->first), in_quotes(name)));
    }
  }
}

/// Whether the combinations of cells are few, and expose few enough people.
bool suits_kernel(const HeldTable& table) {
  std::vector<std::uint64_t> hashes(table.rows);
  hash_rows(table.keep, hashes);
  hash_rows(table.useful, hashes);
  std::unordered_set<std::uint64_t> records;
  for (const std::uint64_t hash : hashes) {
    if (records.insert(hash); records.size() > kMostKernelValues) {
      return false;
    }
  }
  return table.secrets.cells.size() <= kMostKernelSecrets &&
         !find_small_values(table.count(audited_columns(table.roles)), table.roles).stop_a_release;
}

/// The useful columns as a mechanism of real values might release them. The release itself is not
/// kept in memory, so the attack is on this. It is never published, and needs no secure generator.
std::vector<HeldColumn> trial_draw(const HeldTable& table, const MechanismSpec& spec) {
  std::vector<HeldColumn> read = table.keep;
  read.insert(read.end(), table.useful.begin(), table.useful.end());
  const Combinations inputs = combine(read, table.rows);
  const KernelRows kernel(spec, names_of(read));
  std::vector<const KernelRow*> rows;
  for (Cells cells : inputs.cells) {
    const KernelRow* as_written = kernel.find(cells);
    std::ranges::transform(cells, cells.begin(), tidied);
    rows.push_back(as_written != nullptr ? as_written : kernel.find(cells));
  }
  SearchRandom random(0);
  Codes drawn(table.rows, spec.outputs.size());
  for (std::size_t person = 0; person < table.rows; ++person) {
    std::uint64_t left = random.below(kKernelDenominator);
    const KernelRow* row = rows[inputs.codes[person]];
    for (std::size_t place = 0; row != nullptr && left < kKernelDenominator; ++place) {
      drawn.set(person, row->outputs[place]);
      // It wraps round past the output that it falls in.
      left -= row->weights[place];
    }
  }
  Texts numbers;
  for (std::size_t output = 0; output < spec.outputs.size(); ++output) {
    numbers.add(std::to_string(output));
  }
  return {make_column("output", numbers, drawn)};
}

/// One run of `protect`, in the order of its steps.
class ProtectRun {
 public:
  ProtectRun(const ProtectRequest& request, Host& host)
      : request_(request),
        host_(host),
        grouped_{.table = host.open_table(told_of(request.table, request.task.coding)),
                 .task = request.task,
                 .output = request.output,
                 .options = {.shuffle = request.shuffle},
                 .reports = request.reports} {
    check_grouped_request(grouped_, host);
  }

  ProtectResult run() && {
    const OpenTable file(grouped_.table);
    problem_ = settle_task(file, request_.task);
    std::optional<HeldTable> table;
    if (file.table().weight) {
      check_counts(file);
    } else {
      table = hold_table(file, problem_);
      choose_columns(*table);
    }
    const bool is_grouped = table && !suits_kernel(*table);
    done_.command =
        equivalent_command(host_, request_, file, problem_, grouped_.options.id, is_grouped);
    Outcome outcome = is_grouped ? release_in_groups(file, *table) : release_by_kernel(table);
    outcome = conclude_protect(host_, request_, done_, std::move(outcome));
    return {std::move(done_.release), done_.groups.has_value(), std::move(done_.omitted),
            std::move(done_.command), std::move(outcome)};
  }

 private:
  /// For a table of counts, which can only have a kernel.
  void check_counts(const OpenTable& file) const {
    const Counts counts = count_for_bins(file, counted_columns(problem_), problem_.coding);
    const CodedProblem coded = code_problem(counts, problem_);
    require_varied_secret(coded.counts, problem_.secret);
    if (const SmallValues small = find_small_values(coded.counts, roles_of(problem_));
        small.stop_a_release) {
      throw InputError(compose(
          "{}. Nothing was released. Groups would do, but need a table with a row for each person",
          small.warning.value()));
    }
  }

  void choose_columns(HeldTable& table) {
    require_varied_secret(table.count(table.roles.secret), table.roles.secret);
    if (!request_.shuffle && is_sorted_by_secret(table)) {
      throw InputError(
          message("order-follows-columns",
                  "the rows are sorted or bunched by {}, so a row's position would give its secret "
                  "away. Nothing was released; give {} to write them in a random order",
                  describe_cells(table.roles.secret), option("shuffle")));
    }
    for (std::size_t column = 0; request_.task.useful.empty() && column < table.useful.size();
         ++column) {
      if (auto reason = why_identifying(table.useful[column], table.scales[column])) {
        done_.omitted[table.useful[column].name] = std::move(*reason);
        // The release then says what several rows of one person do to the bound.
        if (!table.id && repeats_people(table.useful[column], table.scales[column])) {
          table.id = table.useful[column];
          grouped_.options.id = table.id->name;
        }
      }
    }
    leave_out_omitted(table);
    if (!suits_kernel(table)) {
      for (const ClusteredColumn& column :
           find_clustered_columns(table, survey_weight_in(table, {}))) {
        done_.omitted[column.name] = describe_clustering(column);
      }
      leave_out_omitted(table);
    }
  }

  void leave_out_omitted(HeldTable& table) {
    std::vector<std::string> reasons;
    for (const auto& [name, reason] : done_.omitted) {
      table.drop({name});
      problem_.coding.bins.erase(name);
      problem_.coding.missing_in.erase(name);
      problem_.coding.pool_below.erase(name);
      reasons.push_back(fmt::format("{} is left out since {}", in_quotes(name), reason));
    }
    problem_.useful = table.roles.useful;
    if (problem_.useful.empty()) {
      throw InputError(message("no-useful-column", "no column is safe to release: {}",
                               fmt::format("{}", fmt::join(reasons, "; "))));
    }
  }

  Outcome release_in_groups(const OpenTable& file, const HeldTable& table) {
    const ReleasedGroups released = write_groups(file, table, grouped_, host_, true);
    done_.evaluation = released.evaluation;
    done_.roles = table.roles;
    done_.release = released.made.release;
    done_.groups = released.made;
    return conclude_groups(host_, released);
  }

  Outcome release_by_kernel(const std::optional<HeldTable>& table) {
    Problem problem = problem_;
    problem.utility = Utility::kAccuracy;
    problem.keep_distribution = true;
    ReleaseResult result = app::run(ReleaseRequest{.table = request_.table,
                                                   .mechanism = DesignTask{std::move(problem)},
                                                   .output = request_.output,
                                                   .options = {.shuffle = request_.shuffle,
                                                               .id = grouped_.options.id,
                                                               .draw = DrawMethod::kExact},
                                                   .reports = request_.reports},
                                    host_);
    done_.roles = result.mechanism.spec();
    if (table) {
      done_.evaluation =
          evaluate_quickly(*table, trial_draw(*table, done_.roles), request_.table.threads, host_);
      // An exact draw has the true records, which a trial draw need not.
      done_.evaluation->errors.reset();
    }
    done_.release = std::move(result.release);
    return std::move(result.outcome);
  }

  const ProtectRequest& request_;
  Host& host_;
  GroupedRequest grouped_;
  Problem problem_;
  Protected done_;
};

/// The options of that name, with the help that they have in `release`.
std::vector<Option> options_named(const OptionGroup& group, const Columns& names) {
  std::vector<Option> options;
  std::ranges::copy_if(group.options, std::back_inserter(options),
                       [&](const Option& each) { return has_column(names, each.name); });
  return options;
}

Options<ProtectRequest> protect_rows() {
  return {"Options",
          {{secret_option()},
           {output_option("Where to write the released table; the name's ending sets the format"),
            into<&ProtectRequest::output>},
           {{"useful", takes::columns(),
             "The columns to release; by default all others but names, ids and free text"}},
           {drop_option()},
           {{"epsilon", takes::number("E"),
             "The most that a released row may reveal about the secret (default 0.1)"}},
           {{"shuffle", takes::nothing(), "Write the rows in a random order"},
            into<&ProtectRequest::shuffle>}}};
}

Outcome run_protect(const Arguments& given, Host& host) {
  Arguments arguments = given;
  if (!arguments.has("epsilon")) {
    arguments.add("epsilon", {fmt::format("{}", TableTask().criterion.epsilon)});
  }
  ProtectRequest request{
      .table = read_table(arguments),
      .task = read_table_task(arguments, read_roles_and_bound(arguments).problem)};
  arguments.require("output");
  protect_rows().read(arguments, request);
  report_file_rows().read(arguments, request.reports);
  return run(request, host).outcome;
}

}  // namespace

ProtectResult run(const ProtectRequest& request, Host& host) {
  return ProtectRun(request, host).run();
}

Command protect_command() {
  return {
      "protect",
      "Publish a whole table without its secret, with safe settings",
      {protect_rows().group(),
       {"Reports", options_named(report_file_rows().group(), {"report", "public-report"})},
       {"The problem", options_named(problem_options().front(), {"criterion", "alpha", "keep"})},
       coding_options(),
       table_options()},
      {"leakbound protect examples/survey.csv --secret sex -o public.csv --report report.html"},
      run_protect,
      protect_schema};
}

}  // namespace leakbound::app
