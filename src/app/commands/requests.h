#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "app/host/input.h"
#include "app/host/search.h"
#include "app/options/arguments.h"
#include "audit/evaluate/evaluation.h"
#include "design/papers/figures.h"
#include "leakbound/bounds.h"
#include "leakbound/commands.h"
#include "leakbound/curve.h"
#include "leakbound/estimate.h"
#include "leakbound/grouped.h"
#include "leakbound/learn.h"
#include "leakbound/report.h"

// Each command is a request, a result and one run(). Those that C++ programs can call too are
// declared in leakbound/commands.h.

namespace leakbound::app {

using Path = std::filesystem::path;

/// What a command found, and what it says about that.
template <typename Value>
struct Result {
  Value value;
  Outcome outcome;
};

InspectResult run(const InspectRequest& request, Host& host);
ReleaseResult run(const ReleaseRequest& request, Host& host);
AuditResult run(const AuditRequest& request, Host& host);
GroupedResult run(const GroupedRequest& request, Host& host);
ProtectResult run(const ProtectRequest& request, Host& host);

struct CountRequest {
  Table table{};
  Columns columns{};
  CodingRules coding{};
  Path output{};
  Columns partition_by{};
};
Result<Counts> run(const CountRequest& request, Host& host);

/// A design, and the table or the matrix that it is for.
struct TaskOnInput {
  Table table{};
  std::optional<Path> matrix{};
  DesignTask task{};
  /// Present to learn a mechanism from the rows.
  std::optional<LearnOptions> learn{};
};

struct DesignRequest : TaskOnInput {
  Path output{};
  ReportFiles reports{};
};
Result<Found> run(const DesignRequest& request, Host& host);

struct BoundsRequest : TaskOnInput {
  /// Whether the summary has the rows about other problems too. The result always has every row.
  bool show_all = false;
};
Result<std::vector<PaperBound>> run(const BoundsRequest& request, Host& host);

struct CurveRequest : TaskOnInput {
  CurveOptions options{};
  std::vector<Path> outputs{};
  /// For the mechanism at the marked epsilon.
  std::optional<Path> save_mechanism{};
};
Result<Curve> run(const CurveRequest& request, Host& host);

struct ReportRequest {
  /// With neither of these, the mechanism is checked on the counts that it stores.
  std::optional<Table> table{};
  std::optional<Path> matrix{};
  Path mechanism{};
  Path output{};
  ReportOptions options{};
};
Result<Report> run(const ReportRequest& request, Host& host);

struct EstimateRequest {
  Table released{};
  /// Exactly one of these two says how the rows were released.
  std::optional<Path> codebook{};
  std::optional<Path> mechanism{};
  bool any_table = false;
  EstimateOptions options{};
  std::optional<Path> output{};
};
Result<Estimate> run(const EstimateRequest& request, Host& host);

struct EvaluateRequest {
  Table table{};
  Table released{};
  Columns secret{};
  /// The true columns that the release stands for. By default those that it has too, or else all.
  Columns useful{};
  Columns known{};
  std::optional<std::string> target{};
};
Result<Evaluation> run(const EvaluateRequest& request, Host& host);

struct KeyRequest {
  Path output{};
};
Outcome run(const KeyRequest& request, Host& host);

struct FiguresRequest {
  /// A folder, which is made if need be.
  Path output{};
};
Result<std::vector<Figure>> run(const FiguresRequest& request, Host& host);

// What `design`, `bounds` and `curve` share.

/// For `design` and `curve`.
OptionGroup learning_options();

void read_task_on_input(const Arguments& arguments, TaskOnInput& request);

/// The input of a command that designs, opened, and its task, prepared.
struct OpenTask {
  OpenTask(Host& host, const TaskOnInput& request);

  [[nodiscard]] Counts count() const { return input.count(task.problem); }

  Input input;
  DesignTask task;
  /// Has the inputs. The command adds its outputs, and checks them.
  FilePlan files;
};

}  // namespace leakbound::app
