#include "python_host.h"

#include <algorithm>
#include <iterator>

#include "arrow_objects.h"
#include "leakbound/error.h"
#include "model/columns.h"
#include "texts.h"

namespace leakbound::python {
namespace {

nb::dict to_dict(const std::map<std::string, std::vector<std::string>>& options) {
  nb::dict dict;
  for (const auto& [name, values] : options) {
    dict[to_python(name)] = to_python(values);
  }
  return dict;
}

/// A sink that has all its rows, and is abandoned unless it is committed.
class FinishedSink {
 public:
  explicit FinishedSink(std::shared_ptr<ArrowSink> sink) : sink_(std::move(sink)) {}
  FinishedSink(const FinishedSink&) = delete;
  FinishedSink& operator=(const FinishedSink&) = delete;
  ~FinishedSink() {
    if (sink_) {
      sink_->abandon();
    }
  }

  void commit() {
    sink_->commit();
    sink_.reset();
  }

 private:
  std::shared_ptr<ArrowSink> sink_;
};

Counts named_counts(const HeldMatrix& matrix, const Columns& secret, const Columns& useful) {
  validate_roles(secret, useful);
  if (useful.size() != 1) {
    throw InputError("a matrix has one useful column; for more, give a table of counts");
  }
  const bool is_labelled = !matrix.row_labels.empty();
  if (secret.size() != (is_labelled ? matrix.row_labels.front().size() : 1)) {
    throw InputError(message("matrix-labels-differ",
                             "{} must name as many columns as each row of the matrix has labels",
                             option("secret")));
  }
  Counts counts(union_of({secret, useful}));
  for (const auto& [numbers, weight] : counts_of(matrix.entries)) {
    Cells cells = numbers;
    if (is_labelled) {
      cells = matrix.row_labels.at(std::stoul(numbers[0]) - 1);
      cells.push_back(matrix.column_labels.at(std::stoul(numbers[1]) - 1));
    }
    counts.add(cells, weight);
  }
  return counts;
}

}  // namespace

PythonHost::PythonHost(app::Console& console, nb::object tables, Memory& memory)
    : Host(console), tables_(std::move(tables)), memory_(memory) {
  interrupt_with(cache(), [this] { require_wanted(); });
}

void PythonHost::begin(const app::Arguments& arguments) {
  for (const auto& [name, values] : arguments.all()) {
    std::ranges::transform(values, std::back_inserter(options_[name]), &app::Argument::text);
  }
  main_output_ = arguments.text("output");
  if (arguments.has("partition-by")) {
    for (const char* name : {"partition-by", "columns", "useful", "keep"}) {
      if (arguments.has(name)) {
        options_[name] = arguments.columns(name);
      }
    }
  }
}

bool PythonHost::is_file(const std::string& name) const { return !memory_.names.contains(name); }

void PythonHost::connect(Table& table) {
  const std::string name = table.path.native();
  const auto is_named_by = [&](const char* argument) {
    return options_.contains(argument) && options_.at(argument).front() == name;
  };
  const bool is_main = is_named_by("TABLE") || is_named_by("RELEASED");
  if (is_main) {
    table.internal.known_values = memory_.known_values;
  }
  bool is_plain_file = false;
  {
    const nb::gil_scoped_acquire gil;
    if (!opened_.contains(name)) {
      const nb::object answer =
          tables_.attr("open_table")(to_python(name), is_main ? to_dict(options_) : nb::dict());
      if (!answer.is_none() && !nb::hasattr(answer, "fileno")) {
        sources_[name] = source_from_python(answer);
      }
      opened_[name] = answer;
    }
    const nb::object& opened = opened_.at(name);
    is_plain_file = opened.is_none();
    if (sources_.contains(name)) {
      table.source = sources_.at(name);
      // The reader of a statistics package's file has applied the encoding already.
      if (nb::hasattr(opened, "encoding")) {
        table.encoding.reset();
      }
    } else if (!is_plain_file) {
      substitute_text(
          table, Descriptor(::fcntl(nb::cast<int>(opened.attr("fileno")()), F_DUPFD_CLOEXEC, 0)));
    }
  }
  if (is_plain_file) {
    Host::connect(table);
  }
}

Counts PythonHost::read_matrix(const std::string& name, const Columns& secret,
                               const Columns& useful) {
  return is_file(name) ? Host::read_matrix(name, secret, useful)
                       : named_counts(memory_.matrices.at(name), secret, useful);
}

const Mechanism* PythonHost::held_mechanism(const std::string& name) const {
  const auto found = memory_.mechanisms.find(name);
  return found != memory_.mechanisms.end() ? &found->second : nullptr;
}

nb::object PythonHost::open_sink(const std::string& name, Readers readers) const {
  auto options = options_;
  if (name != main_output_) {
    options.erase("partition-by");
  }
  return tables_.attr("open_sink")(to_python(name), readers == Readers::kOwnerOnly,
                                   to_dict(options));
}

void PythonHost::check_output(const std::string& name, const Columns& partition_by) {
  {
    const nb::gil_scoped_acquire gil;
    // A sink checks its name when it is made, and writes nothing until it is begun.
    if (!open_sink(name, Readers::kUsual).is_none()) {
      return;
    }
  }
  Host::check_output(name, partition_by);
}

app::Pending PythonHost::stage_mechanism(const std::string& name, const Mechanism& mechanism) {
  if (is_file(name)) {
    return Host::stage_mechanism(name, mechanism);
  }
  return [this, name, mechanism] { memory_.mechanisms.insert_or_assign(name, mechanism); };
}

app::Pending PythonHost::stage_text(const std::string& name, const std::string& text,
                                    Readers readers) {
  if (is_file(name)) {
    return Host::stage_text(name, text, readers);
  }
  return [this, name, text] { memory_.documents[name] = text; };
}

app::Pending PythonHost::stage_rows(const std::string& name, const TextTable& table,
                                    Readers readers) {
  {
    const nb::gil_scoped_acquire gil;
    if (const nb::object sink = open_sink(name, readers); !sink.is_none()) {
      auto finished = std::make_shared<FinishedSink>(sink_from_python(sink));
      nb::module_::import_("leakbound._tables._small_tables")
          .attr("send")(sink, columns_of(table), readers == Readers::kOwnerOnly);
      return [finished] { finished->commit(); };
    }
  }
  return Host::stage_rows(name, table, readers);
}

Destination PythonHost::destination_of(const std::string& name, Readers readers) {
  Destination destination{.path = is_file(name) ? name : ""};
  const nb::gil_scoped_acquire gil;
  if (const nb::object sink = open_sink(name, readers); !sink.is_none()) {
    destination.sink = sink_from_python(sink);
  }
  return destination;
}

}  // namespace leakbound::python
