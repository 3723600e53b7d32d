include "csp_predicates.mzn";

predicate fzn_global_cardinality(array[int] of var int: xs, array[int] of int: cover, array[int] of var int: count) =
  csp_all_in(count, 0..length(xs)) /\ csp_cardinality(xs, cover, count);
