#include "arrow_objects.h"

#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <cerrno>
#include <exception>
#include <utility>

#include "release/staging.h"
#include "sampler_source.h"

namespace leakbound::python {
namespace {

namespace nb = nanobind;

/// A Python object that any thread may drop.
class Shared {
 public:
  explicit Shared(nb::handle object) : object_(object.inc_ref()) {}
  Shared(const Shared&) = delete;
  Shared& operator=(const Shared&) = delete;
  ~Shared() {
    if (nb::is_alive()) {
      const nb::gil_scoped_acquire gil;
      object_.dec_ref();
    }
  }

  /// Needs the GIL.
  [[nodiscard]] nb::handle get() const { return object_; }

 private:
  nb::handle object_;
};

/// pyarrow takes the addresses of the C structures as integers.
std::uintptr_t address_of(const void* structure) {
  return reinterpret_cast<std::uintptr_t>(structure);
}

/// A stream over a Batches of leakbound._tables. pyarrow's own would turn an exception into text.
struct Stream {
  Shared batches;
  std::exception_ptr failure{};

  static Stream& of(ArrowArrayStream& stream) { return *static_cast<Stream*>(stream.private_data); }

  int export_to(const char* method, const void* out) {
    const nb::gil_scoped_acquire gil;
    try {
      batches.get().attr(method)(address_of(out));
      return 0;
    } catch (...) {
      failure = std::current_exception();
      return EIO;
    }
  }
};

class PythonSource : public ArrowSource {
 public:
  explicit PythonSource(nb::handle source) : source_(source) {
    for (const nb::handle name : source.attr("columns")) {
      // Half of a surrogate pair is no UTF-8, and is then shown escaped.
      const nb::bytes bytes(name.attr("encode")("utf-8", "surrogatepass"));
      columns_.emplace_back(bytes.c_str(), bytes.size());
    }
  }

  [[nodiscard]] Columns columns() const override { return columns_; }

  [[nodiscard]] std::vector<TablePart> parts() const override {
    const nb::gil_scoped_acquire gil;
    std::vector<TablePart> parts;
    if (nb::hasattr(source_.get(), "parts")) {
      for (const nb::handle part : source_.get().attr("parts")()) {
        const auto [rows, folder] = nb::cast<std::pair<std::uint64_t, std::uint64_t>>(part);
        parts.push_back({rows, folder});
      }
    }
    return parts;
  }

  void open(const std::vector<std::size_t>& positions, ArrowArrayStream& stream) const override {
    const nb::gil_scoped_acquire gil;
    const nb::object batches = nb::module_::import_("leakbound._tables._spelling")
                                   .attr("Batches")(source_.get(), positions);
    stream.private_data = new Stream{Shared(batches)};
    stream.get_schema = [](ArrowArrayStream* self, ArrowSchema* out) {
      return Stream::of(*self).export_to("export_schema", out);
    };
    stream.get_next = [](ArrowArrayStream* self, ArrowArray* out) {
      out->release = nullptr;
      return Stream::of(*self).export_to("export_next", out);
    };
    stream.get_last_error = [](ArrowArrayStream* /*self*/) { return "Python raised an exception"; };
    stream.release = [](ArrowArrayStream* self) {
      delete &Stream::of(*self);
      self->release = nullptr;
    };
  }

  void throw_cause(ArrowArrayStream& stream) const override {
    std::rethrow_exception(Stream::of(stream).failure);
  }

 private:
  Shared source_;
  Columns columns_;
};

class PythonSink : public IndexedSink, public WritesOneFile {
 public:
  explicit PythonSink(nb::handle sink) : sink_(sink) {}

  void begin(ArrowSchema& schema, bool confidential) override {
    const nb::gil_scoped_acquire gil;
    schema_.emplace(imported("Schema")(address_of(&schema)));
    sink_.get().attr("begin")(schema_->get(), confidential);
  }

  void write(ArrowArray& batch) override {
    const nb::gil_scoped_acquire gil;
    const nb::handle schema = schema_ ? schema_->get() : nb::none();
    sink_.get().attr("write")(imported("RecordBatch")(address_of(&batch), schema));
  }

  [[nodiscard]] std::shared_ptr<const ArrowSource> rows_by_index() const override {
    const nb::gil_scoped_acquire gil;
    if (!nb::hasattr(sink_.get(), "rows_by_index")) {
      return nullptr;
    }
    const nb::object source = sink_.get().attr("rows_by_index")();
    return source.is_none() ? nullptr : source_from_python(source);
  }

  [[nodiscard]] Descriptor read_back() const override {
    const nb::gil_scoped_acquire gil;
    return nb::hasattr(sink_.get(), "staged_file")
               ? nb::cast<const OutputFile&>(sink_.get().attr("staged_file")()).read_back()
               : Descriptor();
  }

  void finish() override { call("finish"); }
  void commit() override { call("commit"); }

  void abandon() noexcept override {
    const nb::gil_scoped_acquire gil;
    try {
      sink_.get().attr("abandon")();
    } catch (nb::python_error& error) {
      // The error that led here matters more.
      error.discard_as_unraisable(sink_.get());
    }
  }

 private:
  static nb::object imported(const char* type) {
    return nb::module_::import_("pyarrow").attr(type).attr("_import_from_c");
  }

  void call(const char* method) {
    const nb::gil_scoped_acquire gil;
    sink_.get().attr(method)();
  }

  Shared sink_;
  std::optional<Shared> schema_;
};

}  // namespace

std::shared_ptr<const ArrowSource> source_from_python(nb::handle source) {
  if (nb::hasattr(source, "grouped")) {
    return remote_source_from_python(source);
  }
  return std::make_shared<const PythonSource>(source);
}

std::shared_ptr<ArrowSink> sink_from_python(nb::handle sink) {
  return std::make_shared<PythonSink>(sink);
}

}  // namespace leakbound::python
