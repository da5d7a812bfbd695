#include "bridge/tiering/Policy.h"

#include <algorithm>
#include <chrono>

namespace rcc {

using namespace tuning;

namespace {

Seconds wallTime() {
  return std::chrono::duration<Seconds>(std::chrono::steady_clock::now().time_since_epoch())
      .count();
}

Seconds Excluded = 0;
/// On the running clock: when more work is due, when the allowance will be whole again, and when
/// the compiler may next have R's core.
Seconds Due = 0, Replenished = 0, CoreDue = 0;

} // namespace

Seconds runningTime() { return wallTime() - Excluded; }

Overhead::Overhead(Account From) : Began(runningTime()), From(From) {}

Overhead::~Overhead() {
  const Seconds Taken = taken();
  Excluded += Taken;
  if (From == Earned)
    Due = std::max(Due, Began) + Taken / CompilingShare;
  else if (From == Speculative)
    Replenished = std::max(Replenished, Began) + Taken / AllowanceShare;
}

bool Overhead::hasAllowance() { return Replenished - runningTime() < Allowance / AllowanceShare; }

bool Overhead::isDue(Seconds Expected) { return runningTime() + Expected >= Due; }

void Overhead::credit(Seconds Saved) {
  Due -= Saved * Reinvested / CompilingShare;
  CoreDue -= Saved * Reinvested / CoreShare;
}

void Overhead::lendCore(Seconds Compilation) {
  CoreDue = std::max(CoreDue, runningTime()) + Compilation / CoreShare;
}

void Tier::Sample::add(Seconds More, double Done) {
  const double Kept = Time > 2 * Window && Done > 0 ? 0.5 : 1;
  *this = {Kept * Time + More, Kept * Count + Done};
}

Tier::Tier(std::size_t Nodes)
    : NextTry(HotAfter + ByteCompilationOfNode * static_cast<double>(Nodes)) {}

Tier Tier::eager(int Delay) {
  Tier Eager(0);
  Eager.IsEager = true;
  Eager.Is = Delay > 0 ? GivenUp : Cold;
  Eager.NextTry = (Delay - 0.5) * NominalIteration;
  Eager.InR = {NominalIteration, 1};
  return Eager;
}

Seconds Tier::sureRate() const {
  const bool IsSettled = Laps >= SureAfterLaps && (Heat >= Window || IsEager);
  return IsSettled || LatestRate >= PlainlyLong ? std::min(rate(), LatestRate) : 0;
}

std::int64_t Tier::chunk() const {
  const double Count = IsEager      ? (NextTry - Heat) / NominalIteration + 1
                       : rate() > 0 ? Lap / rate()
                                    : 1;
  return static_cast<std::int64_t>(std::clamp(Count, 1.0, LongestChunk));
}

Seconds Tier::budget(Seconds Expected) const {
  return Overhead::isDue(hasLost() ? 0 : Expected)
             ? std::max(FrontEndShare * (Heat + Expected), LeastBudget)
             : 0;
}

Seconds Tier::speculativeBudget(double Extent) {
  return std::min(Extent / LongExtent * Window, HotAfter) + Lap;
}

bool Tier::affords(Seconds Compilation, Seconds Expected) const {
  return ShareWithoutCore * (Heat + Expected) >= Compilation &&
         runningTime() + ShareWithoutCore * Expected >= CoreDue;
}

void Tier::noteWaiting() {
  HasWaited = Is == Compiled && (HasProgressed || ProvenRate > 0); // Other inputs have their code.
  if (HasWaited)
    return;
  Is = Compiling;
  NextTry = Heat + Lap;
  Native = {};
}

void Tier::noteLearning() {
  if (IsEager)
    return;
  HasProgressed = false;
  ProvenRate = Credit = 0;
  noteWaiting();
  NextTry = Heat;
}

void Tier::notePlan(bool IsFinished, Seconds Expected) {
  IsOverBudget = !IsFinished;
  if (IsFinished)
    return;
  Is = Cold;
  NextTry = 2 * std::max(Heat + Expected, LeastBudget / FrontEndShare); // With twice the budget.
}

void Tier::noteRefusal() { giveUp(BackOff * std::max(Heat, HotAfter)); }

void Tier::noteEntry(bool Progress, bool Provisional) {
  if (std::exchange(IsProvisional, Provisional) && !Provisional)
    Is = Compiling;
  if (Is != Compiled)
    std::tie(Native, HasProgressed) = std::pair(Sample(), false);
  Is = Compiled;
  HasProgressed |= Progress;
}

// When a part first runs natively, the rest of that lap says little of the next.
void Tier::noteParts(Seconds Natively, Seconds Time) {
  const double Kept = InParts.Count > Window ? 0.5 * Window / InParts.Count : 1;
  const bool IsFirst = Natively > 0 && InParts.Time == 0 && Time > Window;
  InParts = IsFirst ? Sample{Time, Time}
                    : Sample{Kept * InParts.Time + Natively, Kept * InParts.Count + Time};
}

void Tier::assume(Seconds Rate) {
  if (InR.Count == 0)
    InR = {Rate, 1};
}

void Tier::note(Seconds Time, double Work, double Runs, bool IsBeside) {
  Heat += Time;
  Recent.add(Time, Runs);
  if (std::exchange(HasWaited, false))
    return;
  if (Is == Compiled) {
    Native = {Native.Time + Time, Native.Count + Work};
  } else {
    if (!IsBeside || Is == Doubted || InR.Time < Window || Time < rate() * Work)
      InR.add(Time, Work);
    LatestRate = Work > 0 ? Time / Work : LatestRate;
    Laps += Laps < SureAfterLaps;
    // A mean would be swayed by the one call in which R collects its garbage.
    const int Change = Time < Runs * NativeEntry ? 1 : -ShortRunsToTell / 2;
    ShortRuns = std::clamp(ShortRuns + Change, 0, 2 * ShortRunsToTell);
  }
  if ((Is == Compiled && Native.Time >= Window) || (Is == Doubted && InR.Time >= Window))
    judge();
}

bool Tier::isLosing(Seconds Time, double Work) const {
  return Time >= Window && InR.Count > 0 && Time > Margin * rate() * (Work + 1) + Credit;
}

void Tier::judge() {
  const Seconds Rate = Native.rate();
  const bool Wins = Native.Count > 0 && Rate <= Margin * rate();
  if (IsProvisional && !(Wins && HasProgressed))
    return noteLearning();
  const Seconds Saved = Margin * rate() * Native.Count - Native.Time;
  if (Is == Compiled && HasProgressed && !Wins && Credit + Saved > 0)
    return;
  Credit = IsEager ? 0 : std::clamp(Credit + Saved, 0.0, MostCredit);
  const bool Loses = !HasProgressed || ((Is == Doubted || IsEager) && !Wins);
  // One window may have been preempted.
  IsSlower = Loses && hasLost() && HasProgressed && meanRun() >= Patience * NativeEntry;
  if (Loses)
    return giveUp(Patience * Native.Time);
  if (Is == Compiled && (!Wins || (!IsEager && Rate * Shrinkage < ProvenRate))) {
    Is = Doubted;
    InR = {};
    return;
  }
  if (Is == Doubted || ProvenRate == 0)
    ProvenRate = Rate;
  Overhead::credit(IsEager ? 0 : rate() * Native.Count - Native.Time);
  Is = Compiled;
  Native = {};
  HasProgressed = false;
}

void Tier::giveUp(Seconds Rest) {
  Is = GivenUp;
  NextTry = Heat + Rest * Losses;
  Losses *= BackOff;
}

} // namespace rcc
