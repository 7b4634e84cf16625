#include <algorithm>
#include <utility>

#include "app/commands/command.h"
#include "app/commands/requests.h"
#include "app/options/problem_options.h"
#include "app/options/table_options.h"
#include "app/results/evaluation_record.h"
#include "app/results/outcome.h"
#include "base/text.h"
#include "base/wording.h"
#include "leakbound/error.h"
#include "model/columns.h"
#include "present/summary/evaluation_facts.h"
#include "release/grouped/column_kinds.h"
#include "table/count/tally.h"
#include "table/read/hold_columns.h"
#include "table/read/remote_source.h"

namespace leakbound::app {
namespace {

struct Evaluated {
  Evaluation found;
  Columns secret;
  Columns useful;
  Columns columns;
  std::uint64_t rows = 0;
};

Record<Evaluated> evaluated_record() {
  return Record<Evaluated>("EvaluateFields",
                           "What an attacker and a recipient find in a released file.")
      .field("secret", &Evaluated::secret, "The columns that the attacks try to guess.")
      .field("useful", &Evaluated::useful, "The true columns that the release is compared with.")
      .field("columns", &Evaluated::columns, "The released columns that were measured.")
      .field("rows", &Evaluated::rows, "How many rows the table has, and so the released file too.")
      .include(&Evaluated::found, evaluation_record());
}

/// One run of `evaluate`. Every column that both tables have goes by its name in the true one.
class EvaluateRun {
 public:
  EvaluateRun(const EvaluateRequest& request, Host& host)
      : host_(host),
        table_(host.open_table(request.table)),
        released_(host.open_table(request.released)),
        secret_(own_names(request.secret)),
        useful_(own_names(request.useful)),
        known_(own_names(request.known)),
        target_(own_names(request.target ? Columns{*request.target} : Columns())) {
    if (table_.table().weight || remote_source_of(table_.table()) != nullptr ||
        remote_source_of(released_.table()) != nullptr) {
      throw InputError(
          "the rows are paired by position, which neither a table of counts nor a Spark frame has. "
          "Give a table with a row for each person, on one machine");
    }
    for (const std::string& name : union_of({useful_, known_, target_})) {
      if (has_column(secret_, name)) {
        throw InputError(fmt::format("the column {} is the secret, so it can have no other role",
                                     in_quotes(name)));
      }
    }
  }

  Result<Evaluation> run() && {
    const Columns published = released_names();
    std::vector<HeldColumn> released = hold_named(released_, published);
    const bool takes_all = choose_useful(released);
    // Counting refuses a secret that is written in two ways.
    static_cast<void>(Tally(table_, secret_).count_all());
    const Columns names = union_of({secret_, useful_, known_, target_});
    const std::vector<HeldColumn> held = hold_named(table_, names);
    const auto among = [&](const Columns& some) { return pick(held, find_columns(names, some)); };
    const Combinations secrets = combine(among(secret_), held.front().rows());
    EvaluatedColumns columns{
        secrets, among(useful_), std::move(released), among(known_),
        target_.empty() ? std::nullopt : std::optional(among(target_).front())};
    if (takes_all) {
      std::erase_if(columns.truth, is_identifying);
    }
    require_pairs(held.front().rows(), columns.released.front().rows(), secrets);
    return conclude_with(
        {measure(columns), secret_, names_of(columns.truth), published, held.front().rows()});
  }

 private:
  [[nodiscard]] Columns own_names(const Columns& names) const {
    return pick(table_.layout().columns, table_.find(names));
  }

  Columns released_names() {
    Columns names;
    for (const std::string& name : released_.layout().columns) {
      names.push_back(table_.has({name}) ? own_names({name}).front() : name);
      if (has_column(secret_, names.back())) {
        warnings_.push_back(
            message("secret-is-released",
                    "the released file has a column {}, as the secret is named. No figure here "
                    "includes it, and if it holds the true values, the secret is published",
                    in_quotes(name)));
        names.pop_back();
      }
    }
    if (names.empty()) {
      released_.refuse("has no column but the secret");
    }
    return names;
  }

  static bool is_identifying(const HeldColumn& column) {
    return why_identifying(column, scale_of(column, {})).has_value();
  }

  /// Says whether it had to take every column, since the release shares only ids and the target.
  bool choose_useful(const std::vector<HeldColumn>& released) {
    const auto take = [&](const auto& is_wanted) {
      std::ranges::copy_if(table_.layout().columns, std::back_inserter(useful_), is_wanted);
    };
    if (!useful_.empty()) {
      return false;
    }
    if (std::ranges::any_of(released, [&](const HeldColumn& column) {
          return has_column(table_.layout().columns, column.name) &&
                 !has_column(target_, column.name) && !is_identifying(column);
        })) {
      take([published = names_of(released)](const std::string& name) {
        return has_column(published, name);
      });
      return false;
    }
    take([&](const std::string& name) {
      return !has_column(secret_, name) && !has_column(target_, name);
    });
    return true;
  }

