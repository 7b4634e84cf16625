#include "release/refusals.h"

#include <algorithm>

#include "design/core/plan.h"
#include "leakbound/error.h"
#include "model/columns.h"
#include "model/criterion_traits.h"
#include "store/secret_key.h"
#include "store/table_for.h"
#include "table/count/tally.h"

namespace leakbound {

std::optional<std::string> why_revealing(const std::string& method, const Criterion& criterion) {
  if (method == "efrl" || method == "esfrl") {
    return fmt::format("method {} publishes the secret outright for a share of the rows", method);
  }
  // Such a criterion bounds nothing but for its cap, since outputs can be split until all are rare.
  if (has_trait(criterion.name, &CriterionTraits::takes_output_cap)) {
    return "criterion " + criterion.name + " lets a rare output reveal the secret outright";
  }
  return std::nullopt;
}

void refuse_options(const MechanismSpec& spec, const ReleaseOptions& options) {
  if (options.key && !options.id) {
    throw InputError(message("key-needs-id", "{} needs {}, the column that says whose row each is",
                             option("key"), option("id")));
  }
  if (options.publish_id && !options.id) {
    throw InputError(message("publish-needs-id", "{} needs {}, the column to publish",
                             option("publish-id"), option("id")));
  }
  if (options.id && !options.key && !options.publish_id) {
    throw InputError(message("id-unused",
                             "{} does nothing alone; add {} to give each id the same output every "
                             "time, or {} to write the ids out",
                             option("id"), option("key"), option("publish-id")));
  }
  if (const auto why = why_revealing(spec.method, spec.criterion);
      why && !options.allow_revealing) {
    throw InputError(message("revealing-mechanism",
                             "{}. Nothing was released. Design with a criterion that bounds every "
                             "output, such as lift, or give {} to release it all the same",
                             *why, option("allow-revealing")));
  }
}

void require_secret_key(const std::filesystem::path& key, const std::filesystem::path& input) {
  if (std::error_code ignored; key == input || std::filesystem::equivalent(key, input, ignored)) {
    throw InputError(message("key-is-an-input",
                             "the key {} is also an input of this release; make one with {}",
                             in_quotes(key.native()), command("key")));
  }
}

std::optional<std::size_t> find_id(const OpenTable& file, const MechanismSpec& spec,
                                   const ReleaseOptions& options) {
  if (!options.id) {
    return std::nullopt;
  }
  if (file.table().weight) {
    throw InputError(
        message("id-with-weight",
                "{} cannot be combined with {}: a line of a table of counts is not one person",
                option("id"), option("weight")));
  }
  const std::size_t position = file.find({*options.id}).front();
  for (const std::string& name : audited_columns(spec)) {
    if (file.has({name}) && file.find({name}).front() == position) {
      throw InputError(message("id-has-a-role",
                               "the id column {} is one that the mechanism names; {} must name a "
                               "column that does nothing but tell people apart",
                               in_quotes(name), option("id")));
    }
  }
  return position;
}

void refuse_small_values(const OpenTable& file, const SmallValues& small,
                         const ReleaseOptions& options) {
  if (small.stop_a_release && !options.allow_small_values) {
    const bool may_be_counts = !file.table().weight && file.has({"count"});
    throw InputError(compose("{}. Nothing was released; {} releases them all the same{}",
                             small.warning.value(), option("allow-small-values"),
                             may_be_counts ? compose(". If this is a table of counts, give {}",
                                                     option("weight", "count"))
                                           : ""));
  }
}

Counts count_for_release(const Table& table, const Problem& problem,
                         const ReleaseOptions& options) {
  validate(problem);
  MechanismSpec roles;
  roles.secret = problem.secret;
  roles.useful = problem.useful;
  roles.target = problem.target;
  roles.keep = problem.keep;
  roles.survey_weight = problem.survey_weight;
  roles.criterion = problem.criterion;
  roles.method = problem.method;
  refuse_options(roles, options);
  // A pipe can be read only once, and the release needs it.
  if (std::error_code error; options.key && !std::filesystem::is_fifo(*options.key, error)) {
    const SecretKey trial(*options.key);
  }
  const OpenTable file(table_for(table, {roles}));
  find_id(file, roles, options);
  TallyRules rules{.whole_weights_only = true};
  for (const auto& [name, bins] : problem.coding.bins) {
    rules.not_categories.push_back(name);
  }
  Counts counts = Tally(file, counted_columns(problem), rules).count_all();
  if (!options.allow_small_values) {
    const CodedProblem coded = code_problem(counts, problem);
    roles.coding = coded.coding;
    refuse_small_values(file, find_small_values(coded.counts, roles), options);
  }
  return counts;
}

}  // namespace leakbound
