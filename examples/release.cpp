// Releases the jobs of staff.csv so that they reveal little about sex.

#include <leakbound/leakbound.h>

#include <iostream>
#include <string>

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "usage: release_example TABLE OUTPUT\n";
    return 2;
  }
  try {
    const leakbound::Table table{.path = argv[1]};
    leakbound::Problem problem;
    problem.secret = {"sex"};
    problem.useful = {"job"};
    problem.criterion = {.name = "lift", .epsilon = 0.1};

    const leakbound::Counts counts = count(table, counted_columns(problem));
    const leakbound::Design best = design(counts, problem);
    const leakbound::Release released = release(table, best.mechanism, argv[2]);

    for (const std::string& warning : released.warnings) {
      std::cerr << "warning: " << warning << '\n';
    }
    std::cout << "Released " << released.rows << " rows, keeping "
              << best.mechanism.certificate().information_bits << " bits\n";
  } catch (const leakbound::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
  return 0;
}
