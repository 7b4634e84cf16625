#include "release/release_rows.h"

#include <algorithm>
#include <numeric>

#include "model/columns.h"
#include "release/checks/id_column.h"
#include "release/checks/partition_watch.h"
#include "release/checks/published_cells.h"
#include "release/checks/repeated_ids.h"
#include "release/checks/row_order.h"
#include "release/draw/sampler.h"
#include "table/count/tally.h"

namespace leakbound {
namespace {

/// What a worker looks up for each row.
struct Tuple {
  const Sampler* sampler;
  std::size_t first_slot;
  const RowKind* kind;
  /// For an exact draw.
  std::size_t cohort;
};

/// Aligned so that two workers never share a cache line.
struct alignas(128) Worker {
  Ledger ledger;
  /// By this worker's tuple numbers.
  std::vector<Tuple> tuples{};
  // The rest are about the current chunk.
  std::span<const std::size_t> numbers{};
  Batch batch{};
  std::vector<CellSpan> cells{};
  std::vector<Tag> id_tags{};
  std::optional<std::string> formula_id{};
};

/// Draws a place in the route.
Sampler sampler_for(const Route& route) {
  KernelRow row{{}, std::vector<std::uint32_t>(route.weights.size()), route.weights};
  std::iota(row.outputs.begin(), row.outputs.end(), 0);
  return Sampler(row);
}

/// `draw` gives the place in its route of each row in turn.
template <typename Draw>
void draw_chunk(Worker& worker, Draw draw) {
  worker.batch.lines.resize(worker.numbers.size());
  std::uint32_t* line = worker.batch.lines.data();
  Ledger::Slot* const slots = worker.ledger.slots();
  const Tuple* const tuples = worker.tuples.data();
  for (const std::size_t number : worker.numbers) {
    Ledger::Slot& slot = slots[tuples[number].first_slot + draw(tuples[number])];
    ++slot.rows;
    *line++ = slot.line;
  }
}

/// They matter only where the order of the rows shows.
std::vector<TablePart> parts_to_check(const OpenTable& file, const RowRules& rules) {
  const bool matters =
      file.table().source && rules.writer != nullptr && rules.writer->shows_order();
  return matters ? file.table().source->parts() : std::vector<TablePart>();
}

class RowPass {
 public:
  RowPass(const OpenTable& file, const Router& router, const RandomKey& seed, const RowRules& rules)
      : file_(file),
        router_(router),
        seed_(seed),
        rules_(rules),
        workers_(worker_count(file), Worker{Ledger(router.routes())}),
        tally_(file, router.counted(),
               {.on_new_tuple = [this](std::size_t worker,
                                       const Cells& cells) { admit(workers_[worker], cells); },
                .bins = limits_of(router.routes().spec().coding)}),
        wanted_(tally_.wanted()),
        order_(workers_.size()),
        partitions_(parts_to_check(file, rules), router, workers_.size()),
        repeated_ids_(file.table()) {
    for (const Route& route : router.routes().all()) {
      samplers_.push_back(sampler_for(route));
    }
    if (rules.id) {
      wanted_.push_back(*rules.id);
    }
  }

  RowsRead run() {
    PassSteps steps{[this](std::size_t worker, const Rows& rows) { process(worker, rows); }};
    if (rules_.writer != nullptr) {
      steps.finish_in_order = [this](std::size_t worker) { write(worker); };
    } else if (rules_.checks_order) {
      steps.finish_in_order = [this](std::size_t worker) {
        order_.add_rows(worker, workers_[worker].numbers);
      };
    }
    steps.id_position = rules_.id;
    run_pass(file_, wanted_, steps);
    RowsRead read{tally_.counts(), {}};
    for (const Worker& worker : workers_) {
      worker.ledger.add_to(read.drawn);
    }
    if (rules_.writer != nullptr ? rules_.writer->shows_order() : rules_.checks_order) {
      read.grouped_by = columns_that_order_follows();
    }
    read.partitioned_by = partitions_.followed();
    read.repeated_id_rows = repeated_ids_.count(static_cast<unsigned>(workers_.size()));
    read.formula_id = std::move(formula_id_);
    return read;
  }

 private:
  void admit(Worker& worker, const Cells& cells) const {
    const std::size_t cohort = rules_.exact != nullptr ? rules_.exact->cohort_of(cells) : 0;
    const auto& [kind, first_slot] = worker.ledger.admit(router_.kind_of(cells));
    worker.tuples.push_back({&samplers_[kind.route], first_slot, &kind, cohort});
  }

