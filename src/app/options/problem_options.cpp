#include "app/options/problem_options.h"

#include <algorithm>
#include <utility>

#include "app/options/coding_options.h"
#include "base/text.h"
#include "leakbound/error.h"
#include "methods/methods.h"
#include "model/columns.h"
#include "model/criterion_traits.h"

namespace leakbound::app {
namespace {

constexpr auto kProblem = &DesignTask::problem;
constexpr auto kCriterion = &Problem::criterion;

void store_alpha(const Given& given, DesignTask& task) {
  Criterion& criterion = task.problem.criterion;
  if (given.text() == "inf" && has_trait(criterion.name, &CriterionTraits::takes_order)) {
    criterion.name = traits_of(criterion).at_infinite_order;
  } else {
    criterion.alpha = given.number();
  }
}

/// The longest match, since a column's name may itself hold an equals sign.
const std::string* ordered_column(const std::string& order, const Columns& useful) {
  const std::string* found = nullptr;
  for (const std::string& name : useful) {
    if (order.find('=', name.size()) == name.size() &&
        as_named_in(useful, order.substr(0, name.size())) == name &&
        (found == nullptr || name.size() > found->size())) {
      found = &name;
    }
  }
  return found;
}

void store_orders(const Given& given, DesignTask& task) {
  Loss& loss = task.problem.loss;
  loss.kind = LossKind::kDistance;
  for (const Argument& value : given.values()) {
    const std::string order = value.column ? *value.column + '=' + value.text : value.text;
    const std::string* column = ordered_column(order, task.problem.useful);
    if (column == nullptr) {
      refuse_value("order", order, "it must be a useful column, then =, then its values");
    }
    const Cells values = split_list("order", order.substr(column->size() + 1));
    if (!loss.orders.try_emplace(*column, values).second) {
      throw InputError(message("bad-value", "{} is given twice for column {}", option("order"),
                               in_quotes(*column)));
    }
  }
}

void store_own_epsilons(const Given& given, DesignTask& task) {
  for (const Argument& value : given.values()) {
    const std::string rule = value.column ? *value.column + '=' + value.text : value.text;
    const std::size_t equals = rule.rfind('=');
    const auto epsilon =
        equals == std::string::npos ? std::nullopt : parse_amount(rule.substr(equals + 1));
    if (!epsilon) {
      refuse_value("epsilon-of", rule, "it must be a secret column, then =, then a number");
    }
    const std::string column = as_named_in(task.problem.secret, rule.substr(0, equals));
    if (!task.problem.criterion.epsilon_of.try_emplace(column, *epsilon).second) {
      throw InputError(message("bad-value", "{} is given twice for column {}", option("epsilon-of"),
                               in_quotes(column)));
    }
  }
}

void store_min_unchanged(const Given& given, DesignTask& task) {
  if (given.number() > 1) {
    given.refuse("it must be a share from 0 to 1");
  }
  if (task.costs || task.problem.loss.kind != LossKind::kChanged) {
    throw InputError(message("option-needs-another", "{} needs {}; for another loss use {}",
                             option("min-unchanged"), option("loss", "changed"),
                             option("max-loss")));
  }
  task.goal = 1 - given.number();
}

void store_reverse_channel(const Given& given, DesignTask& task) {
  std::vector<double> entries;
  for (const std::string& cell : given.list()) {
    entries.push_back(parse_amount(cell).value_or(-1));
  }
  if (entries.size() != 4 || std::ranges::min(entries) < 0) {
    given.refuse("it must be four probabilities, row by row");
  }
  task.problem.reverse_channel = {{entries[0], entries[1]}, {entries[2], entries[3]}};
}

void store_effort(const Given& given, DesignTask& task) {
  task.search.effort = given.number();
  if (task.search.effort == 0) {
    given.refuse("it must be above 0");
  }
}

/// "a, b or c", with a line end after the first `on_first_line` names.
std::string either_of(const std::vector<std::string>& names, std::size_t on_first_line) {
  std::string text = names.front();
  for (std::size_t i = 1; i < names.size(); ++i) {
    text += (i + 1 == names.size() ? " or " : i == on_first_line ? ",\n" : ", ") + names[i];
  }
  return text;
}

Options<DesignTask> problem_rows() {
  std::vector<std::string> criteria = criterion_names();
  criteria.front() += " (default)";
  return {
      "The problem",
      {{secret_option(), into<kProblem, &Problem::secret>},
       {{"useful", takes::columns(), "The columns to release"}, into<kProblem, &Problem::useful>},
       {{"epsilon", takes::number("E"), "The most that a released row may reveal about the secret"},
        into<kProblem, kCriterion, &Criterion::epsilon>},
       {{"criterion", takes::one_of("NAME", criterion_names()),
         "How that is measured: " + either_of(criteria, 4)},
        into<kProblem, kCriterion, &Criterion::name>},
       {{"epsilon-lower", takes::number("E"),
         "For lift: its own bound on how far a chance may fall"},
        into<kProblem, kCriterion, &Criterion::epsilon_lower>},
       {{"epsilon-upper", takes::number("E"),
         "For lift: its own bound on how far a chance may rise"},
        into<kProblem, kCriterion, &Criterion::epsilon_upper>},
       {{"alpha", takes::number("A"), "For alpha-lift: the order, above 1"}, store_alpha},
       {{"max-outputs", takes::whole(),
         "The most groups or values to release, beside each kept value"},
        into<kProblem, kCriterion, &Criterion::max_outputs>},
       {{"access", takes::one_of("KIND", {"hidden", "observed"}),
         "hidden (default), or observed: the mechanism reads the secret too"},
        [](const Given& given, DesignTask& task) {
          task.problem.access = given.choice() == "hidden" ? Access::kHidden : Access::kObserved;
        }},
       {{"utility", takes::one_of("KIND", {"information", "accuracy"}),
         "information (default) releases groups; accuracy, real values"},
        [](const Given& given, DesignTask& task) {
          task.problem.utility =
              given.choice() == "accuracy" ? Utility::kAccuracy : Utility::kInformation;
        }},
       {{"keep", takes::columns(),
         "Publish these unchanged, and bound what the output adds to them"},
        into<kProblem, &Problem::keep>},
       {{"given", takes::columns(),
         "Bound what the output adds to these, which are neither read nor published"},
        into<kProblem, &Problem::given>},
       {{"separately", takes::nothing(),
         "Bound each secret column on its own, and not their combinations"},
        into<kProblem, &Problem::separately>},
       {{"epsilon-of", takes::by_column("COL=E"),
         compose("With {}: that secret column's own bound", option("separately"))},
        store_own_epsilons},
       {{"after",
         {Takes::Kind::kMechanism, "FILE...", {}, true},
         "Bound this release together with those that these mechanisms made"},
        into<&DesignTask::after>},
       {{"priority", takes::columns(), "For mi: the more private part of the secret"},
        into<kProblem, &Problem::priority>},
       {{"survey-weight", takes::column(),
         "Meet the bound for the weighted population too; groups only report its shares"},
        into<kProblem, &Problem::survey_weight>},
       {{"confidence", takes::number("P"), "Meet the bound for the population, with probability P"},
        into<kProblem, &Problem::confidence>}}};
}

Message in_place_of_epsilon(const char* help) {
  return compose("In place of {}: {}", option("epsilon"), help);
}

Options<DesignTask> information_rows() {
  return {
      "With --utility information",
      {{{"target", takes::columns(), "Keep information about these columns, not the useful ones"},
        into<kProblem, &Problem::target>},
       {{"as-values", takes::nothing(), "Release a real value drawn from the group, not the group"},
        into<kProblem, &Problem::as_values>},
       {{"min-information", takes::number("BITS"),
         in_place_of_epsilon("find the least that keeps this much")},
        into<&DesignTask::goal>}}};
}

Options<DesignTask> accuracy_rows() {
  return {
      "With --utility accuracy",
      {{{"loss", takes::one_of("KIND", {"changed", "distance"}),
         "changed (default): the share of cells changed; or distance"},
        [](const Given& given, DesignTask& task) {
          task.problem.loss.kind =
              given.choice() == "changed" ? LossKind::kChanged : LossKind::kDistance;
        }},
       {{"order", takes::by_column("COL=a,b,c"),
         "The steps of a column that is not numeric; implies distance"},
        store_orders},
       {{"costs", takes::table(),
         "The loss as a CSV file of from,to,cost; other moves are forbidden"},
        into<&DesignTask::costs>},
       {{"keep-distribution", takes::nothing(), "Each useful value keeps its expected frequency"},
        into<kProblem, &Problem::keep_distribution>},
       {{"min-unchanged", takes::number("SHARE"),
         in_place_of_epsilon("the least that keeps this share of cells")},
        store_min_unchanged},
       {{"max-loss", takes::number("L"),
         in_place_of_epsilon("the least that loses no more than this")},
        into<&DesignTask::goal>}}};
}

Options<DesignTask> search_rows() {
  return {"The search",
          {{{"method", takes::one_of("NAME", union_of({{"optimal"}, published_methods()})),
             "optimal (default), or a paper's: " + either_of(published_methods(), 2)},
            into<kProblem, &Problem::method>},
           {{"reverse-channel", takes::numbers("a,b,c,d"),
             "For singular-vector: P(U|U') by rows, when the adversary sees only U'"},
            store_reverse_channel},
           {{"effort", takes::number("X"), "Scales the work allowed (default 1); results repeat"},
            store_effort},
           {{"time-limit", takes::number("SECONDS"),
             "Stops the search early, as Ctrl-C does; results may then vary"},
            into<&DesignTask::search, &DesignOptions::time_limit_seconds>}}};
}

void refuse_conflicts(const Arguments& arguments, Utility utility) {
  if (utility == Utility::kAccuracy) {
    arguments.forbid_without(names_in(information_rows().group()),
                             option("utility", "information"));
  } else {
    arguments.forbid_without(names_in(accuracy_rows().group()), option("utility", "accuracy"));
  }
  arguments.require("secret");
  arguments.require("useful");
  arguments.forbid_both("costs", "loss");
  arguments.forbid_both("costs", "order");
  if (arguments.text("loss") == "changed") {
    arguments.forbid_without({"order"}, option("loss", "distance"));
  }
  for (const std::string& goal : goal_options()) {
    for (const char* bound : {"epsilon", "epsilon-lower", "epsilon-upper", "epsilon-of"}) {
      arguments.forbid_both(goal, bound);
    }
  }
  arguments.forbid_both("min-unchanged", "max-loss");
}

/// Gives a side without a bound of its own that of "epsilon", which then becomes the larger side.
void settle_sides(const Arguments& arguments, Criterion& criterion) {
  std::optional<double>& lower = criterion.epsilon_lower;
  std::optional<double>& upper = criterion.epsilon_upper;
  if (!lower && !upper) {
    arguments.require("epsilon");
    return;
  }
  if (!has_trait(criterion.name, &CriterionTraits::takes_sides)) {
    throw InputError(message("options-conflict", "{} and {} apply only to {}",
                             option("epsilon-lower"), option("epsilon-upper"),
                             option("criterion", "lift")));
  }
  if (!arguments.has("epsilon") && !(lower && upper)) {
    throw InputError(message("option-required", "{} is required, for the side that has no bound",
                             option("epsilon")));
  }
  lower = lower.value_or(criterion.epsilon);
  upper = upper.value_or(criterion.epsilon);
  criterion.epsilon = std::max(*lower, *upper);
}

/// Gives a secret column without a bound of its own that of "epsilon", which then becomes the
/// largest.
void settle_own_epsilons(const Arguments& arguments, Problem& problem) {
  arguments.forbid_both("epsilon-of", "epsilon-lower");
  arguments.forbid_both("epsilon-of", "epsilon-upper");
  Criterion& criterion = problem.criterion;
  const double common = std::exchange(criterion.epsilon, 0);
  for (const std::string& column : problem.secret) {
    if (criterion.epsilon_of.try_emplace(column, common).second) {
      arguments.require("epsilon");
    }
  }
  for (const auto& [column, own] : criterion.epsilon_of) {
    criterion.epsilon = std::max(criterion.epsilon, own);
  }
}

}  // namespace

Option secret_option() {
  return {"secret", takes::columns(), R"(The columns to protect, as a,b or '"a, with a comma",b')"};
}

std::vector<OptionGroup> problem_options() {
  return {problem_rows().group(), coding_options(), information_rows().group(),
          accuracy_rows().group(), search_rows().group()};
}

std::vector<std::string> goal_options() { return {"min-information", "min-unchanged", "max-loss"}; }

bool names_a_bound(const Arguments& arguments) {
  return arguments.has("epsilon") || arguments.has("epsilon-lower") ||
         arguments.has("epsilon-upper") || arguments.has("epsilon-of");
}

DesignTask read_roles_and_bound(const Arguments& arguments) {
  DesignTask task;
  problem_rows().read(arguments, task);
  search_rows().read(arguments, task);
  arguments.require("secret");
  settle_sides(arguments, task.problem.criterion);
  return task;
}

DesignTask read_design_task(const Arguments& arguments) {
  DesignTask task;
  Problem& problem = task.problem;
  problem_rows().read(arguments, task);
  refuse_conflicts(arguments, problem.utility);
  for (const auto rows : {information_rows, accuracy_rows, search_rows}) {
    rows().read(arguments, task);
  }
  Columns spared = problem.secret;
  if (problem.survey_weight) {
    spared.push_back(*problem.survey_weight);
  }
  problem.coding = rules_for(
      read_coding(arguments),
      union_of({problem.secret, problem.useful, problem.target, problem.keep, problem.given}),
      spared);
  if (arguments.has("epsilon-of")) {
    settle_own_epsilons(arguments, problem);
  } else if (!task.goal) {
    settle_sides(arguments, problem.criterion);
  }
  return task;
}

}  // namespace leakbound::app
