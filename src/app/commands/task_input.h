#pragma once

#include "app/commands/requests.h"
#include "app/host/input.h"
#include "app/options/arguments.h"

// What `design`, `bounds` and `curve` share.

namespace leakbound::app {

void read_task_on_input(const Arguments& arguments, TaskOnInput& request);

/// The input of a command that designs, opened, and its task, prepared.
struct OpenTask {
  OpenTask(Host& host, const TaskOnInput& request);

  [[nodiscard]] Counts count() const { return input.count(counted_columns(task.problem)); }

  Input input;
  DesignTask task;
  /// Has the inputs. The command adds its outputs, and checks them.
  FilePlan files;
};

}  // namespace leakbound::app
