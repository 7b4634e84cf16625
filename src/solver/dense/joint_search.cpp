#include "solver/dense/joint_search.h"

#include <algorithm>
#include <cmath>

#include "base/mixing.h"
#include "base/parallel.h"
#include "solver/dense/lift_set.h"
#include "solver/dense/products.h"
#include "solver/dense/repair.h"

namespace leakbound {
namespace {

// Outputs move in blocks of this many, whatever the number of threads.
constexpr Eigen::Index kOutputsInBlock = 64;

// How far the deviations of an output on the boundary typically are from zero.
double typical_deviation(const Region& region) {
  switch (region.shape) {
    case Region::Shape::kBox:
      return region.lowest > 0 ? std::min(region.highest - region.lowest, 4.0) / 2
                               : std::min(region.highest - 1, 2.0);
    case Region::Shape::kRatio:
      return std::min(-std::log(region.lowest), 4.0) / 2;
    default:
      return region.level;
  }
}

// The units in which the search measures each secret value's deviation.
Eigen::ArrayXd search_scale(const Source& source, const Region& region) {
  const Eigen::Map<const Eigen::ArrayXd> prior(source.secret_prior.data(),
                                               std::ssize(source.secret_prior));
  const double unit = std::sqrt(0.1 / typical_deviation(region));
  if (region.shape == Region::Shape::kBall) {
    return unit * (prior * static_cast<double>(prior.size())).sqrt();
  }
  return Eigen::ArrayXd::Constant(prior.size(), unit);
}

// The settings of one step, by the share of the steps that are done.
struct JointSchedule {
  explicit JointSchedule(double done) {
    constexpr double kRampStart = 0.4;
    const double ramp = std::pow(300.0, std::max(done - kRampStart, 0.0) / (1 - kRampStart));
    penalty = static_cast<float>(2.5 * ramp);
    rate = static_cast<float>(0.35 / ramp);
    smoothing = static_cast<float>(0.02 * std::pow(0.05, done));
  }

  // The penalty starts low, so that outputs can cross the region's corners, and ends high.
  float penalty;
  float rate;
  // Added within the logarithm, so that an input that has left an output can come back to it.
  float smoothing;
};

class JointSearch {
 public:
  JointSearch(const Source& source, const Region& region, Eigen::Index outputs);

  void step(const JointSchedule& schedule, unsigned threads);
  [[nodiscard]] Mixture mixture(Budget& budget) const;

 private:
  void find_gains(Eigen::Index block, const JointSchedule& schedule);
  void move_masses(Eigen::Index block, const JointSchedule& schedule);

