// The command as pip installs it: the native one, with Python to open more formats.

#include "command_line.h"

#include <new>

#include "bindings.h"
#include "leakbound/error.h"
#include "python_host.h"
#include "texts.h"

namespace leakbound::python {
namespace {

/// What a Python exception says. One made by `refusal` names options, which must become flags.
Message message_of(nb::handle exception) {
  if (!nb::hasattr(exception, "_parts")) {
    return from_python(nb::str(exception));
  }
  Message whole;
  for (const nb::handle part : exception.attr("_parts")) {
    whole.parts.push_back(nb::isinstance<nb::str>(part) ? MessagePart{.text = from_python(part)}
                                                        : option(from_python(part.attr("name"))));
  }
  return whole;
}

/// The core's error for a Python exception, without its traceback.
[[noreturn]] void throw_as_native(const nb::python_error& error) {
  const nb::gil_scoped_acquire gil;
  const nb::module_ errors = nb::module_::import_("leakbound._base._errors");
  const Message message = message_of(error.value());
  if (error.matches(errors.attr("InputError"))) {
    throw InputError(message);
  }
  if (error.matches(errors.attr("BoundError"))) {
    throw BoundError(message);
  }
  if (error.matches(PyExc_MemoryError)) {
    throw std::bad_alloc();
  }
  throw Error(error.matches(errors.attr("Error"))
                  ? message
                  : compose("{}: {}", from_python(error.type().attr("__name__")), message));
}

int run_main(nb::handle argv, nb::object tables) {
  const std::vector<std::string> texts = each_from_python(argv);
  std::vector<const char*> words;
  words.reserve(texts.size());
  for (const std::string& text : texts) {
    words.push_back(text.c_str());
  }
  cli::Terminal terminal;
  Memory nothing;
  PythonHost host(terminal, std::move(tables), nothing);
  const nb::gil_scoped_release released;
  return static_cast<int>(cli::printing_errors([&] {
    try {
      return cli::run_command_line(words, terminal, host);
    } catch (const nb::python_error& error) {
      throw_as_native(error);
    }
  }));
}

}  // namespace

void bind_command_line(nb::module_& module) { module.def("main", run_main); }

}  // namespace leakbound::python
