#include "app/commands/requests.h"

#include "app/options/problem_options.h"
#include "app/options/table_options.h"

namespace leakbound::app {

void read_task_on_input(const Arguments& arguments, TaskOnInput& request) {
  request.table = read_table_or_matrix(arguments, request.matrix);
  request.task = read_design_task(arguments);
}

OpenTask::OpenTask(Host& host, const TaskOnInput& request)
    : input(host, told_of(request.table, request.task.problem), request.matrix,
            request.task.problem.secret, request.task.problem.useful),
      task(prepared(host, request.task)),
      files(host) {
  files.reads_source(input.name()).reads(task.costs);
}

}  // namespace leakbound::app
