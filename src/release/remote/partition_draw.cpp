#include "release/remote/partition_draw.h"

#include <sodium.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <unordered_map>

#include "leakbound/error.h"
#include "release/checks/id_column.h"
#include "release/checks/partition_watch.h"
#include "release/draw/sampler.h"
#include "table/count/tally.h"

namespace leakbound {
namespace {

Tag siphash(const RandomKey& key, std::string_view bytes) {
  Tag tag{};
  crypto_shorthash_siphashx24(reinterpret_cast<unsigned char*>(tag.data()),
                              reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(),
                              key.bytes.data());
  return tag;
}

/// One step of a digest. Its inputs are keyed hashes, so no table can be made to defeat it.
std::uint64_t mix(std::uint64_t digest, std::uint64_t hash) {
  return std::rotl((digest ^ hash) * 0x9e3779b97f4a7c15U, 29);
}

Columns without_id(const DrawRules& rules) {
  return {rules.columns.begin(), rules.columns.end() - (rules.has_id ? 1 : 0)};
}

}  // namespace

std::uint64_t tuple_tag(const SecretKey& seed, const Cells& cells) {
  const Digest digest = seed.hash(HashInput().text("tuple").texts(cells));
  std::uint64_t tag = 0;
  for (std::size_t byte = 0; byte < sizeof(tag); ++byte) {
    tag = tag << 8U | digest[byte];
  }
  return tag;
}

PartitionDraw::PartitionDraw(const Mechanism& mechanism, DrawRules rules, std::uint64_t partition,
                             const std::shared_ptr<const ArrowSource>& rows)
    : rules_(std::move(rules)),
      partition_(partition),
      seed_(rules_.seed),
      id_key_(key_for("ids")),
      routes_(mechanism, rules_.unseen),
      router_(routes_, without_id(rules_)) {
  read(rows);
  if (!rules_.has_id && !rules_.is_exact) {
    draw_without_ids();
  }
}

RandomKey PartitionDraw::key_for(std::string_view purpose) const {
  return {seed_.hash(HashInput().text(purpose))};
}

void PartitionDraw::read(const std::shared_ptr<const ArrowSource>& rows) {
  const OpenTable file({.path = fmt::format("<partition {} of the frame>", partition_),
                        .threads = 1,
                        .decimal_mark = rules_.decimal_mark,
                        .exact_text = rules_.exact_text,
                        .survey_weight = rules_.survey_weight,
                        .source = rows,
                        .internal = {.known_values = rules_.known_values,
                                     .decimal_comma_columns = rules_.decimal_comma_columns}});
  const auto admit = [&](std::size_t /*worker*/, const Cells& cells) {
    tuples_.push_back({.kind = router_.kind_of(cells), .tag = tuple_tag(seed_, cells)});
  };
  Tally tally(file, router_.counted(), {.on_new_tuple = admit});
  std::vector<std::size_t> wanted = tally.wanted();
  // Published ids would link two draws of a person, so without a key the seed serves as one.
  const SecretKey key(rules_.key.value_or(key_for("people").bytes));
  std::optional<KeyedDraw> keyed;
  if (rules_.has_id) {
    wanted.push_back(rules_.columns.size() - 1);
    keyed.emplace(key, routes_);
  }
  std::vector<std::string> ids;
  std::vector<CellSpan> others;
  const auto process = [&](std::size_t worker, const Rows& chunk) {
    const Rows rest =
        keyed ? take_ids(file, chunk, wanted.size(), wanted.back(), ids, others) : chunk;
    if (rules_.key) {
      notice_decimal_ids(file, ids);
    }
    add_rows(tally.add(worker, rest), ids, keyed ? &*keyed : nullptr);
  };
  PassSteps steps{.process = process};
  if (keyed) {
    steps.id_position = wanted.back();
  }
  run_pass(file, wanted, steps);
  has_decimal_ids_ = file.findings().decimal_ids;
}

void PartitionDraw::add_rows(std::span<const std::size_t> tuples,
                             const std::vector<std::string>& ids, const KeyedDraw* keyed) {
  order_.add_rows(0, tuples);
  if (keyed != nullptr && !rules_.is_exact) {
    std::vector<std::size_t> routes(tuples.size());
    std::ranges::transform(tuples, routes.begin(),
                           [&](std::size_t tuple) { return tuples_[tuple].kind.route; });
    const std::vector<std::size_t> places = keyed->draw(ids, routes);
    for (std::size_t row = 0; row < tuples.size(); ++row) {
      lines_.push_back(routes_.all()[routes[row]].lines[places[row]]);
    }
  }
  for (std::size_t row = 0; row < tuples.size(); ++row) {
    Tuple& tuple = tuples_[tuples[row]];
    ++tuple.rows;
    tuple_of_.push_back(static_cast<std::uint32_t>(tuples[row]));
    std::uint64_t hash = tuple.tag;
    if (keyed != nullptr) {
      const Tag& tag = id_tags_.emplace_back(siphash(id_key_, ids[row]));
      hash = mix(mix(hash, tag[0]), tag[1]);
    }
    if (rules_.publish_id) {
      id_text_ += ids[row];
      id_offsets_.push_back(id_text_.size());
    }
    content_ += hash;
    sequence_ = mix(sequence_, hash);
  }
}

// The tuples take their turns at the partition's stream in order of their tags, and each hands its
// draws to its rows as they come. Tuples that differ only in how they are written share a tag.
std::map<std::uint64_t, std::vector<std::uint32_t>> PartitionDraw::rows_by_tag() const {
  std::map<std::uint64_t, std::vector<std::uint32_t>> rows;
  std::vector<std::vector<std::uint32_t>*> of_tuple;
  of_tuple.reserve(tuples_.size());
  for (const Tuple& tuple : tuples_) {
    of_tuple.push_back(&rows[tuple.tag]);
  }
  for (std::uint32_t row = 0; row < tuple_of_.size(); ++row) {
    of_tuple[tuple_of_[row]]->push_back(row);
  }
  return rows;
}

void PartitionDraw::draw_without_ids() {
  RandomStream random(key_for("draws"), partition_);
  lines_.resize(tuple_of_.size());
  for (const auto& [tag, rows] : rows_by_tag()) {
    const Route& route = routes_.all()[tuples_[tuple_of_[rows.front()]].kind.route];
    const Sampler sampler({.input = {}, .outputs = route.lines, .weights = route.weights});
    for (const std::uint32_t row : rows) {
      lines_[row] = sampler.draw(random.next());
    }
  }
}

void PartitionDraw::deal(std::span<const Allotment> allotments) {
  std::map<std::uint64_t, std::vector<Allotment>> by_tag;
  for (const Allotment& allotment : allotments) {
    by_tag[allotment.tag].push_back(allotment);
  }
  RandomStream random(key_for("draws"), partition_);
  lines_.resize(tuple_of_.size());
  for (auto& [tag, rows] : rows_by_tag()) {
    const std::vector<Allotment>& own = by_tag[tag];
    std::vector<std::uint64_t> counts(own.size());
    std::ranges::transform(own, counts.begin(), &Allotment::rows);
    if (std::reduce(counts.begin(), counts.end()) != rows.size()) {
      throw InputError(fmt::format("partition {} was dealt other rows than it holds", partition_));
    }
    if (rules_.has_id) {
      // A person then gets the same line in whatever order a retried task reads the rows.
      std::ranges::sort(rows, {}, [&](std::uint32_t row) { return id_tags_[row]; });
    }
    Urn urn(counts);
    for (const std::uint32_t row : rows) {
      lines_[row] = static_cast<std::uint32_t>(own[urn.take(random)].line);
    }
  }
}

std::vector<Tag> PartitionDraw::shuffle_tags() const {
  const RandomKey key = key_for("shuffle");
  std::vector<Tag> tags;
  tags.reserve(lines_.size());
  // A released row is known by its id and line, or else by its line and how often that has come.
  std::vector<std::uint64_t> seen(routes_.lines().size());
  HashInput name;
  for (std::size_t row = 0; row < lines_.size(); ++row) {
    const Tag who = rules_.publish_id ? id_tags_[row] : Tag{partition_, seen[lines_[row]]++};
    name.clear();
    tags.push_back(siphash(key, name.number(who[0]).number(who[1]).number(lines_[row]).bytes()));
  }
  return tags;
}

std::vector<std::size_t> PartitionDraw::columns_that_order_follows(double false_alarms) const {
  std::vector<Cells> cells;
  cells.reserve(tuples_.size());
  for (const Tuple& tuple : tuples_) {
    cells.push_back(watched_cells(router_, tuple.kind));
  }
  const std::size_t columns = watched_columns(router_).size();
  std::vector<std::size_t> followed;
  for (std::size_t column = 0; column < columns; ++column) {
    const auto reader = [&](std::size_t /*worker*/, std::size_t tuple) {
      return RowOrder::Reading{.cell = cells[tuple][column],
                               .stratum = routes_.all()[tuples_[tuple].kind.route].stratum};
    };
    if (order_.follows(reader, false_alarms / static_cast<double>(columns))) {
      followed.push_back(column);
    }
  }
  return followed;
}

std::vector<Observation> PartitionDraw::observations(std::uint64_t partitions,
                                                     std::uint64_t groups) const {
  std::vector<Observation> found;
  const auto add = [&](Topic what, std::uint64_t first, std::uint64_t second, std::uint64_t rows) {
    found.push_back(
        {.what = static_cast<std::uint64_t>(what), .first = first, .second = second, .rows = rows});
  };
  add(Topic::kContent, partition_, content_, 1);
  add(Topic::kSequence, partition_, sequence_, 1);
  std::vector<std::unordered_map<std::uint32_t, std::uint64_t>> draws(tuples_.size());
  for (std::size_t row = 0; row < lines_.size(); ++row) {
    ++draws[tuple_of_[row]][lines_[row]];
  }
  const std::uint64_t group = partition_ * std::min(groups, partitions) / partitions;
  for (std::size_t tuple = 0; tuple < tuples_.size(); ++tuple) {
    if (rules_.shows_order()) {
      add(Topic::kTuple, group, tuples_[tuple].tag, tuples_[tuple].rows);
    }
    if (rules_.is_exact) {
      add(Topic::kHeld, partition_, tuples_[tuple].tag, tuples_[tuple].rows);
    }
    for (const auto& [line, rows] : draws[tuple]) {
      add(Topic::kLine, line, tuples_[tuple].tag, rows);
    }
  }
  if (rules_.shows_order()) {
    for (const std::size_t column :
         columns_that_order_follows(kOrderFalseAlarms / static_cast<double>(partitions))) {
      add(Topic::kOrder, column, 0, 1);
    }
  }
  if (has_decimal_ids_) {
    add(Topic::kDecimalIds, 0, 0, 1);
  }
  for (const Tag& tag : id_tags_) {
    add(Topic::kId, tag[0], tag[1], 1);
  }
  return found;
}

}  // namespace leakbound
