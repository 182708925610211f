#include "fusion/codegen/plan_cache.h"

#include <cstring>
#include <new>

#include "core/cache.h"

namespace numlane {
namespace {

constexpr std::size_t kMaxPlans = 128;
constexpr int kCounterBits = 10;

struct Entry {
  std::uint32_t hash;
  std::uint64_t lastUse;
  // A pipeline shares it, so eviction never releases a loop that is in use.
  std::shared_ptr<const LoopPlan> plan;
};

constinit std::array<Entry, kMaxPlans> entries{};
constinit std::uint64_t useCount = 0;
// The work of the structures that have no plan, by hash. A collision only compiles one early.
constinit std::array<std::uint32_t, 1U << kCounterBits> workCounters{};

const Cache kPlanCache{[] {
  for (Entry& entry : entries) entry = {};
}};

std::uint32_t hashForms(std::span<const StepForm> forms) {
  std::uint64_t hash = 0;
  for (const StepForm& form : forms) {
    for (const std::uint64_t word : std::bit_cast<std::array<std::uint64_t, 2>>(form))
      hash = (std::rotl(hash, 29) ^ word) * 0x9e3779b97f4a7c15;
  }
  return static_cast<std::uint32_t>(hash >> 32U);
}

bool hasForms(const LoopPlan& plan, std::span<const StepForm> forms) {
  return plan.forms.size() == forms.size() &&
         std::memcmp(plan.forms.data(), forms.data(), forms.size_bytes()) == 0;
}

std::shared_ptr<const LoopPlan> compilePlan(std::vector<StepForm>& forms, std::uint32_t hash,
                                            std::size_t minRunLength) {
  Entry* oldest = entries.data();
  for (Entry& entry : entries) {
    if (entry.lastUse < oldest->lastUse) oldest = &entry;
  }
  *oldest = {};
  try {
    auto plan = std::make_shared<LoopPlan>();
    plan->forms = std::move(forms);
    if (plan->compile(minRunLength)) *oldest = {hash, ++useCount, std::move(plan)};
    else loopHost = nullptr;
  } catch (const std::bad_alloc&) {
    return nullptr;  // The kernels need no more memory.
  }
  return oldest->plan;
}

}  // namespace

std::shared_ptr<const LoopPlan> findLoopPlan(const Schedule& schedule, std::int64_t itemCount) {
  // A lone step is as fast in its kernel.
  const std::size_t minRunLength = minCompiledWork == 0 ? 1 : 2;
  if (loopHost == nullptr || minCompiledWork == kNeverCompile ||
      schedule.steps.size() < minRunLength)
    return nullptr;
  std::vector<StepForm> forms(schedule.steps.size());
  std::size_t shortStepCount = 0;
  for (std::size_t i = 0; i < forms.size(); ++i) {
    forms[i] = describeStep(schedule, schedule.steps[i]);
    if (forms[i].operation != Operation::Other) ++shortStepCount;
  }
  if (shortStepCount < minRunLength) return nullptr;

  const std::uint32_t hash = hashForms(forms);
  for (Entry& entry : entries) {
    if (entry.hash != hash || !entry.plan || !hasForms(*entry.plan, forms)) continue;
    entry.lastUse = ++useCount;
    return entry.plan;
  }
  std::uint32_t& counter = workCounters[hash >> (32 - kCounterBits)];
  const std::uint64_t work = counter + static_cast<std::uint64_t>(itemCount) * shortStepCount;
  // An evicted structure starts from 0, so that each compilation is repaid.
  counter = work < minCompiledWork ? static_cast<std::uint32_t>(work) : 0;
  return work < minCompiledWork ? nullptr : compilePlan(forms, hash, minRunLength);
}

}  // namespace numlane
