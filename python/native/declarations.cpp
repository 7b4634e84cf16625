#include "app/commands/command.h"
#include "app/results/outcome.h"
#include "bindings.h"
#include "keywords.h"
#include "texts.h"

// What the library declares about its commands, from which the package makes its keywords and the
// classes of its results.

namespace leakbound::python {
namespace {

nb::dict schema_dict(const app::Schema& schema) {
  nb::list bases;
  for (const auto& base : schema.bases) {
    bases.append(schema_dict(*base));
  }
  nb::list fields;
  for (const app::FieldSchema& field : schema.fields) {
    fields.append(nb::make_tuple(
        to_python(field.name), to_python(field.type), to_python(field.help), field.is_optional,
        field.object ? nb::object(schema_dict(*field.object)) : nb::none()));
  }
  nb::dict dict;
  dict["name"] = to_python(schema.name);
  dict["help"] = to_python(schema.help);
  dict["bases"] = bases;
  dict["fields"] = fields;
  return dict;
}

nb::list result_schemas() {
  nb::list schemas;
  for (const auto& schema : app::closing_schemas()) {
    schemas.append(schema_dict(*schema));
  }
  for (const app::Command& command : app::commands()) {
    for (const auto schema : {command.result_schema, command.other_result_schema}) {
      if (schema != nullptr) {
        schemas.append(schema_dict(*schema()));
      }
    }
  }
  return schemas;
}

nb::dict command_table() {
  nb::dict table;
  for (const app::Command& command : app::commands()) {
    nb::list options;
    for (const auto& [title, declared] : command.groups) {
      for (const auto& [name, takes, help] : declared) {
        options.append(nb::make_tuple(to_python(name), takes.kind, to_python(takes.placeholder),
                                      to_python(takes.choices), takes.repeatable,
                                      to_python(spell(help, as_keywords())), to_python(title)));
      }
    }
    table[to_python(command.name)] = options;
  }
  return table;
}

}  // namespace

void bind_declarations(nb::module_& module) {
  using Kind = app::Takes::Kind;
  nb::enum_<Kind>(module, "Takes")
      .value("NOTHING", Kind::kNothing)
      .value("TEXT", Kind::kText)
      .value("WHOLE", Kind::kWhole)
      .value("NUMBER", Kind::kNumber)
      .value("NUMBERS", Kind::kNumbers)
      .value("COLUMN", Kind::kColumn)
      .value("COLUMNS", Kind::kColumns)
      .value("COLUMN_SETS", Kind::kColumnSets)
      .value("BY_COLUMN", Kind::kByColumn)
      .value("TABLE", Kind::kTable)
      .value("MATRIX", Kind::kMatrix)
      .value("MECHANISM", Kind::kMechanism)
      .value("PATH", Kind::kPath)
      .value("OUTPUT", Kind::kOutput);
  module.def("command_table", command_table);
  module.def("result_schemas", result_schemas);
}

}  // namespace leakbound::python
