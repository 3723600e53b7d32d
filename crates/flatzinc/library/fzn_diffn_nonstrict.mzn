include "csp_predicates.mzn";

% MiniZinc allows negative sizes, and the solver's constraint does not.
predicate fzn_diffn_nonstrict(
  array[int] of var int: x, array[int] of var int: y, array[int] of var int: dx, array[int] of var int: dy
) =
  if forall (size in dx ++ dy) (has_bounds(size) /\ lb(size) >= 0) then csp_no_overlap(x, y, dx, dy, false)
  else
    forall (i, j in index_set(x) where i < j) (
      x[i] + dx[i] <= x[j] \/ x[j] + dx[j] <= x[i] \/ y[i] + dy[i] <= y[j] \/ y[j] + dy[j] <= y[i] \/
      dx[i] = 0 \/ dx[j] = 0 \/ dy[i] = 0 \/ dy[j] = 0
    )
  endif;