  const Source& source_;
  Eigen::ArrayXd scale_;
  LiftSet set_;
  Eigen::MatrixXf deviations_;  // Scaled.
  Eigen::MatrixXf transposed_;
  Eigen::ArrayXf mass_;
  Eigen::ArrayXf stiffness_;  // The curvature of the penalty along each input.
  // These have a column for each output.
  Eigen::ArrayXXf masses_;
  Eigen::ArrayXXf gains_;  // The gradient of the Lagrangian.
  Eigen::ArrayXXf velocities_;
  Eigen::ArrayXXf multipliers_;
  Eigen::ArrayXf caution_;  // The factor on each output's steps, which falls when they overshoot.
  // These have a column for each block, and hold its sums for each input.
  Eigen::ArrayXXf block_masses_;
  Eigen::ArrayXXf block_gains_;
  // The factors that bring each input's masses to its probability.
  Eigen::ArrayXf rescaling_;
  // Each input's mean gain. Mass moves to outputs that offer more.
  Eigen::ArrayXf prices_;
};

JointSearch::JointSearch(const Source& source, const Region& region, Eigen::Index outputs)
    : source_(source),
      scale_(search_scale(source, region)),
      set_(source, region, scale_),
      deviations_((scale_.matrix().asDiagonal() * deviations_of(source)).cast<float>()),
      transposed_(deviations_.transpose()),
      mass_(Eigen::Map<const Eigen::ArrayXd>(source.mass.data(), deviations_.cols()).cast<float>()),
      stiffness_(transposed_.rowwise().squaredNorm()),
      masses_(mass_.size(), outputs),
      gains_(mass_.size(), outputs),
      velocities_(Eigen::ArrayXXf::Zero(mass_.size(), outputs)),
      multipliers_(Eigen::ArrayXXf::Zero(scale_.size(), outputs)),
      caution_(Eigen::ArrayXf::Ones(outputs)),
      block_masses_(mass_.size(), (outputs + kOutputsInBlock - 1) / kOutputsInBlock),
      block_gains_(block_masses_.rows(), block_masses_.cols()) {
  SearchRandom random(1);
  for (Eigen::Index u = 0; u < outputs; ++u) {
    for (Eigen::Index x = 0; x < mass_.size(); ++x) {
      masses_(x, u) = mass_[x] * static_cast<float>(std::exp(1.7 * random.uniform()));
    }
  }
  rescaling_ = mass_ / masses_.rowwise().sum();
}

void JointSearch::find_gains(Eigen::Index block, const JointSchedule& schedule) {
  constexpr float kMultiplierRate = 0.03F;
  // The search aims a little inside, so that few outputs end outside.
  constexpr float kAimedSize = 0.999F;
  const Eigen::Index first = block * kOutputsInBlock;
  const Eigen::Index count = std::min(kOutputsInBlock, masses_.cols() - first);
  auto masses = masses_.middleCols(first, count);
  Eigen::MatrixXf posteriors(masses.rows(), count);
  for (Eigen::Index u = 0; u < count; ++u) {
    masses.col(u) *= rescaling_;
    posteriors.col(u) = masses.col(u) * (1 / masses.col(u).sum());
  }

  // Each output's deviations become the force with which the region pushes it back.
  Eigen::MatrixXf forces = deviations_ * posteriors;
  Eigen::ArrayXf offsets(count);
  Eigen::VectorXf nearest;
  for (Eigen::Index u = 0; u < count; ++u) {
    auto force = forces.col(u).array();
    auto multiplier = multipliers_.col(first + u);
    force += multiplier / schedule.penalty;
    nearest = force;
    set_.project(nearest, kAimedSize);
    force = schedule.penalty * (force - nearest.array());
    multiplier += kMultiplierRate * (force - multiplier);
    // Adding and subtracting this rounds to zero what would decay into slow, subnormal numbers.
    multiplier = (multiplier + 1e-6F) - 1e-6F;
    offsets[u] = (force * nearest.array()).sum() +
                 (force - multiplier).square().sum() / (2 * schedule.penalty);
  }

  auto gains = gains_.middleCols(first, count);
  gains.matrix().noalias() = transposed_ * forces;
  const Eigen::ArrayXf smoothing = schedule.smoothing * (1 + mass_ / 2);
  block_gains_.col(block).setZero();
  for (Eigen::Index u = 0; u < count; ++u) {
    gains.col(u) = (posteriors.col(u).array() + smoothing).log() - gains.col(u) + offsets[u];
    block_gains_.col(block) += gains.col(u) * masses.col(u);
  }
}

void JointSearch::move_masses(Eigen::Index block, const JointSchedule& schedule) {
  constexpr float kMomentum = 0.75F;
  constexpr float kDamping = 2;
  // The step is shorter for a mass that moves its output's deviations quickly.
  const Eigen::ArrayXf damping = kDamping * schedule.rate * schedule.penalty * stiffness_;
  Eigen::ArrayXf push;
  const Eigen::ArrayXf least = 1e-7F / static_cast<float>(masses_.cols()) * mass_;
  const Eigen::Index end = std::min((block + 1) * kOutputsInBlock, masses_.cols());
  block_masses_.col(block).setZero();
  for (Eigen::Index u = block * kOutputsInBlock; u < end; ++u) {
    auto velocity = velocities_.col(u);
    auto mass = masses_.col(u);
    push = schedule.rate * caution_[u] * (gains_.col(u) - prices_) /
           (1 + damping * mass * (1 / mass.sum()));
    // A push that cancels half of the velocity shows that the steps are too long for this output.
    const bool overshot = (mass * push * velocity).sum() < -0.5F * (mass * velocity.square()).sum();
    caution_[u] = std::clamp(caution_[u] * (overshot ? 0.8F : 1.01F), 1e-4F, 1.0F);
    velocity = (kMomentum * velocity + push).max(-1.0F).min(1.0F);
    // The fraction is close to the exponential of the velocity, and much quicker.
    mass = (mass * (2 + velocity) / (2 - velocity)).max(least);
    block_masses_.col(block) += mass;
  }
}

void JointSearch::step(const JointSchedule& schedule, unsigned threads) {
  parallel_for(block_gains_.cols(), threads,
               [&](std::size_t block) { find_gains(static_cast<Eigen::Index>(block), schedule); });
  prices_ = block_gains_.rowwise().sum() / mass_;
  parallel_for(block_masses_.cols(), threads,
               [&](std::size_t block) { move_masses(static_cast<Eigen::Index>(block), schedule); });
  rescaling_ = mass_ / block_masses_.rowwise().sum();
}

// Multiplicative steps never reach zero, so this drops the masses that matter neither to their
// input nor to their output.
Mixture JointSearch::mixture(Budget& budget) const {
  if (!masses_.allFinite()) {
    return {};
  }
  const Eigen::ArrayXf largest = masses_.rowwise().maxCoeff();
  const Eigen::ArrayXf reach = transposed_.array().abs().rowwise().maxCoeff().max(1.0F);
  Mixture outputs;
  for (Eigen::Index u = 0; u < masses_.cols(); ++u) {
    const auto mass = masses_.col(u);
    if ((mass / largest).maxCoeff() < 1e-3F) {
      continue;
    }
    const float least = 1e-4F * mass.sum();
    Sparse& output = outputs.emplace_back();
    for (std::uint32_t x = 0; x < source_.inputs(); ++x) {
      if (mass[x] * reach[x] >= least || mass[x] >= 1e-2F * largest[x]) {
        output.push_back({x, mass[x]});
      }
    }
  }
  return brought_inside(source_, set_, std::move(outputs), budget);
}

}  // namespace

double joint_step_work(const Source& source, std::size_t outputs) {
  const auto secrets = static_cast<double>(source.secrets());
  const auto inputs = static_cast<double>(source.inputs());
  return static_cast<double>(outputs) *
         (inputs * (2 * kWorkPerProduct * secrets + 3) + 5 * secrets + 100);
}

Mixture search_jointly(const Source& source, const Region& region, std::size_t outputs,
                       Budget& budget) {
  const double step_work = joint_step_work(source, outputs);
  const double steps = std::floor(budget.left() / step_work);
  const unsigned threads = threads_for(step_work, budget.control());
  JointSearch search(source, region, static_cast<Eigen::Index>(outputs));
  for (std::int64_t step = 1; static_cast<double>(step) <= steps && !budget.exhausted(); ++step) {
    search.step(JointSchedule(static_cast<double>(step) / steps), threads);
    budget.spend(step_work);
    budget.report("moving all groups at once");
  }
  return search.mixture(budget);
}

}  // namespace leakbound
