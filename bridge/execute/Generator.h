// Generator.h: R's random number generator while a fast version runs.
#pragma once

#include "bridge/r/RVersions.h"
#include "rt_headers/rcc_random.h"

#include <memory>
#include <span>

namespace rcc {

/// From the first draw until suspend(), `.Random.seed` is out of date. Any of these may raise an R
/// error.
class Generator {
public:
  Generator();
  ~Generator();

  double draw(rcc_task &Counts, rcc_distribution Family, double A, double B);
  template <typename Number>
  bool fill(std::span<Number> Out, rcc_task &Counts, rcc_distribution Family, double A, double B);
  bool invertsNormals();

  /// Lets R code draw from `.Random.seed`, in such a way that rewind() can take that back. False if
  /// it could not.
  bool lend(rcc_task &Counts);

  /// The draws so far will stand.
  void emptyJournal(rcc_task &Counts);
  /// Takes back the draws made since the last checkpoint.
  void rewind(rcc_task &Counts);
  /// What `.Random.seed` would be now, with the draws that rewind() takes back; or NULL.
  SEXP currentSeed();
  /// Writes the state to `.Random.seed`. The next draw loads whatever R code has left there.
  void suspend(rcc_task &Counts);

private:
  struct Stream;

  bool load();
  double loadAndDraw(rcc_task &Counts, rcc_distribution Family, double A, double B);

  std::unique_ptr<Stream> State;
  bool IsLoaded = false;
};

} // namespace rcc
