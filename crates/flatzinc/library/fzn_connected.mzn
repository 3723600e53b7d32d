include "csp_predicates.mzn";

predicate fzn_connected(array[int] of int: from, array[int] of int: to, array[int] of var bool: ns,
                        array[int] of var bool: es) =
  exists (ns) /\
  forall (e in index_set(es)) ((es[e] -> ns[from[e]]) /\ (es[e] -> ns[to[e]])) /\
  csp_connected(ns, min(index_set(ns)), from, to, es);
