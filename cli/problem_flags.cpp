#include "problem_flags.h"

#include "coding_flags.h"

namespace leakbound::cli {

Flag secret_flag() {
  return {"--secret", "COLS", R"(The columns to protect, as a,b or '"a, with a comma",b')", true};
}

std::vector<FlagGroup> problem_flags() {
  return {
      {"The problem",
       {secret_flag(),
        {"--useful", "COLS", "The columns to release", true},
        {"--epsilon", "E", "The most that a released row may reveal about the secret"},
        {"--criterion", "NAME",
         "How that is measured: lift (default), max-lift, alpha-lift, chi2,\n"
         "l1, weighted-l1, ldp, mi, t-closeness or beta-likeness"},
        {"--epsilon-lower", "E", "For lift: its own bound on how far a chance may fall"},
        {"--epsilon-upper", "E", "For lift: its own bound on how far a chance may rise"},
        {"--alpha", "A", "For alpha-lift: the order, above 1"},
        {"--max-outputs", "N", "For weighted-l1: the cap on outputs; by default one per value"},
        {"--access", "KIND", "hidden (default), or observed: the mechanism reads the secret too"},
        {"--utility", "KIND", "information (default) releases groups; accuracy, real values"},
        {"--keep", "COLS", "Publish these unchanged, and bound what the output adds to them", true},
        {"--priority", "COLS", "For mi: the more private part of the secret", true},
        {"--survey-weight", "COL", "Meet the bound for the weighted population too"},
        {"--confidence", "P", "Meet the bound for the population, with probability P"}}},
      coding_flags(),
      {"With --utility information",
       {{"--target", "COLS", "Keep information about these columns, not the useful ones", true},
        {"--as-values", "", "Release a real value drawn from the group, not the group"},
        {"--min-information", "BITS",
         "In place of --epsilon: find the least that keeps this much"}}},
      {"With --utility accuracy",
       {{"--loss", "KIND", "changed (default): the share of cells changed; or distance"},
        {"--order", "COL=a,b,c", "The steps of a column that is not numeric; implies distance",
         true},
        {"--costs", "FILE", "The loss as a CSV file of from,to,cost; other moves are forbidden"},
        {"--keep-distribution", "", "Each useful value keeps its expected frequency"},
        {"--min-unchanged", "SHARE",
         "In place of --epsilon: the least that keeps this share of cells"},
        {"--max-loss", "L", "In place of --epsilon: the least that loses no more than this"}}},
      {"The search",
       {{"--method", "NAME",
         "optimal (default), or a paper's: singular-vector, linear-program,\n"
         "watchdog, subset-merging, frl, sfrl, efrl or esfrl"},
        {"--reverse-channel", "a,b,c,d",
         "For singular-vector: P(U|U') by rows, when the adversary sees only U'"},
        {"--effort", "X", "Scales the work allowed (default 1); results repeat"},
        {"--time-limit", "SECONDS",
         "Stops the search early, as Ctrl-C does; results may then vary"}}},
  };
}

}  // namespace leakbound::cli
