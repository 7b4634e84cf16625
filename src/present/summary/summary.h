#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/message.h"
#include "coding/exposed_people.h"
#include "leakbound/audit.h"
#include "present/summary/readers.h"

namespace leakbound {

/// What a command tells a data steward: a headline, labelled facts, then notes.
class Summary {
 public:
  struct Fact {
    std::string label;
    std::vector<std::string> lines;
  };

  explicit Summary(std::string headline) : headline_(std::move(headline)) {}

  /// Each line after the first goes under the same label.
  void add(std::string_view label, const std::vector<std::string>& lines);
  void add(std::string_view label, const std::string& line) { add(label, std::vector{line}); }
  void note(const std::string& sentence);

  [[nodiscard]] std::string str() const;
  [[nodiscard]] const std::vector<Fact>& facts() const { return facts_; }

 private:
  std::string headline_;
  std::vector<Fact> facts_;
  std::string notes_;
};

/// Sentences on how far the useful columns, as they stand, move the chance of each secret value.
std::vector<std::string> describe_exposure(const Disclosure& before);

/// The same for the released values.
std::vector<std::string> describe_protection(const Disclosure& now);

/// As counted() for a whole number of rows, and otherwise "a weight of 0.25".
std::string rows_or_weight(const Weight& total);

std::string describe_bound(const Criterion& criterion);

/// The leakage under `criterion`, to four digits that stay on its own side of the bound.
std::string measured_leakage(const Criterion& criterion, const Audit& audit);

/// The most that any classifier's parity gap, and any attacker's balanced accuracy, can be.
std::string describe_parity(double parity);
/// The same as a fact, for what `disclosure` was measured on.
void describe_parity(Summary& summary, const Disclosure& disclosure, const Columns& keep);

/// Whether the outputs are values of the useful columns, and not groups or labels such as "*".
bool releases_real_values(const MechanismSpec& spec);

/// The columns, what they revealed `before` (if known), what they reveal now, and what is kept.
/// `lacks_confidence` is for a file whose confidence could not be certified.
void describe_audit(Summary& summary, const MechanismSpec& spec, const Audit& audit,
                    const Inspection* before, bool lacks_confidence = false);

inline constexpr std::string_view kProvenOptimal =
    "proven optimal: no mechanism within the bound does better";
std::string describe_loss_gap(double loss, double least);
std::string describe_information_gap(double kept, double most);

/// How many of the design's people are exposed, and what that count does not show. `exposed` is
/// absent when the weights count no people.
void describe_exposed_people(Summary& summary, const std::optional<ExposedPeople>& exposed);

/// Why a low count of exposed people is no guarantee.
inline constexpr const char* kExposureLimit =
    "Passing the rule on exposed people proves nothing. A release shows which values are joined or "
    "moved, so what the larger values say about the secret is still disclosed.";

/// A line for each reader.
void describe_readers(Summary& summary, const ReaderVerdicts& readers, const Spelling& spelling);

inline constexpr const char* kLearnedConfidenceLimits =
    "The confidence is for new, independent rows, and not for those that the mechanism was learned "
    "from. It is about one run: learning again at other settings and keeping the best spends the "
    "risk again.";

/// What a confidence assumes of survey weights.
inline constexpr const char* kLargestWeightAssumption =
    "The confidence assumes that no one in the population could have a larger survey weight than "
    "the largest among the design's rows with the same kept cells, if any are kept.";

/// What a reader could wrongly take the bound to promise. `table` is where `audit` was taken. A
/// confidence in `spec` is stated as a guarantee, so it must have been certified.
void describe_limits(Summary& summary, const MechanismSpec& spec, const Audit& audit,
                     std::string_view table = "this table");

/// That `files`, a mechanism or a codebook or both, must not be published.
void note_disclosure(Summary& summary, const std::vector<std::string>& files);

/// Says whom Audit::whole_row is about, such as "with age".
std::string describe_whole_row(const MechanismSpec& spec);

/// Adds the columns that a reader is taken to know, and the earlier releases.
void describe_context(Summary& summary, const Columns& known,
                      const std::vector<MechanismSpec>& earlier);

}  // namespace leakbound
