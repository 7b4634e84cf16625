# The layers of the library, from the bottom up. docs/architecture.md says what each is for.
leakbound_add_layer(base)
leakbound_add_layer(model USES base)
leakbound_add_layer(io USES base)
leakbound_add_layer(coding USES model)
leakbound_add_layer(certify USES coding)
leakbound_add_layer(table USES coding io)
leakbound_add_layer(solver USES model)
leakbound_add_layer(store USES certify table)
leakbound_add_layer(methods USES certify solver)
leakbound_add_layer(grouping USES coding solver)
leakbound_add_layer(design USES methods)
leakbound_add_layer(learning USES design store)
leakbound_add_layer(release USES design grouping store)
leakbound_add_layer(audit USES learning)
leakbound_add_layer(present USES release audit LIGHTLY_OPTIMISED)
leakbound_add_layer(app USES present LIGHTLY_OPTIMISED)

target_compile_definitions(leakbound_base PRIVATE LEAKBOUND_VERSION="${PROJECT_VERSION}")
# Within its layer's unit, GCC gives this file's inner loop a tenth more instructions.
set_source_files_properties(solver/core/first_order.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# Eigen's dense algebra is slow to compile, so an edit elsewhere in the solver should not repeat it.
set_source_files_properties(
  solver/dense/joint_search.cpp solver/dense/lift_set.cpp solver/dense/moment_bound.cpp
  solver/dense/moment_proof.cpp solver/dense/products.cpp solver/dense/repair.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
