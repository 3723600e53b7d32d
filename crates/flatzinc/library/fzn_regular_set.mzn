include "csp_predicates.mzn";

predicate fzn_regular_set(array[int] of var int: xs, int: Q, set of int: S, array[int, int] of int: d, int: q0,
                          set of int: F) =
  csp_all_in(xs, S) /\ csp_regular(xs, [s | s in S], array1d(d), q0, F);

% MiniZinc declares this older name whenever this file is included, so it needs a body.
predicate fzn_regular(array[int] of var int: xs, int: Q, set of int: S, array[int, int] of int: d, int: q0,
                      set of int: F) =
  fzn_regular_set(xs, Q, S, d, q0, F);
