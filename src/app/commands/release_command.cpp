#include <fmt/format.h>

#include <filesystem>
#include <optional>
#include <string>
#include <system_error>
#include <utility>
#include <variant>
#include <vector>

#include "app/commands/command.h"
#include "app/commands/grouped_command.h"
#include "app/commands/release_result.h"
#include "app/commands/requests.h"
#include "app/options/problem_options.h"
#include "app/options/table_options.h"
#include "app/results/shared_records.h"
#include "base/text.h"
#include "leakbound/error.h"
#include "release/refusals.h"
#include "store/codebook.h"
#include "table/read/open_table.h"

namespace leakbound::app {
namespace {

/// A keyed release that is run again must not lose the mechanism that the key was used with.
void protect_saved_mechanism(const Path& path, const Mechanism& mechanism) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error) || std::filesystem::is_empty(path, error)) {
    return;
  }
  const MechanismSpec saved = read_mechanism_file(path).spec;
  if (saved.kernel != mechanism.spec().kernel || saved.outputs != mechanism.spec().outputs) {
    const std::string name = in_quotes(path.native());
    throw InputError(
        message("keyed-mechanism-replaced",
                "{} holds another mechanism, and a new one draws everyone again despite the key. "
                "Apply it with {} {}, or save the new one under another name",
                name, option("mechanism"), name));
  }
}

/// Some options make sense only for a mechanism that exists already.
void refuse_for_new_design(const ReleaseRequest& request) {
  if (request.options.accept_excess) {
    throw InputError(message("option-needs-another",
                             "{} needs {}, since a new design has no excess",
                             option("accept-excess"), option("mechanism")));
  }
  if (request.options.unseen != Unseen::kStop) {
    throw InputError(message("option-needs-another",
                             "{} needs {}, since a new design has seen every value",
                             option("unseen"), option("mechanism")));
  }
  if (request.options.key && !request.save_mechanism) {
    throw InputError(message("key-needs-saved-mechanism",
                             "{} needs a saved mechanism, since a new design draws everyone again: "
                             "give {}, or {} for the first release",
                             option("key"), option("mechanism"), option("save-mechanism")));
  }
}

Mechanism load_for_release(const Host& host, const std::string& path, const Table& table) {
  if (const Mechanism* held = host.held_mechanism(path)) {
    return *held;
  }
  MechanismFile file = read_mechanism_file(path);
  const bool stores_counts = file.counts.has_value();
  if (!stores_counts) {
    const OpenTable available(table);
    for (const std::string& name : file.spec.secret) {
      if (!available.has({name})) {
        throw InputError(
            fmt::format("{} stores no counts and the table lacks the secret column {}, so nothing "
                        "can certify it",
                        in_quotes(path), in_quotes(name)));
      }
    }
    file.counts = count_for_audit(table, file.spec);
  }
  try {
    return Mechanism::certify(*file.counts, std::move(file.spec));
  } catch (const BoundError& error) {
    throw BoundError(
        message("not-certified", "{} cannot be certified on {}, so it is never applied; {}",
                in_quotes(path), stores_counts ? "its own counts" : "this table", error.message()));
  }
}

/// One run of `release`, in the order of its steps.
class ReleaseRun {
 public:
  ReleaseRun(const ReleaseRequest& request, Host& host)
      : request_(request),
        host_(host),
        task_(std::get_if<DesignTask>(&request.mechanism)),
        file_(std::get_if<Path>(&request.mechanism)),
        table_(open_table()),
        reports_(host, request.reports, task_ != nullptr ? task_->search : DesignOptions(),
                 table_.threads) {}

  [[nodiscard]] ReleaseResult run() const {
    if (const auto& key = request_.options.key) {
      require_secret_key(*key, table_.path);
      if (file_ != nullptr) {
        require_secret_key(*key, *file_);
      }
    }
    Released made = find_mechanism();
    host_.console().keep_best(made.mechanism);
    // Asked first, so that nothing can fail between writing a release and saying so.
    std::vector<Message> warnings = table_warnings(table_);
    write_files(made);
    Outcome outcome = conclude_release(host_, made, std::move(warnings));
    return {std::move(made.release), made.mechanism,
            made.found ? std::optional(std::move(made.found->design)) : std::nullopt,
            std::move(outcome)};
  }

