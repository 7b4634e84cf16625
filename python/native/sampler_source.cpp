// The driver's side of a Spark frame: the core's requests, passed on to leakbound.spark.

#include "sampler_source.h"

#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>  // IWYU pragma: keep
#include <nanobind/stl/string.h>    // IWYU pragma: keep
#include <nanobind/stl/vector.h>    // IWYU pragma: keep

#include <exception>

#include "arrow_objects.h"
#include "bindings.h"
#include "leakbound/error.h"
#include "release/remote/partition_draw.h"
#include "store/mechanism_format.h"
#include "table/read/remote_source.h"
#include "table/read/table_cache.h"

namespace leakbound::python {
namespace {

/// Calls `work` with a Python function that says whether to give up. If that has said so, the
/// interruption is thrown in place of whatever came of it.
template <typename Work>
auto interruptibly(const TableCache& cache, const Work& work) {
  const auto cause = std::make_shared<std::exception_ptr>();
  const nb::gil_scoped_acquire gil;
  const nb::object interrupted = nb::cpp_function([cache, cause] {
    try {
      allow_interruption(cache);
    } catch (...) {
      *cause = std::current_exception();
    }
    return *cause != nullptr;
  });
  try {
    return work(interrupted);
  } catch (const nb::python_error&) {
    if (*cause) {
      std::rethrow_exception(*cause);
    }
    throw;
  }
}

class SparkSource : public RemoteSource {
 public:
  explicit SparkSource(nb::handle source)
      : source_(nb::borrow(source)), columns_(nb::cast<Columns>(source.attr("columns"))) {}
  SparkSource(const SparkSource&) = delete;
  SparkSource& operator=(const SparkSource&) = delete;
  ~SparkSource() override {
    const nb::gil_scoped_acquire gil;
    source_.reset();
  }

  [[nodiscard]] Columns columns() const override { return columns_; }

  void open(const std::vector<std::size_t>& positions, ArrowArrayStream& stream) const override {
    if (!fetched_) {
      throw InputError(
          "this needs the rows themselves, in order, and those of a Spark frame stay on the "
          "executors. If they fit one machine, pass frame.toArrow()");
    }
    fetched_->open(positions, stream);
  }

  void throw_cause(ArrowArrayStream& stream) const override { fetched_->throw_cause(stream); }

  [[nodiscard]] std::shared_ptr<const ArrowSource> grouped(const RemoteCount& request,
                                                           const TableCache& cache) const override {
    return interruptibly(cache, [&](const nb::object& interrupted) {
      return source_from_python(source_.attr("grouped")(request.positions, request.names,
                                                        request.weight, request.decimal_mark,
                                                        request.whole_weights_only, interrupted));
    });
  }

  [[nodiscard]] std::vector<Observation> rehearse(const RemotePlan& plan,
                                                  const TableCache& cache) const override {
    const std::string mechanism = mechanism_text(plan.mechanism);
    return interruptibly(cache, [&](const nb::object& interrupted) {
      const auto found =
          nb::cast<nb::ndarray<const std::uint64_t, nb::shape<-1, 4>>>(source_.attr("rehearse")(
              mechanism, DrawRules(plan.rules), plan.positions, plan.most_groups, interrupted));
      std::vector<Observation> observations;
      observations.reserve(found.shape(0));
      for (std::size_t i = 0; i < found.shape(0); ++i) {
        observations.push_back({.what = found(i, 0),
                                .first = found(i, 1),
                                .second = found(i, 2),
                                .rows = found(i, 3)});
      }
      return observations;
    });
  }

  void allot(const std::vector<Allotment>& allotments) const override {
    const nb::gil_scoped_acquire gil;
    source_.attr("allot")(nb::bytes(allotments.data(), allotments.size() * sizeof(Allotment)));
  }

  [[nodiscard]] std::shared_ptr<const ArrowSource> with_cells(
      const std::string& encoder, const std::string& name,
      const std::vector<std::size_t>& positions, bool exact_text) const override {
    const nb::gil_scoped_acquire gil;
    source_.attr("add_cells")(encoder, name, positions, exact_text);
    return std::make_shared<const SparkSource>(source_);
  }

  void fetch(const std::vector<std::size_t>& positions, const TableCache& cache) const override {
    fetched_ = interruptibly(cache, [&](const nb::object& interrupted) {
      return source_from_python(source_.attr("fetch")(positions, interrupted));
    });
  }

  [[nodiscard]] std::vector<std::string> solve_parts(const std::vector<std::string>& parts,
                                                     const TableCache& cache) const override {
    return interruptibly(cache, [&](const nb::object& interrupted) {
      nb::list packed;
      for (const std::string& part : parts) {
        packed.append(nb::bytes(part.data(), part.size()));
      }
      std::vector<std::string> solved;
      for (const nb::handle each : source_.attr("solve_parts")(packed, interrupted)) {
        const auto bytes = nb::cast<nb::bytes>(each);
        solved.emplace_back(bytes.c_str(), bytes.size());
      }
      return solved;
    });
  }

 private:
  nb::object source_;
  Columns columns_;
  mutable std::shared_ptr<const ArrowSource> fetched_;
};

}  // namespace

std::shared_ptr<const ArrowSource> remote_source_from_python(nb::handle source) {
  return std::make_shared<const SparkSource>(source);
}

}  // namespace leakbound::python
