include "csp_predicates.mzn";

predicate fzn_circuit(array[int] of var int: xs) =
  forall (i in index_set(xs)) (xs[i] in index_set(xs) diff {i}) /\ csp_circuit(xs, csp_first(xs));
