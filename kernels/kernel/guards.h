// What the host puts around a text's divisions, and around calls that may lead back to their caller.
//
//   FOLDED(plain, guarded)            is a constant wherever `plain` is one
//   UPDATED(how, place, part, value)  gives `place part` the value `how(place part, value)`, and finds it
//   once
#pragma once

#include "kernel/dialect.h"

#ifdef __CUDACC__

#define MAY_FOLD constexpr
#define TYPE_OF decltype
#define FOLDED(plain, guarded) static_cast<decltype(plain)>(guarded)
#define UPDATED(how, place, part, value) \
  [](auto& at, auto by) { return at part = how(at part, by); }(place, value)

#else

#define MAY_FOLD
#define TYPE_OF __typeof__
#define FOLDED(plain, guarded) __builtin_choose_expr(__builtin_constant_p(plain), plain, guarded)
#define UPDATED(how, place, part, value) \
  ({                                     \
    __typeof__(place)* at = &place;      \
    (*at) part = how((*at)part, value);  \
  })

#endif

/// Overloads for each two kinds of number. C's own rules then choose one, and give its type.
#define WITH_EACH_WHOLE(define, A) define(A, int) define(A, uint) define(A, long) define(A, unsigned long)
#define FOR_WHOLE_PAIRS(define) \
  WITH_EACH_WHOLE(define, int)  \
  WITH_EACH_WHOLE(define, uint) WITH_EACH_WHOLE(define, long) WITH_EACH_WHOLE(define, unsigned long)
#define FOR_REAL_PAIRS(define)   \
  WITH_EACH_WHOLE(define, float) \
  define(int, float) define(uint, float) define(long, float) define(unsigned long, float) define(float, float)
#define COMMON_TYPE(A, B) TYPE_OF((A)0 + (B)0)

/// 0 divides as 1 does, and the least number by -1 wraps round.
#define WHOLE_DIVISIONS(A, B)                                                \
  OVERLOADED MAY_FOLD COMMON_TYPE(A, B) inner_division(A a, B b) {           \
    const bool negates = (COMMON_TYPE(A, B))b < 0 && b == (B)-1;             \
    return negates ? 0 - (unsigned long)a : a / (negates || b == 0 ? 1 : b); \
  }                                                                          \
  OVERLOADED MAY_FOLD COMMON_TYPE(A, B) inner_remainder(A a, B b) {          \
    return a % (b == 0 || ((COMMON_TYPE(A, B))b < 0 && b == (B)-1) ? 1 : b); \
  }
#define REAL_DIVISION(A, B) \
  OVERLOADED MAY_FOLD float inner_division(A a, B b) { return a / b; }
FOR_WHOLE_PAIRS(WHOLE_DIVISIONS)
FOR_REAL_PAIRS(REAL_DIVISION)
OVERLOADED MAY_FOLD user_float4 inner_division(user_float4 a, user_float4 b) { return a / b; }

/// A `probe` has the parameters of each overload of `function`, and gives one of these two.
typedef struct {
  int never_recurs;
} Allowed;
typedef struct {
  int recurs;
} Barred;
#define NOT_RECURSIVE(probe, function, arguments) \
  ((void)sizeof(probe arguments.never_recurs), function arguments)
