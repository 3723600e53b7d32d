include "csp_predicates.mzn";

predicate fzn_subcircuit(array[int] of var int: xs) =
  csp_all_in(xs, index_set(xs)) /\ csp_subcircuit(xs, csp_first(xs));
