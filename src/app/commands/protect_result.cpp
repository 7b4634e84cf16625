#include "app/commands/protect_result.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/commands/release_result.h"
#include "app/results/evaluation_record.h"
#include "app/results/shared_records.h"
#include "base/text.h"
#include "base/wording.h"
#include "model/columns.h"
#include "present/report/blocks.h"
#include "present/report/cautions.h"
#include "present/report/provenance.h"
#include "present/summary/evaluation_facts.h"
#include "present/summary/grouped_facts.h"
#include "present/summary/release_facts.h"
#include "present/summary/sentences.h"

namespace leakbound::app {
namespace {

using reporting::list_value;

/// The shorter way to name the released columns.
std::vector<MessagePart> column_options(const OpenTable& file, const Problem& problem,
                                        bool is_grouped) {
  Columns dropped = file.layout().columns;
  const Columns used = counted_columns(problem);
  std::erase_if(dropped, [&](const std::string& name) { return has_column(used, name); });
  std::vector<MessagePart> options = {option("secret", list_value(problem.secret))};
  if (!is_grouped || dropped.size() >= problem.useful.size() || has_column(dropped, "")) {
    options.push_back(option("useful", list_value(problem.useful)));
  } else if (!dropped.empty()) {
    options.push_back(option("drop", list_value(dropped)));
  }
  if (!problem.keep.empty()) {
    options.push_back(option("keep", list_value(problem.keep)));
  }
  return options;
}

std::vector<MessagePart> bound_options(const Criterion& criterion) {
  std::vector<MessagePart> options;
  if (criterion.name != Criterion().name) {
    options.push_back(option("criterion", criterion.name));
  }
  for (const auto& [name, value] :
       {std::pair("epsilon", std::optional(criterion.epsilon)),
        std::pair("epsilon-lower", criterion.epsilon_lower),
        std::pair("epsilon-upper", criterion.epsilon_upper), std::pair("alpha", criterion.alpha)}) {
    if (value) {
      options.push_back(option(name, fmt::format("{}", *value)));
    }
  }
  return options;
}

std::vector<MessagePart> cell_options(const ProtectRequest& request, const Problem& problem) {
  CodingRules rules = problem.coding;
  const std::optional<std::uint64_t>& for_all = request.task.pool_below;
  std::erase_if(rules.pool_below, [&](const auto& rule) {
    return rule.second == for_all && !has_column(problem.secret, rule.first);
  });
  std::vector<MessagePart> options = reporting::coding_options_for(rules);
  if (for_all) {
    options.push_back(option("pool-below", std::to_string(*for_all)));
  }
  Table table = request.table;
  for (const auto& [merges, name, lookalikes] :
       {std::tuple(rules.merge_spellings, "spellings", &table.spellings),
        std::tuple(rules.merge_numbers, "numbers", &table.numbers)}) {
    if (merges) {
      options.push_back(option(name, "merge"));
      *lookalikes = Lookalikes::kRefuse;
    }
  }
  std::ranges::move(reporting::reading_options(table), std::back_inserter(options));
  if (table.internal.sheet) {
    options.push_back(option("sheet", *table.internal.sheet));
  }
  return options;
}

struct Omission {
  std::string column;
  std::string reason;
};

struct ProtectView {
  const Protected* done;
  ReaderVerdicts readers;
};

Record<ProtectView> protect_record() {
  constexpr auto kDone = &ProtectView::done;
  return Record<ProtectView>("ProtectFields",
                             "What was chosen. The other fields are those of the release.")
      .one_of(
          "way", [](const ProtectView& it) { return it.done->groups.has_value(); },
          {"kernel", "groups"},
          "It is kernel if a mechanism was designed and applied, and groups for balanced groups.")
      .object(
          "omitted",
          [](const ProtectView& it) {
            std::vector<Omission> all;
            all.reserve(it.done->omitted.size());
            for (const auto& [column, reason] : it.done->omitted) {
              all.push_back({column, reason});
            }
            return all;
          },
          Record<Omission>("Omission", "A column that was left out without being named, and why.")
              .field("column", &Omission::column, "The column's name.")
              .field("reason", &Omission::reason, "Why it was left out."),
          "The columns that were left out without being named, each with the reason.")
      .field("command", kAt<kDone, &Protected::command>, "The release command that does the same.")
      .field("secret", kAt<kDone, &Protected::roles, &MechanismSpec::secret>, kSecretHelp)
      .field("useful", kAt<kDone, &Protected::roles, &MechanismSpec::useful>, kUsefulHelp)
      .include(kAt<kDone, &Protected::release>, rows_record())
      .object("evaluation", kAt<kDone, &Protected::evaluation>, evaluation_record(),
              "A quick attack on a sample of the rows; absent for a table of counts.")
      .object("readers", &ProtectView::readers, readers_record(), kReadersHelp);
}

/// A line for each reason, however many columns it holds for.
std::vector<std::string> describe_omissions(const Protected& done) {
  std::map<std::string, Columns> by_reason;
  for (const std::string& column : done.release.left_out) {
    if (!has_column(done.roles.secret, column)) {
      const auto omitted = done.omitted.find(column);
      by_reason[omitted == done.omitted.end() ? "as you asked" : "since " + omitted->second]
          .push_back(column);
    }
  }
  std::vector<std::string> lines;
  lines.reserve(by_reason.size());
  for (const auto& [reason, columns] : by_reason) {
    lines.push_back(
        fmt::format("{}, {}{}", listed(columns), columns.size() > 1 ? "each " : "", reason));
  }
  return lines;
}

void describe_way(Summary& summary, const Protected& done) {
  if (const auto& groups = done.groups) {
    summary.add(
        "Method",
        fmt::format("similar people were put in {}, and each column was shuffled within each group",
                    describe_group_sizes(*groups)));
    std::vector<std::string> kept = {describe_cells_kept(*groups)};
    if (!groups->changes.weakened.empty()) {
      kept.push_back("the association that weakened most is that of " +
                     describe_weakening(groups->changes.weakened.front()));
    }
    if (!groups->changes.weighted.empty()) {
      kept.push_back("weighted shares move: " +
                     describe_weighted(*groups, groups->changes.weighted.front()));
    }
    if (done.release.unique_records > 0) {
      kept.push_back(describe_republished(done.release));
    }
    summary.add("Kept", kept);
    return;
  }
  summary.add("Method", "as few people as possible swapped records with others");
  summary.add("Kept",
              std::vector<std::string>{
                  fmt::format("this file holds {}, and {} of people are expected to keep their own",
                              done.release.internal.has_true_counts
                                  ? "exactly the true records"
                                  : "each true record as often as the table does, to within one",
                              percent(done.release.audit->unchanged.value_or(0))),
                  "so it protects only the link from a row to its person"});
}

}  // namespace

std::string equivalent_command(const Host& host, const ProtectRequest& request,
                               const OpenTable& file, const Problem& problem,
                               const std::optional<std::string>& id, bool is_grouped) {
  std::vector<MessagePart> options = column_options(file, problem, is_grouped);
  const auto add = [&](const std::vector<MessagePart>& more) {
    options.insert(options.end(), more.begin(), more.end());
  };
  add(bound_options(problem.criterion));
  add(is_grouped ? std::vector{option("group-size", std::to_string(GroupedRequest().group_size))}
                 : std::vector{option("utility", "accuracy"), option("keep-distribution"),
                               option("draw", "exact")});
  add(cell_options(request, problem));
  if (id) {
    options.push_back(option("id", *id));
  }
  if (request.shuffle) {
    options.push_back(option("shuffle"));
  }
  for (const auto& [name, path] : {std::pair("report", request.reports.report),
                                   std::pair("public-report", request.reports.public_report)}) {
    if (const auto written = written_path(host, path)) {
      options.push_back(option(name, *written));
    }
  }
  const std::string output = written_path(host, request.output).value_or("OUTPUT");
  // Only a long flag can be joined to a value that begins with a dash.
  options.push_back(option(output.starts_with('-') ? "output" : "o", output));
  const std::string table = written_path(host, request.table.path).value_or("TABLE");
  std::vector<std::string> words = {"leakbound", "release",
                                    table == kStandardStream ? table : reporting::path_word(table)};
  std::ranges::move(reporting::words_of(options), std::back_inserter(words));
  return reporting::shell_line(words);
}

std::shared_ptr<const Schema> protect_schema() { return protect_record().schema(); }

Outcome conclude_protect(const Host& host, const ProtectRequest& request, const Protected& done,
                         Outcome outcome) {
  const ReleaseOptions exact{.shuffle = request.shuffle, .draw = DrawMethod::kExact};
  const ProtectView view{
      &done, judge_readers(
                 done.groups ? evidence_of(*done.groups)
                             : evidence_of(done.roles,
                                           {done.release, exact, request.table.weight.has_value()},
                                           std::nullopt))};
  Json fields = Json::parse(outcome.json);
  protect_record().write(view, host.console().spelling(), fields);
  outcome.json = json_line(fields);

  const MechanismSpec& roles = done.roles;
  const Audit& audit = done.release.audit.value();
  Summary summary(release_headline(done.release, written_path(host, request.output)));
  summary.add("Secret", listed(roles.secret) + ", which is not in the file");
  summary.add("Released", listed(roles.useful));
  if (!roles.keep.empty()) {
    summary.add("Beside", listed(roles.keep) + ", unchanged; nothing bounds what that reveals");
  }
  summary.add("Left out", describe_omissions(done));
  std::vector<std::string> promise = describe_protection(audit.disclosure);
  promise.push_back(describe_bound(roles.criterion) + ": certified");
  summary.add("Promise", promise);
  describe_parity(summary, audit.disclosure, roles.keep);
  describe_way(summary, done);
  if (done.evaluation) {
    describe_attack_briefly(summary, *done.evaluation);
  }
  describe_readers(summary, view.readers, host.console().spelling());
  describe_reports(summary, {written_path(host, request.reports.report),
                             written_path(host, request.reports.public_report)});
  if (const auto certain = reporting::describe_certainty(audit.disclosure)) {
    summary.note(reporting::sentence(*certain));
  }
  summary.note(
      "Each proof is for that reader alone. Someone who has the file and also knows people's true "
      "values can learn more, and much more where neighbours share a secret.");
  outcome.summary = fmt::format(
      "{}\nThe same, with more settings and a fuller summary. Publish only one file{}:\n  {}\n",
      summary.str(), done.groups ? " if you change any" : ", since it draws afresh", done.command);
  return outcome;
}

}  // namespace leakbound::app
