// The executors' side of a Spark frame: drawing a partition, reading its weights, finding its
// cells, and forming groups.

#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>     // IWYU pragma: keep
#include <nanobind/stl/map.h>       // IWYU pragma: keep
#include <nanobind/stl/optional.h>  // IWYU pragma: keep
#include <nanobind/stl/string.h>    // IWYU pragma: keep
#include <nanobind/stl/tuple.h>     // IWYU pragma: keep
#include <nanobind/stl/vector.h>    // IWYU pragma: keep

#include <memory>
#include <tuple>
#include <utility>

#include "arrow_objects.h"
#include "bindings.h"
#include "grouping/part.h"
#include "release/remote/partition_draw.h"
#include "store/encoder_json.h"
#include "store/table_for.h"
#include "table/count/weight_digits.h"
#include "table/read/hold_columns.h"

namespace leakbound::python {
namespace {

template <typename Rules>
auto fields_of(Rules& rules) {
  return std::tie(rules.columns, rules.has_id, rules.publish_id, rules.shuffle, rules.unseen,
                  rules.exact_text, rules.decimal_mark, rules.survey_weight, rules.known_values,
                  rules.decimal_comma_columns, rules.is_exact, rules.seed, rules.key);
}

void restore(DrawRules* place, const nb::tuple& state) {
  DrawRules rules;
  std::size_t next = 0;
  // A driver of the first release sends two fields fewer. Its state must still load, so that the
  // check of versions can say what is wrong.
  const bool is_older = state.size() + 2 == std::tuple_size_v<decltype(fields_of(rules))>;
  const auto read = [&]<typename Field>(Field& field) {
    const void* const address = &field;
    if (!is_older || (address != &rules.decimal_comma_columns && address != &rules.is_exact)) {
      field = nb::cast<Field>(state[next++]);
    }
  };
  std::apply([&](auto&... fields) { (read(fields), ...); }, fields_of(rules));
  new (place) DrawRules(std::move(rules));
}

/// A NumPy array that owns `items`, each of which is one or more numbers.
template <typename Number, typename Items>
nb::object flat_array(Items items) {
  auto held = std::make_unique<Items>(std::move(items));
  const nb::capsule owner(held.get(), [](void* pointer) noexcept {
    const std::unique_ptr<Items> dropped(static_cast<Items*>(pointer));
  });
  Items& kept = *held.release();
  constexpr std::size_t kBytes = sizeof(typename Items::value_type);
  return nb::cast(nb::ndarray<nb::numpy, Number>(reinterpret_cast<Number*>(kept.data()),
                                                 {kept.size() * kBytes / sizeof(Number)}, owner));
}

void draw(PartitionDraw* place, const Mechanism& mechanism, const DrawRules& rules,
          std::uint64_t partition, nb::handle source) {
  const auto rows = source_from_python(source);
  const nb::gil_scoped_release released;
  new (place) PartitionDraw(mechanism, rules, partition, rows);
}

nb::tuple digits_of(nb::handle source, std::optional<char> decimal_mark, bool whole_only) {
  const Table table{.path = "<the weights>",
                    .weight = "weight",
                    .threads = 1,
                    .decimal_mark = decimal_mark,
                    .source = source_from_python(source)};
  WeightDigits runs;
  {
    const nb::gil_scoped_release released;
    runs = weight_digits(OpenTable(table), whole_only);
  }
  return nb::make_tuple(flat_array<std::int64_t>(std::move(runs.rows)),
                        flat_array<std::int64_t>(std::move(runs.exponents)),
                        flat_array<std::int64_t>(std::move(runs.digits)), runs.invalid);
}

nb::bytes groups_of(const nb::bytes& part) {
  const std::string_view bytes(part.c_str(), part.size());
  std::string solved;
  {
    const nb::gil_scoped_release released;
    solved = solve_packed_part(bytes);
  }
  return nb::bytes(solved.data(), solved.size());
}

/// An encoder that is read once, and then applied to many batches.
struct CellFinder {
  CellFinder(const std::string& text, bool exact) : exact_text(exact) {
    Encoder encoder = read_encoder(JsonField(nlohmann::json::parse(text), "encoder"));
    std::string name = cell_column_of(encoder);
    spec.learned = {std::make_shared<const detail::Learned>(
        detail::Learned{std::move(encoder), std::move(name), Counts({"none"})})};
  }

