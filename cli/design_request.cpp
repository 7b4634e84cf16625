#include "design_request.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string>

#include "base/text.h"
#include "coding_flags.h"
#include "cost_table.h"
#include "leakbound/error.h"
#include "model/columns.h"

namespace leakbound::cli {
namespace {

constexpr std::array kGoalFlags = {"--min-information", "--min-unchanged", "--max-loss"};

void require_utility(const Arguments& arguments, const std::string& utility) {
  const auto refuse_any = [&](std::initializer_list<const char*> flags, const char* needed) {
    for (const char* flag : flags) {
      if (arguments.has(flag) && utility != needed) {
        throw InputError(fmt::format("{} needs --utility {}", flag, needed));
      }
    }
  };
  refuse_any({"--target", "--as-values", "--min-information"}, "information");
  refuse_any(
      {"--loss", "--order", "--costs", "--keep-distribution", "--min-unchanged", "--max-loss"},
      "accuracy");
}

std::optional<double> read_goal(const Arguments& arguments, const Loss& loss) {
  for (const std::string goal : kGoalFlags) {
    for (const char* bound : {"--epsilon", "--epsilon-lower", "--epsilon-upper"}) {
      arguments.exclude(goal, bound);
    }
  }
  arguments.exclude("--min-unchanged", "--max-loss");
  if (const auto share = arguments.number("--min-unchanged")) {
    if (*share > 1) {
      arguments.refuse("--min-unchanged", "it must be a share from 0 to 1");
    }
    if (loss.kind != LossKind::kChanged) {
      throw InputError("--min-unchanged needs --loss changed; for another loss use --max-loss");
    }
    return 1 - *share;
  }
  return arguments.has("--max-loss") ? arguments.number("--max-loss")
                                     : arguments.number("--min-information");
}

void read_bounds(const Arguments& arguments, Criterion& criterion) {
  const auto epsilon = arguments.number("--epsilon");
  const auto lower = arguments.number("--epsilon-lower");
  const auto upper = arguments.number("--epsilon-upper");
  if ((lower || upper) && criterion.name != "lift") {
    throw InputError("--epsilon-lower and --epsilon-upper apply only to --criterion lift");
  }
  if (!epsilon && !(lower && upper)) {
    throw InputError(lower || upper ? "--epsilon is required, for the side that has no bound"
                                    : "--epsilon is required; --help shows an example");
  }
  if (!lower && !upper) {
    criterion.epsilon = *epsilon;
    return;
  }
  criterion.epsilon_lower = lower ? lower : epsilon;
  criterion.epsilon_upper = upper ? upper : epsilon;
  criterion.epsilon = std::max(*criterion.epsilon_lower, *criterion.epsilon_upper);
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

Loss read_loss(const Arguments& arguments, const Columns& useful) {
  arguments.exclude("--costs", "--loss");
  arguments.exclude("--costs", "--order");
  if (const auto path = arguments.text("--costs")) {
    return {.kind = LossKind::kCosts, .costs = read_cost_table(arguments.host(), *path, useful)};
  }
  const bool distance = arguments.choice("--loss", {"changed", "distance"}) == "distance";
  if (arguments.has("--order") && arguments.has("--loss") && !distance) {
    throw InputError("--order needs --loss distance");
  }
  Loss loss{.kind =
                distance || arguments.has("--order") ? LossKind::kDistance : LossKind::kChanged};
  for (const std::string& order : arguments.all("--order")) {
    const std::string* column = ordered_column(order, useful);
    if (column == nullptr) {
      throw InputError(fmt::format(
          "--order is {}; it must be a useful column, then =, then its values", in_quotes(order)));
    }
    const Cells values = split_list("--order", order.substr(column->size() + 1));
    if (!loss.orders.try_emplace(*column, values).second) {
      throw InputError(fmt::format("--order is given twice for column {}", in_quotes(*column)));
    }
  }
  return loss;
}

Matrix read_reverse_channel(const Arguments& arguments) {
  const auto text = arguments.text("--reverse-channel");
  if (!text) {
    return {};
  }
  std::vector<double> entries;
  for (const std::string& cell : split_list("--reverse-channel", *text)) {
    entries.push_back(parse_amount(cell).value_or(-1));
  }
  if (entries.size() != 4 || *std::ranges::min_element(entries) < 0) {
    arguments.refuse("--reverse-channel", "it must be four probabilities, row by row");
  }
  return {{entries[0], entries[1]}, {entries[2], entries[3]}};
}

DesignOptions read_options(const Arguments& arguments) {
  DesignOptions options;
  options.effort = arguments.number("--effort").value_or(options.effort);
  options.time_limit_seconds = arguments.number("--time-limit");
  if (options.effort == 0) {
    arguments.refuse("--effort", "it must be above 0");
  }
  return options;
}

}  // namespace

DesignRequest read_problem_flags(const Arguments& arguments) {
  const std::string utility = arguments.choice("--utility", {"information", "accuracy"});
  require_utility(arguments, utility);

  DesignRequest request;
  Problem& problem = request.problem;
  problem.secret = arguments.required_columns("--secret");
  problem.useful = arguments.required_columns("--useful");
  problem.target = arguments.columns("--target");
  if (arguments.choice("--access", {"hidden", "observed"}) == "observed") {
    problem.access = Access::kObserved;
  }
  if (utility == "accuracy") {
    problem.utility = Utility::kAccuracy;
  }
  problem.as_values = arguments.has("--as-values");
  problem.keep_distribution = arguments.has("--keep-distribution");
  problem.loss = read_loss(arguments, problem.useful);
  problem.keep = arguments.columns("--keep");
  problem.priority = arguments.columns("--priority");
  problem.survey_weight = arguments.text("--survey-weight");
  problem.confidence = arguments.number("--confidence");
  problem.method = arguments.text("--method").value_or(problem.method);
  problem.reverse_channel = read_reverse_channel(arguments);
  problem.coding = read_coding_flags(
      arguments, union_of({problem.secret, problem.useful, problem.target, problem.keep}));

  Criterion& criterion = problem.criterion;
  criterion.name = arguments.text("--criterion").value_or(criterion.name);
  if (arguments.text("--alpha") == "inf" && criterion.name == "alpha-lift") {
    criterion.name = "max-lift";
  } else {
    criterion.alpha = arguments.number("--alpha");
  }
  criterion.max_outputs = arguments.whole("--max-outputs");
  request.goal = read_goal(arguments, problem.loss);
  if (!request.goal) {
    read_bounds(arguments, criterion);
  }
  validate(problem);
  request.options = read_options(arguments);
  return request;
}

}  // namespace leakbound::cli
