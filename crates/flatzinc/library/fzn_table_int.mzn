include "csp_predicates.mzn";

predicate fzn_table_int(array[int] of var int: xs, array[int, int] of int: tuples) =
  if card(index_set_1of2(tuples)) = 0 then false
  elseif length(xs) = 0 then true
  else forall (j in index_set(xs)) (xs[j] in {tuples[i, j] | i in index_set_1of2(tuples)}) /\ csp_table(xs, array1d(tuples))
  endif;