  /// The source's columns must have the encoder's names. Gives the labels, and each row's among
  /// them.
  [[nodiscard]] nb::tuple cells_in(nb::handle source) const {
    const Table table{.path = "<the frame>",
                      .threads = 1,
                      .exact_text = exact_text,
                      .source = source_from_python(source)};
    Cells labels;
    std::vector<std::int32_t> rows;
    {
      const nb::gil_scoped_release released;
      const HeldColumn cells =
          hold_named(OpenTable(table_for(table, {spec})), {spec.learned->cell_column}).front();
      for (std::size_t value = 0; value < cells.values->size(); ++value) {
        labels.emplace_back((*cells.values)[value]);
      }
      for (std::size_t row = 0; row < cells.rows(); ++row) {
        rows.push_back(static_cast<std::int32_t>(cells.codes[row]));
      }
    }
    return nb::make_tuple(labels, flat_array<std::int32_t>(std::move(rows)));
  }

  MechanismSpec spec;
  bool exact_text;
};

}  // namespace

void bind_sampler(nb::module_& module) {
  nb::enum_<Topic>(module, "Topic")
      .value("ID", Topic::kId)
      .value("REPEATS", Topic::kRepeats)
      .value("CONTENT", Topic::kContent)
      .value("SEQUENCE", Topic::kSequence);

  nb::enum_<Unseen>(module, "Unseen")
      .value("STOP", Unseen::kStop)
      .value("BLANK", Unseen::kBlank)
      .value("RANDOM", Unseen::kRandom);

  // The seed and the key leave only in a pickle: no attribute or repr shows them.
  nb::class_<DrawRules>(module, "DrawRules")
      .def_ro("columns", &DrawRules::columns)
      .def_ro("publish_id", &DrawRules::publish_id)
      .def_ro("shuffle", &DrawRules::shuffle)
      .def_ro("is_exact", &DrawRules::is_exact)
      .def("__getstate__", [](const DrawRules& rules) { return fields_of(rules); })
      .def("__setstate__", restore);

  // Spark has no unsigned integers, so tags and digests come out signed.
  nb::class_<PartitionDraw>(module, "PartitionDraw")
      .def("__init__", draw)
      .def(
          "deal",
          [](PartitionDraw& drawn, const nb::ndarray<const std::uint64_t, nb::shape<-1, 4>>& rows) {
            std::vector<Allotment> allotments;
            allotments.reserve(rows.shape(0));
            for (std::size_t i = 0; i < rows.shape(0); ++i) {
              allotments.push_back({rows(i, 0), rows(i, 1), rows(i, 2), rows(i, 3)});
            }
            drawn.deal(allotments);
          },
          nb::sig("def deal(self, allotments: numpy.ndarray, /) -> None"))
      .def("lines",
           [](const PartitionDraw& drawn) { return flat_array<std::int32_t>(drawn.lines()); })
      .def("ids",
           [](const PartitionDraw& drawn) {
             return nb::make_tuple(flat_array<std::int64_t>(drawn.id_offsets()),
                                   flat_array<std::uint8_t>(drawn.id_text()));
           })
      .def("digests",
           [](const PartitionDraw& drawn) {
             return nb::make_tuple(static_cast<std::int64_t>(drawn.content()),
                                   static_cast<std::int64_t>(drawn.sequence()));
           })
      .def(
          "shuffle_tags",
          [](const PartitionDraw& drawn) { return flat_array<std::int64_t>(drawn.shuffle_tags()); })
      .def("observations",
           [](const PartitionDraw& drawn, std::uint64_t partitions, std::uint64_t groups) {
             return flat_array<std::int64_t>(drawn.observations(partitions, groups));
           });

  module.def("weight_digits", digits_of, nb::arg("source"), nb::arg("decimal_mark").none(),
             nb::arg("whole_only"));
  nb::class_<CellFinder>(module, "CellFinder")
      .def(nb::init<const std::string&, bool>())
      .def_prop_ro("columns", [](const CellFinder& finder) { return named_useful(finder.spec); })
      .def("cells_in", &CellFinder::cells_in);
  module.def("solve_part", groups_of);
}

}  // namespace leakbound::python
