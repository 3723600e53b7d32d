include "csp_predicates.mzn";

predicate fzn_table_int(array[int] of var int: x, array[int, int] of int: t) =
  if card(index_set_1of2(t)) = 0 then false
  elseif length(x) = 0 then true
  else forall (j in index_set(x)) (x[j] in {t[i, j] | i in index_set_1of2(t)}) /\ csp_table(x, array1d(t))
  endif;
