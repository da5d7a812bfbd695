// HandleTest.cpp: reference counts, observed through the number of live vectors.
#include "test/unit/DialectTest.h"

#include "rt_headers/rcc_handle.h"

using namespace rcc;

namespace {

class Handles : public DialectTest {
protected:
  /// Runs `void run(void)`, in which `LIVE(n)` expects n vectors, and expects none after it.
  void run(const std::string &Source) {
    load(R"(
      int failed_line;
      #define EXPECT(fact) (failed_line = failed_line || (fact) ? failed_line : __LINE__)
      #define LIVE(count) EXPECT(rcc_live_vectors() == (count))
      #define make rcc_new_doubles
      #line 1
    )" + Source);
    ASSERT_EQ(rcc_live_vectors(), 0);
    find<void()>("run")();
    EXPECT_EQ(*find<int>("failed_line"), 0);
    if (Source.find("/* finalized */") != std::string::npos)
      find<void()>("rcc.finalize")();
    EXPECT_EQ(rcc_live_vectors(), 0);
  }
};

INSTANTIATE_TEST_SUITE_P(Level, Handles, testing::Values(0U, 3U),
                         testing::PrintToStringParamName());

TEST_P(Handles, NewVectorsAreZeroedOrNull) {
  run(R"(void run(void) {
    rcc_doubles reals = make(3), none;
    rcc_integers integers = rcc_new_integers(0);
    EXPECT(reals->length == 3 && reals->data[2] == 0 && integers->length == 0 && !none);
    EXPECT(!make(-1) && !make(__INT64_MAX__) && !rcc_new_integers(__INT64_MAX__ / 2));
    LIVE(2);
  })");
}

TEST_P(Handles, EveryWayOutOfAScopeReleases) {
  run(R"(
    static int leave(int how) {
      rcc_doubles outer = make(1);
      for (rcc_doubles counter = make(1); counter->data[0] < 3; counter->data[0]++) {
        rcc_doubles inner = make(1);
        LIVE(3);
        switch (how) {
        case 0: { rcc_doubles deep = make(7); return deep->length; }
        case 1: { rcc_doubles deep = make(1); goto out; }
        case 2: { rcc_doubles deep = make(1); continue; }
        case 3: { rcc_doubles deep = make(1); break; }
        }
        LIVE(3);
        if (how == 4)
          break;
      }
    out:
      LIVE(1);
      return 7;
    }
    void run(void) {
      for (int how = 0; how < 6; how++) {
        EXPECT(leave(how) == 7);
        LIVE(0);
      }
      int turns = 0;
    again:;
      rcc_doubles fresh;
      EXPECT(!fresh);
      fresh = make(1);
      if (++turns < 3)
        goto again;
      LIVE(1);
    })");
}

TEST_P(Handles, AssignmentKeepsTheNewAndDropsTheOld) {
  run(R"(void run(void) {
    rcc_doubles a = make(1), b = make(2), c, *place = &a;
    *place = a;
    EXPECT(a->references == 1);
    c = a = b;
    LIVE(1);
    EXPECT(b->references == 3);
    a = b->length ? make(3) : b;
    b = (c = 0, (make(4)));
    LIVE(2);
    c = c ?: b;
    a = _Generic(0, int: c);
    b = (rcc_doubles){a};
    LIVE(1);
    EXPECT(c->length == 4 && c->references == 3);
    a = b = c = 0;
    LIVE(0);
  })");
}

TEST_P(Handles, StructsAndArraysOwnTheirHandles) {
  run(R"(
    #pragma clang diagnostic ignored "-Winitializer-overrides"
    typedef struct { char tag; rcc_doubles one; struct { int n; rcc_integers many[2][2]; }; } box;
    static box wrap(rcc_doubles v) {
      box made = {.one = v, .many[1][1] = rcc_new_integers(5)};
      return made;
    }
    void run(void) {
      rcc_doubles v = make(1);
      {
        box a = wrap(v), b = a, several[3] = {a, [2].one = v};
        struct { box inside; } changed = {.inside = a, .inside.one = 0};
        rcc_doubles copies[4] = {[0 ... 2] = (v)};
        EXPECT(v->references == 8 && a.many[1][1]->references == 4 && !copies[3]);
        int at = 0;
        several[at++] = (box){.one = make(2)};
        a = b = several[1];
        changed.inside = a;
        EXPECT(at == 1 && v->references == 5);
        LIVE(2);
      }
      EXPECT(v->references == 1);
      EXPECT(wrap(v).many[1][1]->length == 5);
    })");
}

