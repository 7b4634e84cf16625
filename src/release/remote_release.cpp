#include "release/remote_release.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <unordered_map>

#include "model/columns.h"
#include "release/checks/partition_watch.h"
#include "release/remote/partition_draw.h"
#include "table/read/remote_source.h"

namespace leakbound {
namespace {

/// Neighbouring partitions are checked as one where more counts than this could come back.
constexpr std::uint64_t kMostPartitionCounts = 4'000'000;
constexpr std::uint64_t kFewestGroups = 4;

/// Puts the partitions' observations together, and makes sure that they are about the rows that
/// were counted.
class Reckoning {
 public:
  Reckoning(const OpenTable& file, const Router& router, Counts counts, const SecretKey& seed,
            ExactDraw* exact)
      : file_(file),
        routes_(router.routes()),
        exact_(exact),
        watched_(watched_columns(router)),
        partitions_(watched_.size()),
        read_{.counts = std::move(counts), .drawn = {}} {
    read_.drawn.rows.resize(routes_.lines().size());
    for (const auto& [cells, weight] : read_.counts) {
      RowKind kind = router.kind_of(cells);
      const std::size_t dealt_as = partitions_.kind_of(
          {std::to_string(routes_.all()[kind.route].stratum)}, watched_cells(router, kind));
      tuples_.emplace(tuple_tag(seed, cells),
                      Tuple{.kind = std::move(kind),
                            .dealt_as = dealt_as,
                            .cohort = exact != nullptr ? exact->cohort_of(cells) : 0,
                            .rows_to_find = weight.count().value()});
    }
  }

  void add(const Observation& observation) {
    const auto what = static_cast<Topic>(observation.what);
    if (what == Topic::kTuple) {
      partitions_.add(observation.first, tuple(observation.second).dealt_as, observation.rows);
    } else if (what == Topic::kLine) {
      add_draws(static_cast<std::uint32_t>(observation.first), tuple(observation.second),
                observation.rows);
    } else if (what == Topic::kHeld) {
      deal(observation.first, observation.second, observation.rows);
    } else if (what == Topic::kOrder) {
      ordered_.insert(observation.first);
    } else if (what == Topic::kRepeats) {
      read_.repeated_id_rows += observation.rows;
    } else if (what == Topic::kDecimalIds) {
      file_.findings().decimal_ids = true;
    }
  }

  [[nodiscard]] const std::vector<Allotment>& allotments() const { return allotments_; }

  RowsRead finish(bool shows_order) {
    if (std::ranges::any_of(tuples_, [](const auto& t) { return t.second.rows_to_find != 0; })) {
      refuse_change();
    }
    if (shows_order) {
      read_.grouped_by = union_of({pick(watched_, {ordered_.begin(), ordered_.end()})});
      read_.partitioned_by = union_of({pick(watched_, partitions_.followed())});
    }
    return std::move(read_);
  }

 private:
  struct Tuple {
    RowKind kind;
    std::size_t dealt_as;
    std::size_t cohort;
    std::uint64_t rows_to_find;
  };

  [[noreturn]] void refuse_change() const {
    file_.refuse(
        "gave other rows when it was read again, so nothing was released. Write it to storage, or "
        "checkpoint() it, and release that");
  }

  Tuple& tuple(std::uint64_t tag) {
    const auto found = tuples_.find(tag);
    if (found == tuples_.end()) {
      refuse_change();
    }
    return found->second;
  }

  void add_draws(std::uint32_t line, Tuple& tuple, std::uint64_t rows) {
    tuple.rows_to_find -= rows;
    read_.drawn.rows.at(line) += rows;
    read_.drawn.unseen_rows += tuple.kind.covered ? 0 : rows;
    if (!tuple.kind.secret.empty()) {
      read_.drawn.groups[{line, tuple.kind.secret}] += rows;
    }
  }

  void deal(std::uint64_t partition, std::uint64_t tag, std::uint64_t rows) {
    allow_interruption(file_.table().internal.cache);
    Tuple& held = tuple(tag);
    if (rows > held.rows_to_find) {
      refuse_change();
    }
    const Route& route = routes_.all()[held.kind.route];
    std::vector<std::uint64_t> dealt(route.lines.size());
    for (std::uint64_t row = 0; row < rows; ++row) {
      ++dealt[exact_->deal(held.cohort)];
    }
    for (std::size_t place = 0; place < dealt.size(); ++place) {
      if (dealt[place] > 0) {
        allotments_.push_back({partition, tag, route.lines[place], dealt[place]});
        add_draws(route.lines[place], held, dealt[place]);
      }
    }
  }

  const OpenTable& file_;
  const Routes& routes_;
  ExactDraw* exact_;
  std::vector<Allotment> allotments_;
  Columns watched_;
  PartitionCounts partitions_;
  RowsRead read_;
  std::unordered_map<std::uint64_t, Tuple> tuples_;
  std::set<std::size_t> ordered_;
};

}  // namespace

RowsRead release_remotely(const OpenTable& file, const Mechanism& mechanism, const Router& router,
                          const ReleaseOptions& options, std::optional<std::size_t> id,
                          const RandomKey& seed, const SecretKey* key, ExactDraw* exact) {
  Counts counts = count_for_draw(file, router, exact);
  // The partitions cannot send back more counts than they have rows.
  const bool has_few_rows = counts.total().count().value() <= kMostPartitionCounts;

  RemotePlan plan{.mechanism = mechanism,
                  .rules = {.columns = router.counted(),
                            .has_id = id.has_value(),
                            .publish_id = options.publish_id,
                            .shuffle = options.shuffle,
                            .unseen = options.unseen,
                            .exact_text = file.table().exact_text,
                            .decimal_mark = file.table().decimal_mark,
                            .survey_weight = file.table().survey_weight,
                            .known_values = file.table().internal.known_values,
                            .decimal_comma_columns = file.table().internal.decimal_comma_columns,
                            .is_exact = exact != nullptr,
                            .seed = seed.bytes},
                  .positions = file.find(router.counted()),
                  .most_groups = std::max(kFewestGroups, kMostPartitionCounts / counts.size())};
  if (exact != nullptr && has_few_rows) {
    plan.most_groups = std::numeric_limits<std::uint32_t>::max();
  }
  if (id) {
    plan.rules.columns.push_back(file.layout().columns[*id]);
    plan.positions.push_back(*id);
  }
  if (key != nullptr) {
    plan.rules.key = key->digest();
  }

  const RemoteSource& source = *remote_source_of(file.table());
  Reckoning reckoning(file, router, std::move(counts), SecretKey(seed.bytes), exact);
  for (const Observation& observation : source.rehearse(plan, file.table().internal.cache)) {
    reckoning.add(observation);
  }
  if (exact != nullptr) {
    source.allot(reckoning.allotments());
  }
  return reckoning.finish(plan.rules.shows_order());
}

void write_each_line(const Routes& routes, bool with_ids, ReleaseFile& file) {
  Batch batch;
  batch.lines.resize(routes.lines().size());
  std::iota(batch.lines.begin(), batch.lines.end(), 0);
  batch.ids.resize(with_ids ? batch.lines.size() : 0, "0");
  file.prepare(batch);
  file.write(batch);
}

void require_sink_for_remote_rows(const OpenTable& file, const Destination& output) {
  if (remote_source_of(file.table()) != nullptr && !file.table().weight &&
      (!output.sink || !output.path.empty())) {
    file.refuse(message("remote-output",
                        "stays on its executors, so its release cannot be written from here. Leave "
                        "out {}, and save the frame that comes back with its .write",
                        option("output")));
  }
}

}  // namespace leakbound
