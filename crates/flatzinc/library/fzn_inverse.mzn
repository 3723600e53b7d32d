include "csp_predicates.mzn";

predicate fzn_inverse(array[int] of var int: f, array[int] of var int: invf) =
  if length(f) != length(invf) then false
  else
    csp_all_in(f, index_set(invf)) /\ csp_all_in(invf, index_set(f)) /\
    csp_inverse(f, csp_first(f), invf, csp_first(invf))
  endif;
