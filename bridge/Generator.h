// Generator.h: R's random number generator while a fast version runs.
#pragma once

#include "rt_headers/rcc_random.h"

#include <memory>

namespace rcc {

/// `.Random.seed` holds the state as it was before the draws in the journal.
class Generator {
public:
  double draw(rcc_task &Counts, rcc_distribution From, double A, double B);

  // These may raise an R error.
  /// Writes the state to `.Random.seed`, and empties the journal.
  void save(rcc_task &Counts) const;
  /// The same before R code runs. The next draw loads whatever state that code has left.
  void suspend(rcc_task &Counts);
  /// Takes back the draws made since the last checkpoint, then saves.
  void rewindAndSave(rcc_task &Counts) const;

  bool hasDrawn() const { return Journal != nullptr; }

private:
  struct Entry {
    rcc_distribution From;
    double A, B;
  };

  bool start();

  std::unique_ptr<Entry[]> Journal;
  bool Rejects = false; ///< `sample.kind` is "Rejection".
};

} // namespace rcc
