#include "release/refusals.h"

#include <cmath>

#include "certify/unprotected.h"
#include "coding/encoder.h"
#include "design/core/plan.h"
#include "leakbound/error.h"
#include "model/columns.h"
#include "model/criterion_traits.h"
#include "model/rounding.h"
#include "store/secret_key.h"
#include "store/table_for.h"
#include "table/count/tally.h"

namespace leakbound {
namespace {

/// Whether the useful columns, as they stand, exceed the bound by more than rounding could.
bool exceeds_bound(const Counts& coded, MechanismSpec roles) {
  roles.criterion = canonical(roles.criterion);
  if (roles.criterion.alpha && std::isinf(*roles.criterion.alpha)) {
    return false;
  }
  return inspect_unprotected(coded, roles).disclosure.leakage.at(roles.criterion.name) >
         roles.criterion.epsilon + kOptimalGap;
}

}  // namespace

std::optional<std::string> why_revealing(const std::string& method, const Criterion& criterion) {
  if (method == "efrl" || method == "esfrl") {
    return fmt::format("method {} publishes the secret outright for a share of the rows", method);
  }
  // Such a criterion bounds nothing but for its cap, since outputs can be split until all are rare.
  if (has_trait(criterion.name, &CriterionTraits::needs_output_cap)) {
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
  if (options.draw == DrawMethod::kExact && options.key) {
    throw InputError(message("exact-with-key",
                             "{} cannot be combined with {}: a key fixes each person's output "
                             "whoever else is in the table, and an exact draw depends on all rows",
                             option("draw", "exact"), option("key")));
  }
  if (options.draw == DrawMethod::kExact && spec.confidence) {
    throw InputError(message("exact-with-confidence",
                             "{} cannot be used with a mechanism that has {}: a guarantee for a "
                             "population needs rows that are drawn independently of each other",
                             option("draw", "exact"), option("confidence")));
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
  for (const std::string& name : union_of({audited_columns(spec), named_useful(spec)})) {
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
    const Message other_way =
        may_be_counts
            ? compose(". If this is a table of counts, give {}", option("weight", "count"))
        : file.table().weight
            ? Message()
            : compose(". To publish many columns or numbers as they are, use protect or {}",
                      option("group-size", "10"));
    throw InputError(compose("{}. Nothing was released; {} releases them all the same{}",
                             small.warning.value(), option("allow-small-values"), other_way));
  }
}

Counts count_for_release(const Table& table, const Problem& problem,
                         const ReleaseOptions& options) {
  return count_before_design(table, problem, options, false);
}

Counts count_before_design(const Table& table, const Problem& problem,
                           const ReleaseOptions& options, bool searches_for_epsilon) {
  validate(problem);
  MechanismSpec roles = roles_of(problem);
  refuse_options(roles, options);
  // A pipe can be read only once, and the release needs it.
  if (std::error_code error; options.key && !std::filesystem::is_fifo(*options.key, error)) {
    const SecretKey trial(*options.key);
  }
  const OpenTable file(table_for(table, {roles}));
  find_id(file, roles, options);
  Counts counts = count_for_problem(file.table(), problem, true);
  if (!options.allow_small_values) {
    const CodedProblem coded = code_problem(counts, problem);
    roles.coding = coded.coding;
    roles.after = coded.problem.after;
    SmallValues small = find_small_values(coded.counts, roles);
    if (small.stop_a_release && (searches_for_epsilon || !exceeds_bound(coded.counts, roles))) {
      // The design may leave the values as they are, and would then expose no one.
      roles.secret.clear();
      small = find_small_values(coded.counts, roles);
    }
    refuse_small_values(file, small, options);
  }
  return counts;
}

}  // namespace leakbound
