#include "app/commands/requests.h"

#include <utility>

#include "app/options/problem_options.h"
#include "app/options/table_options.h"
#include "learning/learner.h"
#include "model/columns.h"

namespace leakbound::app {
namespace {

Options<LearnOptions> learning_rows() {
  return {
      "For many columns, and rows that come later",
      {{{"learn", takes::nothing(),
         compose("Learn groups that predict {} from raw columns, and certify them on held-out rows",
                 option("target"))}},
       {{"id", takes::column(),
         compose("With {}: the column that says whose row it is", option("learn"))},
        into<&LearnOptions::id>}}};
}

DesignTask prepared_for(Host& host, const TaskOnInput& request) {
  if (!request.learn) {
    return prepared(host, request.task);
  }
  Problem problem = request.task.problem;
  // They are refused whatever they hold.
  problem.after.resize(problem.after.size() + request.task.after.size());
  return {.problem = settled_for_learning(std::move(problem), *request.learn),
          .search = request.task.search};
}

}  // namespace

OptionGroup learning_options() { return learning_rows().group(); }

void read_task_on_input(const Arguments& arguments, TaskOnInput& request) {
  request.table = read_table_or_matrix(arguments, request.matrix);
  request.task = read_design_task(arguments);
  if (!arguments.has("learn")) {
    arguments.forbid_without({"id"}, option("learn"));
    return;
  }
  for (const std::string& name : union_of({{"matrix"}, goal_options()})) {
    arguments.forbid_both(name, "learn");
  }
  // The cap is then on the search, and no part of the bound.
  request.learn = {.max_outputs =
                       std::exchange(request.task.problem.criterion.max_outputs, std::nullopt)};
  learning_rows().read(arguments, *request.learn);
}

OpenTask::OpenTask(Host& host, const TaskOnInput& request)
    : input(host, told_of(request.table, request.task.problem), request.matrix,
            request.task.problem.secret, request.task.problem.useful),
      task(prepared_for(host, request)),
      files(host) {
  files.reads_source(input.name()).reads(task.costs);
  for (const Path& earlier : task.after) {
    files.reads_source(earlier);
  }
  if (!input.is_matrix() && !request.learn) {
    require_earlier_columns(input.table(), task.problem);
  }
}

}  // namespace leakbound::app
