include "csp_predicates.mzn";

predicate fzn_bin_packing_load(array[int] of var int: load, array[int] of var int: bin, array[int] of int: weight) =
  csp_all_in(bin, index_set(load)) /\ csp_all_in(load, 0..sum(weight)) /\
  csp_bin_packing(load, csp_first(load), bin, weight);