 private:
  [[nodiscard]] Table open_table() const {
    Table table = task_ != nullptr ? told_of(request_.table, task_->problem) : request_.table;
    if (request_.options.id) {
      table.not_categories.push_back(*request_.options.id);
    }
    return host_.open_table(std::move(table));
  }

  [[nodiscard]] FilePlan::Name mechanism_file() const {
    return file_ != nullptr ? std::optional(*file_) : std::nullopt;
  }

  void check_files() const {
    FilePlan plan(host_);
    plan.reads_source(table_.path)
        .reads_source(mechanism_file())
        .reads(task_ != nullptr ? task_->costs : std::nullopt)
        .reads(request_.options.key)
        .writes(request_.output, OutputKind::kTable, request_.internal.partition_by)
        .writes(request_.save_mechanism, OutputKind::kMechanism)
        .writes(request_.codebook, OutputKind::kTable);
    for (const Path& earlier : task_ != nullptr ? task_->after : std::vector<Path>()) {
      plan.reads_source(earlier);
    }
    reports_.add_to(plan);
    plan.check();
  }

  [[nodiscard]] Released find_mechanism() const {
    const auto with = [&](Mechanism mechanism, std::optional<Found> found) {
      return Released{&request_,
                      std::move(mechanism),
                      std::move(found),
                      {},
                      written_path(host_, request_.output),
                      reports_.written()};
    };
    if (task_ == nullptr) {
      check_files();
      return with(file_ != nullptr ? load_for_release(host_, *file_, table_)
                                   : std::get<Mechanism>(request_.mechanism),
                  std::nullopt);
    }
    refuse_for_new_design(request_);
    const DesignTask task = prepared(host_, *task_);
    check_files();
    require_earlier_columns(table_, task.problem);
    Found found = search(
        host_, count_before_design(table_, task.problem, request_.options, task.goal.has_value()),
        task, table_.threads);
    Mechanism mechanism = found.design.mechanism;
    return with(std::move(mechanism), std::move(found));
  }

  void write_files(Released& made) const {
    const Mechanism& mechanism = made.mechanism;
    std::vector<Pending> outputs;
    // Repeated ids take the confidence from a new mechanism, and only the release finds them.
    const bool may_change = made.found && mechanism.spec().confidence && request_.options.id;
    if (const auto& path = request_.save_mechanism) {
      if (request_.options.key) {
        protect_saved_mechanism(*path, mechanism);
      }
      if (!may_change) {
        outputs.push_back(host_.stage_mechanism(*path, mechanism));
      }
    }
    if (const auto& path = request_.codebook) {
      outputs.push_back(host_.stage_table(*path, codebook_table(mechanism), Readers::kOwnerOnly));
    }
    PendingRelease staged =
        host_.stage_release(request_.output, table_, mechanism, request_.options);
    made.release = std::move(staged.result);
    withdraw_population_claims(made);
    if (request_.save_mechanism && may_change) {
      outputs.insert(outputs.begin(), host_.stage_mechanism(*request_.save_mechanism, mechanism));
    }
    if (reports_.is_wanted()) {
      const bool is_saved_now = request_.save_mechanism.has_value();
      ReportSubject subject = reports_.subject_of(
          mechanism, made.found ? &*made.found : nullptr,
          is_saved_now ? request_.save_mechanism : mechanism_file(), is_saved_now);
      name_table(subject, host_, table_);
      subject.counts = made.release.counts;
      subject.release = made.release;
      subject.release_options = request_.options;
      subject.internal.record = record_of_release(request_.output, std::move(staged.written));
      reports_.stage(subject, mechanism, outputs);
    }
    // The release goes last, so that it never stands beside the codebook of an older one.
    outputs.push_back(staged.output);
    host_.commit(outputs);
  }

  const ReleaseRequest& request_;
  Host& host_;
  /// At most one of these two is not null.
  const DesignTask* task_;
  const Path* file_;
  Table table_;
  ReportWriter reports_;
};

Options<ReleaseRequest> release_file_rows() {
  return {"Options",
          {{output_option("Where to write the released columns; the name's ending sets the format"),
            into<&ReleaseRequest::output>},
           {{"mechanism", takes::mechanism(), "Apply this mechanism, in place of designing one"},
            [](const Given& given, ReleaseRequest& request) {
              request.mechanism = Path(given.text());
            }},
           {{"save-mechanism", takes::output(), "Keep the mechanism too"},
            into<&ReleaseRequest::save_mechanism>},
           {{"codebook", takes::output(),
             "Write the chance of each true value, given what is released"},
            into<&ReleaseRequest::codebook>},
           {partition_option(),
            into<&ReleaseRequest::internal, &detail::ReleaseInternals::partition_by>}}};
}