  void require_pairs(std::size_t rows, std::size_t released_rows,
                     const Combinations& secrets) const {
    if (rows != released_rows) {
      released_.refuse(fmt::format(
          "has {}, and {} has {}. Rows are paired by position, so both must have the same people "
          "in the same order",
          counted(released_rows, "row"), input_name(table_.table().path), with_commas(rows)));
    }
    if (secrets.cells.size() < 2) {
      table_.refuse(fmt::format("has the same {} in every row, so there is nothing to guess",
                                listed(secret_)));
    }
  }

  [[nodiscard]] Evaluation measure(const EvaluatedColumns& columns) const {
    DesignOptions options;
    const Watched watched(host_, table_.table().threads, options);
    Control control(options);
    Evaluation found = evaluate_release(columns, Thoroughness::kFull, control);
    host_.require_wanted();
    if (control.was_stopped()) {
      throw Error(message("search-cut-short",
                          "the models were stopped early, and would understate every attack, so "
                          "there is no result"));
    }
    return found;
  }

  Result<Evaluation> conclude_with(const Evaluated& made) {
    constexpr double kLeastSignOfPairing = 0.05;
    if (const auto& errors = made.found.errors;
        errors && errors->unchanged_by_chance > 0 &&
        errors->unchanged - errors->unchanged_by_chance <
            kLeastSignOfPairing * (1 - errors->unchanged_by_chance)) {
      warnings_.push_back(
          message("rows-may-be-shuffled",
                  "the released rows are hardly more like their true ones than like any others. If "
                  "the release was shuffled, the figures for a person's own row mean nothing: "
                  "measure one that keeps the table's order"));
    }
    Summary summary(
        fmt::format("Measured {} against the true table.", counted(made.rows, "released row")));
    summary.add("Secret", listed(made.secret));
    summary.add("True", listed(made.useful));
    summary.add("Released", listed(made.columns));
    describe_evaluation(summary, made.found, known_,
                        target_.empty() ? std::nullopt : std::optional(target_.front()));
    summary.note(kAttackIsNoProof);
    summary.note(
        fmt::format("The models are boosted trees, cross-validated on {}. Each interval is at 95%, "
                    "and takes the rows to be paired by position.",
                    counted(made.found.sampled_rows, "row")));
    Outcome outcome = conclude(host_, fields_of(host_, evaluated_record(), made), summary.str(),
                               table_warnings(table_.table(), warnings_));
    return {made.found, std::move(outcome)};
  }

  Host& host_;
  OpenTable table_;
  OpenTable released_;
  Columns secret_;
  Columns useful_;
  Columns known_;
  /// It has at most one.
  Columns target_;
  std::vector<Message> warnings_;
};

Options<EvaluateRequest> evaluate_rows() {
  return {
      "Options",
      {{{"released", takes::table(),
         compose("A file made by any tool, with a row for each row of {}, in the same order",
                 option("TABLE"))},
        [](const Given& given, EvaluateRequest& request) {
          request.released = {.path = given.text(), .threads = request.table.threads};
        }},
       {secret_option(), into<&EvaluateRequest::secret>},
       {{"known", takes::columns(), "True columns that a reader knows, and can look a row up by"},
        into<&EvaluateRequest::known>},
       {{"target", takes::column(), "A true column that is to stay predictable"},
        into<&EvaluateRequest::target>},
       {{"useful", takes::columns(),
         "The true columns to compare with; by default those that the file has too"},
        into<&EvaluateRequest::useful>},
       {{"released-sep", takes::text("CHAR"),
         compose("The file's separator, as for {}; detected by default", option("sep"))},
        [](const Given& given, EvaluateRequest& request) {
          request.released.separator = read_separator(given);
        }}}};
}

Outcome run_evaluate(const Arguments& arguments, Host& host) {
  EvaluateRequest request{.table = read_table(arguments)};
  arguments.require("released");
  arguments.require("secret");
  evaluate_rows().read(arguments, request);
  return run(request, host).outcome;
}

}  // namespace

Result<Evaluation> run(const EvaluateRequest& request, Host& host) {
  return EvaluateRun(request, host).run();
}

Command evaluate_command() {
  return {"evaluate",
          "Attack a released file with models, and measure what it is still good for",
          {evaluate_rows().group(), table_options()},
          {"leakbound protect examples/survey.csv --secret sex -o public.csv",
           "leakbound evaluate examples/survey.csv --released public.csv --secret sex --known "
           "age,region,education --target union"},
          run_evaluate,
          [] { return evaluated_record().schema(); }};
}

}  // namespace leakbound::app
