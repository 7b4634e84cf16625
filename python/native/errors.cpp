#include <exception>

#include "bindings.h"
#include "keywords.h"
#include "leakbound/error.h"
#include "texts.h"

namespace leakbound::python {
namespace {

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    set_python_error(error, as_keywords());
  }
}

const char* class_of(const Error& error) {
  if (dynamic_cast<const BoundError*>(&error) != nullptr) {
    return "BoundError";
  }
  if (dynamic_cast<const MissingFileError*>(&error) != nullptr) {
    return "MissingFileError";
  }
  return dynamic_cast<const InputError*>(&error) != nullptr ? "InputError" : "Error";
}

}  // namespace

void set_python_error(const Error& error, const Spelling& spelling) {
  const nb::object kind = nb::module_::import_("leakbound._base._errors").attr(class_of(error));
  PyErr_SetObject(kind.ptr(), kind(to_python(spell(error.message(), spelling))).ptr());
}

void bind_errors(nb::module_& /*module*/) { nb::register_exception_translator(translate); }

}  // namespace leakbound::python