Options<ReleaseOptions> drawing_rows() {
  return {"The released rows",
          {{{"shuffle", takes::nothing(), "Write the rows in a random order"},
            into<&ReleaseOptions::shuffle>},
           {{"draw", takes::one_of("HOW", {"independent", "exact"}),
             "independent (default), or exact: each output gets its expected number of rows"},
            [](const Given& given, ReleaseOptions& options) {
              options.draw =
                  given.choice() == "exact" ? DrawMethod::kExact : DrawMethod::kIndependent;
            }},
           {{"key",
             {Takes::Kind::kPath, "FILE"},
             compose("With {} and a saved mechanism: the same output for a person each time",
                     option("id"))},
            into<&ReleaseOptions::key>},
           {{"id", takes::column(), "The column that says whose row it is; repeats get a warning"},
            into<&ReleaseOptions::id>},
           {{"publish-id", takes::nothing(),
             compose("Write the {} column too; the bound does not cover it", option("id"))},
            into<&ReleaseOptions::publish_id>}}};
}

void store_unseen(const Given& given, ReleaseOptions& options) {
  const std::string& policy = given.choice();
  options.unseen = policy == "stop"    ? Unseen::kStop
                   : policy == "blank" ? Unseen::kBlank
                                       : Unseen::kRandom;
}

Options<ReleaseOptions> override_rows() {
  return {
      "Releasing what is otherwise refused",
      {{{"unseen", takes::one_of("POLICY", {"stop", "blank", "random"}),
         compose("For values new to {}: stop (default), blank or random", option("mechanism"))},
        store_unseen},
       {{"accept-excess", takes::nothing(),
         compose("With {}: release even if its bound fails on this table", option("mechanism"))},
        into<&ReleaseOptions::accept_excess>},
       {{"allow-small-values", takes::nothing(),
         "Even if values that few rows hold expose too many people"},
        into<&ReleaseOptions::allow_small_values>},
       {{"allow-revealing", takes::nothing(),
         "Even if an output can give the secret away: efrl, esfrl, weighted-l1"},
        into<&ReleaseOptions::allow_revealing>}}};
}

Outcome run_release(const Arguments& arguments, Host& host) {
  ReleaseRequest request{.table = read_table(arguments)};
  arguments.require("output");
  release_file_rows().read(arguments, request);
  drawing_rows().read(arguments, request.options);
  override_rows().read(arguments, request.options);
  report_file_rows().read(arguments, request.reports);
  if (arguments.has("group-size")) {
    return run(read_grouped_request(arguments, request), host).outcome;
  }
  arguments.forbid_without(names_in(grouping_options()), option("group-size"));
  if (arguments.has("mechanism")) {
    for (const OptionGroup& group : problem_options()) {
      arguments.forbid_beside(group, "mechanism");
    }
  } else if (arguments.has("secret") || arguments.has("useful")) {
    request.mechanism = read_design_task(arguments);
  } else {
    throw InputError(message("option-required", "release needs {}, or else {}, {} and {}",
                             option("mechanism"), option("secret"), option("useful"),
                             option("epsilon")));
  }
  return run(request, host).outcome;
}

}  // namespace

ReleaseResult run(const ReleaseRequest& request, Host& host) {
  return ReleaseRun(request, host).run();
}

Command release_command() {
  return {
      "release",
      "Write a table whose useful columns reveal no more than the bound",
      around(release_file_rows().group(), problem_options(),
             {grouping_options(), drawing_rows().group(), override_rows().group(),
              report_file_rows().group(), table_options()}),
      {"leakbound release examples/staff.csv --secret sex --useful job --epsilon 0.1 -o "
       "released.csv --save-mechanism mechanism.json",
       "leakbound release examples/staff.csv --mechanism mechanism.json --shuffle -o released.csv",
       "leakbound release examples/survey.csv --secret sex --drop id,comment --epsilon 0.1 "
       "--group-size 10 -o released.csv"},
      run_release,
      release_schema,
      grouped_schema};
}

}  // namespace leakbound::app
