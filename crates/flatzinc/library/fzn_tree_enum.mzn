include "fzn_connected.mzn";

predicate fzn_tree(
  array[int] of int: from, array[int] of int: to, var int: root, array[int] of var bool: ns, array[int] of var bool: es
) =
  ns[root] /\ sum(es) = sum(ns) - 1 /\ fzn_connected(from, to, ns, es);