  void process(std::size_t number, const Rows& rows) {
    Worker& worker = workers_[number];
    worker.numbers =
        tally_.add(number, rules_.id ? take_ids(file_, rows, wanted_.size(), *rules_.id,
                                                worker.batch.ids, worker.cells)
                                     : rows);
    if (rules_.keyed != nullptr) {
      notice_decimal_ids(file_, worker.batch.ids);
      std::vector<std::size_t> routes(worker.numbers.size());
      std::ranges::transform(worker.numbers, routes.begin(),
                             [&](std::size_t tuple) { return worker.tuples[tuple].kind->route; });
      const std::vector<std::size_t> places = rules_.keyed->draw(worker.batch.ids, routes);
      auto place = places.begin();
      draw_chunk(worker, [&](const Tuple& /*tuple*/) { return *place++; });
    } else if (rules_.exact == nullptr) {
      RandomStream random(seed_, rows.chunk);
      draw_chunk(worker, [&](const Tuple& tuple) { return tuple.sampler->draw(random.next()); });
    }
    if (rules_.writer != nullptr) {
      repeated_ids_.tag(worker.batch.ids, worker.id_tags);
      const auto formula = std::ranges::find_if(worker.batch.ids, runs_as_formula);
      worker.formula_id =
          formula == worker.batch.ids.end() ? std::nullopt : std::optional(*formula);
      if (rules_.exact == nullptr) {
        rules_.writer->prepare(worker.batch);
      }
    }
  }

  void write(std::size_t number) {
    Worker& worker = workers_[number];
    if (rules_.exact != nullptr) {
      // All chunks take from the same urns, so they are dealt one at a time.
      draw_chunk(worker, [&](const Tuple& tuple) { return rules_.exact->deal(tuple.cohort); });
      rules_.writer->prepare(worker.batch);
    }
    if (!formula_id_) {
      formula_id_ = worker.formula_id;
    }
    if (rules_.writer->shows_order()) {
      order_.add_rows(number, worker.numbers);
      partitions_.add_rows(number, worker.numbers, [&](std::size_t tuple) -> const RowKind& {
        return *worker.tuples[tuple].kind;
      });
    }
    repeated_ids_.add(worker.id_tags);
    rules_.writer->write(worker.batch);
  }

  /// Reads a secret or a useful column. Rows outside the guarantee count as one value.
  [[nodiscard]] RowOrder::Reader reader_of(const std::string& name, bool is_secret) const {
    const MechanismSpec& spec = router_.routes().spec();
    const std::size_t position = find_columns(is_secret ? spec.secret : spec.reads, {name}).front();
    return [this, position, is_secret](std::size_t worker, std::size_t tuple) {
      const RowKind& kind = *workers_[worker].tuples[tuple].kind;
      const Route& route = router_.routes().all()[kind.route];
      const Cells& cells = is_secret ? kind.secret : route.input;
      return RowOrder::Reading{kind.covered ? cells[position] : std::string_view(), route.stratum};
    };
  }

  [[nodiscard]] Columns columns_that_order_follows() const {
    const MechanismSpec& spec = router_.routes().spec();
    const double each =
        kOrderFalseAlarms / static_cast<double>(spec.secret.size() + spec.useful.size());
    const auto followed = [&](Columns columns, bool is_secret) {
      std::erase_if(columns, [&](const std::string& name) {
        return !order_.follows(reader_of(name, is_secret), each);
      });
      return columns;
    };
    return union_of({followed(router_.has_secret() ? spec.secret : Columns(), true),
                     followed(spec.useful, false)});
  }

  const OpenTable& file_;
  const Router& router_;
  const RandomKey& seed_;
  RowRules rules_;
  std::vector<Sampler> samplers_;
  std::vector<Worker> workers_;
  Tally tally_;
  std::vector<std::size_t> wanted_;
  RowOrder order_;
  PartitionWatch partitions_;
  RepeatedIds repeated_ids_;
  std::optional<std::string> formula_id_;
};

}  // namespace

RowsRead release_rows(const OpenTable& file, const Router& router, const RandomKey& seed,
                      const RowRules& rules) {
  return RowPass(file, router, seed, rules).run();
}

Counts count_for_draw(const OpenTable& file, const Router& router, const ExactDraw* exact) {
  const auto require_route = [&](std::size_t /*worker*/, const Cells& cells) {
    if (exact != nullptr) {
      static_cast<void>(exact->cohort_of(cells));
    }
    static_cast<void>(router.kind_of(cells));
  };
  return Tally(file, router.counted(),
               {.whole_weights_only = true,
                .on_new_tuple = require_route,
                .bins = limits_of(router.routes().spec().coding)})
      .count_all();
}

Drawn draw_counts(const Counts& counts, const Router& router, const RandomKey& seed) {
  std::map<RowKind, std::uint64_t> kinds;
  for (const auto& [cells, weight] : counts) {
    kinds[router.kind_of(cells)] += weight.count().value();
  }
  RandomStream random(seed, 0);
  Ledger ledger(router.routes());
  for (const auto& [kind, rows] : kinds) {
    const std::size_t first = ledger.admit(kind).second;
    const auto shares = draw_multinomial(rows, router.routes().all()[kind.route].weights, random);
    for (std::size_t i = 0; i < shares.size(); ++i) {
      ledger.slots()[first + i].rows = shares[i];
    }
  }
  Drawn drawn;
  ledger.add_to(drawn);
  return drawn;
}

void write_as_counts(const Drawn& drawn, const Routes& routes, ReleaseFile& file) {
  for (std::uint32_t line = 0; line < drawn.rows.size(); ++line) {
    if (drawn.rows[line] > 0) {
      file.write_count(line, routes.cells(line), drawn.rows[line]);
    }
  }
}

}  // namespace leakbound