TEST_P(Handles, ResultsAreHeldUntilTheNextEvaluation) {
  run(R"(
    static rcc_doubles same(rcc_doubles v) { return v; }
    #pragma clang diagnostic ignored "-Wreturn-type"
    static rcc_doubles forgetful(void) {}
    void run(void) {
      rcc_doubles (*indirect)(rcc_index) = make;
      for (int i = 0; i < 5; i++) {
        double *data = indirect(9)->data;
        data[8] = i;
        LIVE(1);
      }
      (void)make(1);
      forgetful();
      EXPECT(same(same(make(6)))->length == 6);
      double sized[make(2)->length], (*rows)[make(3)->length] = 0;
      EXPECT(sizeof sized + sizeof *rows == 40);
    })");
}

TEST_P(Handles, ArgumentsOutliveTheCall) {
  run(R"(/* finalized */
    static rcc_doubles shared;
    static void clear_shared(rcc_doubles v) { shared = 0; LIVE(1); }
    static void clear(rcc_doubles *place, rcc_doubles v) { *place = 0; LIVE(1); }
    static void through_global(void) { shared = make(1); clear_shared(shared); }
    static void through_local(void) { rcc_doubles v = make(1); clear(&v, v); }
    static void borrow(rcc_doubles v) { EXPECT(v->references == 1); }
    static rcc_index change(rcc_doubles v, rcc_doubles w) {
      v = make(5);
      *&w = 0;
      char (*row)[v->length] = 0;
      return sizeof *row;
    }
    void run(void) {
      through_global();
      through_local();
      rcc_doubles v = make(1);
      borrow(v);
      EXPECT(change(v, v) == 5 && v->references == 1);
      LIVE(1);
    })");
}

TEST_P(Handles, RecursionAndStatementExpressions) {
  run(R"(
    static rcc_doubles grow(rcc_doubles v, int times) {
      return times == 0 ? v : grow(make(v->length + 1), times - 1);
    }
    static int escape(void) {
      rcc_doubles v = ({ rcc_doubles inner = make(1); if (inner) return 1; inner; });
      return 0;
    }
    void run(void) {
      rcc_doubles v = ({ rcc_doubles other = make(1), kept = grow(other, 9); last: kept; });
      EXPECT(v->length == 10 && v->references == 1 && escape());
      LIVE(1);
      EXPECT(({ rcc_doubles inner = make(4); inner; })->length == 4);
    })");
}

TEST_P(Handles, KernelsShareAndMakeVectors) {
  run(R"(
    typedef struct { rcc_doubles table; } lookup;
    static rcc_doubles same(rcc_doubles v) { return v; }
    static double RCC_KERNEL use(RCC_UNIFORM rcc_doubles v, RCC_UNIFORM lookup in, rcc_index x) {
      rcc_doubles copy = same(v), own = make(x % 5);
      in.table = own;
      return copy->length + in.table->length;
    }
    void run(void) {
      rcc_doubles v = make(2), out = make(100000);
      rcc_foreach(use, out->length, out->data, v, (lookup){make(1)});
      EXPECT(v->references == 1 && out->data[99999] == 6);
      LIVE(3);
    })");
}

TEST_P(Handles, TheFinalizerReleasesStaticStorage) {
  run(R"(/* finalized */
    rcc_doubles tentative, tentative;
    static struct { rcc_integers pair[2]; } inside = {0};
    const rcc_doubles never = 0;
    static void remember(void) { static rcc_doubles cache; cache = make(1); }
    void run(void) {
      tentative = make(1);
      inside.pair[1] = rcc_new_integers(1);
      remember();
      remember();
      LIVE(3);
    })");
}

} // namespace
